// The widget's two requests.

import { EventSourceParserStream } from "eventsource-parser/stream";
import { t } from "./messages";

export type Role = "user" | "assistant" | "staff" | "notice";
export interface Item {
  id: string;
  role: Role;
  text: string;
}
export interface Completed {
  type: "completed";
  text: string | null;
  message: string | null;
}
type WidgetEvent =
  { type: "accepted"; message: string; visitor: string } | { type: "text_delta"; text: string } | Completed;

const SILENCE_MS = 90_000; // The server sends heartbeats, so this much silence is a dead connection.

export class Refusal extends Error {}

/** The server-sent events that answer one message. EventSource cannot POST. */
export async function* post(endpoint: string, message: object): AsyncGenerator<WidgetEvent> {
  const connection = new AbortController();
  let watchdog: number | undefined;
  const alive = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
  };
  try {
    alive();
    const response = await fetch(endpoint, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(message),
      credentials: "omit",
      signal: connection.signal,
    });
    if (!response.ok) {
      const { detail, field, remedy = "" } = await response.json();
      if (response.status === 429 && detail) throw new Refusal(detail);
      // Any other refusal is for the site's developer to fix.
      console.warn(`Toolroll: ${detail} ${remedy}`);
      if (field === "identity") throw new Refusal(t("expired"));
      return;
    }
    if (!response.body) return;
    const reader = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream({ onComment: alive }))
      .getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      alive();
      yield JSON.parse(next.value.data);
    }
  } finally {
    clearTimeout(watchdog);
  }
}

/** Every message past the cursor, or null when the token is no longer valid. */
export async function fetchNews(endpoint: string, visitor: string, after: number) {
  const items: Item[] = [];
  for (let more = true; more; ) {
    const response = await fetch(`${endpoint}?${new URLSearchParams({ visitor, after: String(after) })}`, {
      credentials: "omit",
      cache: "no-store",
      signal: AbortSignal.timeout(SILENCE_MS),
    });
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const page = await response.json();
    items.push(...page.items);
    ({ after, more } = page);
  }
  return { items, after };
}
