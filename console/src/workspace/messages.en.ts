export default {
  chats: "AI Chats",
  apps: "Apps",
  contacts: "Contacts",
  agents: "AI Agents",
  profiles: "Profiles",
};
