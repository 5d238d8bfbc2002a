// A customer's chat. It fills the height of what it is put in.

import { ChatPage } from "./ChatPage";

export const Conversation = ({ id }: { id: string }) => <ChatPage id={id} />;
