// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  save: "Guardar",
  moreSettings: "Más ajustes",
  noneYet: "Todavía no hay ninguno.",
  draftRestored: "Se recuperó tu borrador sin guardar.",
  discardDraft: "Descartar el borrador",
  leaveQuestion: "Lo que escribiste aquí no se puede guardar como borrador. ¿Quieres descartarlo?",
  clashTitle: "Otra persona también cambió esto",
  clashIntro: "Elige qué versión conservar. Tus demás cambios se guardan con ella.",
  mine: "Conservar la mía",
  theirs: "Conservar la suya",
  saveChoice: "Guardar mi elección",
} satisfies typeof english;
