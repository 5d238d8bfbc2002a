// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  title: "Bandeja de entrada",
  intro: "Lo que escribieron los clientes, en todos los canales.",
  refresh: "Actualizar",
  filter: "Filtro",
  all: "Todos",
  needsPerson: "Necesita a una persona",
  nobodyWaiting: "Nadie está esperando",
  nobodyWaitingHint: "Aquí aparecen los borradores y los chats que pasaron a una persona.",
  none: "Todavía no ha escrito ningún cliente",
  noneHint: "Los mensajes llegan a través de un plan.",
  seePlans: "Ver los planes",
  answering: "Respondiendo",
  escalated: "El agente pidió a una persona",
  conversation: "Conversación",
  back: "Volver a la bandeja",
} satisfies typeof english;
