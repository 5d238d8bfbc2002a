export default {
  newChat: "New chat",
  assistant: "Assistant",
};
