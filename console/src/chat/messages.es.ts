// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  newChat: "Nuevo chat",
  assistant: "Asistente",
} satisfies typeof english;
