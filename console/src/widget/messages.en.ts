// Only plain {placeholders}: a parser of plurals and selects would be loaded by every customer.

export default {
  title: "Chat with us",
  greeting: "Hello! How can we help?",
  unread: "{title}, {count} unread",
  close: "Close chat",
  conversation: "Conversation",
  writing: "Writing a reply",
  message: "Message",
  messageHint: "Write a message",
  send: "Send",
  user: "You",
  assistant: "Assistant",
  staff: "Our team",
  notice: "Notice",
  tooLong: "Please shorten this to {most} characters.",
  notSent: "Not sent.",
  interrupted: "The reply was interrupted.",
  expired: "Your session has expired. Please reload the page.",
  tryAgain: "Try again",
};
