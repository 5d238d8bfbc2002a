// Written by a model. No native speaker has reviewed it.

import type english from "./messages.en";

export default {
  chats: "Chats de IA",
  apps: "Aplicaciones",
  contacts: "Contactos",
  agents: "Agentes de IA",
  profiles: "Perfiles",
} satisfies typeof english;
