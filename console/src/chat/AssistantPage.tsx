// The user's own chat with the project assistant, which is made on the first visit.

import { useRef } from "preact/hooks";
import { all, post } from "../api/client";
import { me } from "../shell/session";
import { Page } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { ChatPage } from "./ChatPage";
import { t } from "./messages";
import type { Chat } from "./useThread";

async function assistantChat(name: string) {
  const chats = await all<Chat>("chats", { assistant: true, created_by: me().user });
  // A user of another project is someone else, whatever their name.
  return (chats.find(({ via }) => !via) ?? (await post<Chat>("chats", { name, assistant: true }))).id;
}

export function AssistantPage() {
  const name = t("assistantChat");
  const found = useRef<string | undefined>(undefined); // Reading the page again must not replace a chat that was just deleted.
  const chat = useLoad(async () => found.current ?? assistantChat(name), []);
  found.current = chat.data;
  return chat.data ? (
    <ChatPage id={chat.data} />
  ) : (
    <Page>
      <Loaded from={chat}>{() => null}</Loaded>
    </Page>
  );
}
