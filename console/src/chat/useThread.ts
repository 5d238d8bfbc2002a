// A chat as it is stored: its record and its latest messages, read again for as long as it is open.

import { useRef } from "preact/hooks";
import { get } from "../api/client";
import type { PageOf, Schemas } from "../api/types";
import { useLive } from "../inbox/live";

export type Chat = Schemas["Chat"];
export type Message = Schemas["Message"];

export interface Thread {
  chat: Chat;
  /** Only of a chat with one of this project's own customers. */
  entry?: Schemas["InboxEntry"];
  /** Oldest first, with no gap up to the newest. */
  messages: Message[];
  /** The cursor of what came before them, if anything did. */
  earlier?: string | null;
}

const PAGE = 30;
const POLL_MS = 3000;

const pageOf = (chat: string, cursor?: string | null) =>
  get<PageOf<Message>>(`chats/${chat}/messages`, { order: "newest", limit: PAGE, cursor });

/** The newest page, and as many more as it takes to reach the message `last`. */
async function newest(chat: string, last?: string) {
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
  const load = useLive<Thread | null>(
    async () => {
      if (!id) return null;
      const reading = get<Chat>(`chats/${id}`);
      const [chat, entry, fresh] = await Promise.all([
        reading,
        reading.then((chat) =>
          chat.plan && !chat.via ? get<Schemas["InboxEntry"]>(`inbox/${id}`) : undefined,
        ),
        // In a customer's chat an old message can still change: it bounces, or is rated.
        newest(id, shown.current?.messages.at(shown.current.entry ? 0 : -1)?.id),
      ]);
      const known = shown.current;
      const kept = known?.messages.findIndex((message) => message.id === fresh.messages[0]?.id) ?? -1;
      if (!known || kept <= 0) return { chat, entry, ...fresh };
      return {
        chat,
        entry,
        messages: [...known.messages.slice(0, kept), ...fresh.messages],
        earlier: known.earlier,
      };
    },
    [id],
    (thread) => Boolean(thread && !thread.entry) && POLL_MS,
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
/** Whether it passed between the customer and us. */
export const isSpoken = ({ note, notice, draft }: Message) => !(note || notice || draft);
export const isCustomers = (chat?: Chat) => Boolean(chat?.plan || chat?.channel);
