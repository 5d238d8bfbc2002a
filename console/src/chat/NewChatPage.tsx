// A chat that its first message will start.

import { useState } from "preact/hooks";
import { hasStatus } from "../api/problem";
import { rename } from "../shell/router";
import { OwnChat } from "./OwnChat";
import { Unopened } from "./Unopened";
import { useThread } from "./useThread";

export function NewChatPage() {
  const [id, setId] = useState<string>();
  const thread = useThread(id);
  function started(chat: string) {
    rename(`chats/${chat}`);
    setId(chat);
  }
  if (id && hasStatus(thread.problem, 404)) return <Unopened id={id} thread={thread} />;
  return <OwnChat id={id} thread={thread} onStarted={started} />;
}
