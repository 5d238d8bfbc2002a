// A chat that its first message will start.

import { useState } from "preact/hooks";
import { rename } from "../shell/router";
import { OwnChat } from "./OwnChat";
import { useThread } from "./useThread";

export function NewChatPage() {
  const [id, setId] = useState<string>();
  const thread = useThread(id);
  function started(chat: string) {
    rename(`chats/${chat}`);
    setId(chat);
  }
  return <OwnChat id={id} thread={thread} onStarted={started} />;
}
