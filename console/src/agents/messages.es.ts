// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  title: "Agente",
} satisfies typeof english;
