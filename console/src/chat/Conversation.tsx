// A customer's chat, with its heading. It fills the height of what it is put in.

import { ChatPage } from "./ChatPage";

export const Conversation = ({ id }: { id: string }) => <ChatPage key={id} id={id} />;
