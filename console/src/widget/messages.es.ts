// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  title: "Chatea con nosotros",
  greeting: "¡Hola! ¿En qué podemos ayudarte?",
  unread: "{title}, {count} sin leer",
  close: "Cerrar el chat",
  conversation: "Conversación",
  writing: "Escribiendo una respuesta",
  message: "Mensaje",
  messageHint: "Escribe un mensaje",
  send: "Enviar",
  user: "Tú",
  assistant: "Asistente",
  staff: "Nuestro equipo",
  notice: "Aviso",
  tooLong: "Acorta el mensaje a {most} caracteres.",
  notSent: "No se envió.",
  interrupted: "La respuesta se interrumpió.",
  expired: "Tu sesión expiró. Vuelve a cargar la página.",
  tryAgain: "Reintentar",
} satisfies typeof english;
