// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  title: "Consumo",
} satisfies typeof english;
