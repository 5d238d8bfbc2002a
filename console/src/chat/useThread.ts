// A chat as it is stored: its record and its latest messages, read again for as long as it is open.

import { useRef } from "preact/hooks";
import { get } from "../api/client";
import type { PageOf, Schemas } from "../api/types";
import { useLoad } from "../ui/loading";

export type Chat = Schemas["Chat"];
export type Message = Schemas["Message"];

export interface Thread {
  chat: Chat;
  /** Oldest first, with no gap up to the newest. */
  messages: Message[];
  /** The cursor of what came before them, if anything did. */
  earlier?: string | null;
}

const PAGE = 30;
const POLL_MS = 3000;

const pageOf = (chat: string, cursor?: string | null) =>
  get<PageOf<Message>>(`chats/${chat}/messages`, { order: "newest", limit: PAGE, cursor });

/** The newest page, and as many more as it takes to meet what is known. */
async function newest(chat: string, known: Message[] = []) {
  const last = known.at(-1)?.id;
  const messages: Message[] = [];
  let earlier: string | null | undefined;
  do {
    const page = await pageOf(chat, earlier);
    messages.unshift(...page.items.reverse());
    earlier = page.next_cursor;
  } while (earlier && last && !messages.some(({ id }) => id === last));
  return { messages, earlier };
}

/** Without an id, the chat has not begun, and `data` is null. */
export function useThread(id: string | undefined) {
  const shown = useRef<Thread | null | undefined>(undefined);
  const load = useLoad<Thread | null>(
    async () => {
      if (!id) return null;
      const [chat, fresh] = await Promise.all([
        get<Chat>(`chats/${id}`),
        newest(id, shown.current?.messages),
      ]);
      const known = shown.current;
      const kept = known?.messages.findIndex((message) => message.id === fresh.messages[0]?.id) ?? -1;
      if (!known || kept <= 0) return { chat, ...fresh };
      return {
        chat,
        messages: [...known.messages.slice(0, kept), ...fresh.messages],
        earlier: known.earlier,
      };
    },
    [id],
    (thread) => Boolean(thread) && POLL_MS,
  );
  shown.current = load.data;

  async function showEarlier() {
    const cursor = shown.current?.earlier;
    if (!id || !cursor) return;
    const page = await pageOf(id, cursor);
    const thread = shown.current;
    if (thread?.earlier !== cursor) return;
    shown.current = {
      ...thread,
      messages: [...page.items.reverse(), ...thread.messages],
      earlier: page.next_cursor,
    };
    load.set(shown.current);
  }

  return { ...load, showEarlier };
}

export type ThreadLoad = ReturnType<typeof useThread>;
export const isCustomers = (chat?: Chat) => Boolean(chat?.plan || chat?.channel);
