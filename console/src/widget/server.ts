// The widget's requests.

import { EventSourceParserStream } from "eventsource-parser/stream";
import { t, visitorLanguage } from "./messages";

export type Role = "user" | "assistant" | "staff" | "notice";
export type Rating = "good" | "bad" | null;
export interface Standing {
  with_a_person: boolean;
  address: string | null;
  can_leave_address: boolean;
}
export interface SharedFile {
  name: string;
  size: number;
  url?: string;
}
export interface Source {
  title: string;
  url: string;
}
export interface Extras {
  files?: SharedFile[];
  citations?: Source[];
}
export interface FileRules {
  accept_files: boolean;
  max_files: number;
  max_bytes: number;
}
export interface Item extends Extras {
  id: string;
  role: Role;
  text: string;
  rating?: Rating;
}
export interface Completed extends Extras {
  type: "completed";
  text: string | null;
  message: string | null;
  notice: boolean;
}
type WidgetEvent =
  | { type: "accepted"; message: string; visitor: string; files: SharedFile[] }
  | { type: "text_delta"; text: string }
  | Completed;

const SILENCE_MS = 90_000; // The server sends heartbeats, so this much silence is a dead connection.

/** Its message is for the visitor. */
export class Refusal extends Error {}
export class Expired extends Refusal {}
export class FilesRefused extends Refusal {}

/** The server has put it in the visitor's language, after the name of the field. */
const aboutFiles = (detail: string, remedy: string) =>
  new FilesRefused(`${detail.replace(/^files: /, "")} ${remedy}`);

/** A refusal that only the caller can put into words. */
export class Rejected extends Error {
  status: number;
  field?: string;

  constructor(status: number, field?: string) {
    super(`HTTP ${status}`);
    this.status = status;
    this.field = field;
  }
}

/** Words for a failed action, where the caller has none of its own. */
export function explain(error: unknown, otherwise = t("failed")) {
  if (error instanceof Refusal) return error.message;
  return error instanceof Rejected && error.field === "visitor" ? t("ended") : otherwise;
}

const postJson = (url: string, body: object, signal: AbortSignal) =>
  fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, language: visitorLanguage }),
    credentials: "omit",
    signal,
  });

const get = (url: string) =>
  fetch(url, { credentials: "omit", cache: "no-store", signal: AbortSignal.timeout(SILENCE_MS) });

export async function postAction<Answer = Standing>(url: string, body: object): Promise<Answer> {
  const response = await postJson(url, body, AbortSignal.timeout(SILENCE_MS));
  if (response.ok) return response.json();
  const { detail, field, remedy = "" } = await response.json();
  if (field === "files") throw aboutFiles(detail, remedy);
  if (field !== "identity") throw new Rejected(response.status, field);
  console.warn(`Toolroll: ${detail} ${remedy}`);
  throw new Expired(t("expired"));
}

async function read<Answer>(url: string): Promise<Answer> {
  const response = await get(url);
  if (!response.ok) throw new Rejected(response.status);
  return response.json();
}

export const fetchLanguage = async (endpoint: string) =>
  (await read<{ language: string }>(`${endpoint}/language`)).language;

export const fetchFileRules = (endpoint: string) => read<FileRules>(`${endpoint}/files`);

/** A browser hides from the page why another origin refused it, so this names what is likely. */
function adviseDeveloper(error: unknown): never {
  if (location.protocol === "file:")
    console.warn("Toolroll: a page that is opened as a file cannot use the widget. Serve it over http.");
  else
    console.warn(
      `Toolroll: the message was not sent. Check that the server is up, that data-plan is right, and that the plan's origins include ${location.origin}.`,
    );
  throw error;
}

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
    const response = await postJson(endpoint, message, connection.signal).catch(adviseDeveloper);
    if (!response.ok) {
      const { detail, field, remedy = "" } = await response.json();
      if (field === "files") throw aboutFiles(detail, remedy);
      if (response.status === 429 && detail) throw new Refusal(detail);
      // Any other refusal is for the site's developer to fix.
      console.warn(`Toolroll: ${detail} ${remedy}`);
      if (field === "identity") throw new Expired(t("expired"));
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
  for (;;) {
    const response = await get(`${endpoint}?${new URLSearchParams({ visitor, after: String(after) })}`);
    if (response.status === 404) return null;
    if (!response.ok) throw new Rejected(response.status);
    const page = await response.json();
    for (const item of page.items) items.push(item.notice ? { ...item, role: "notice" } : item);
    after = page.after;
    if (!page.more) return { items, after, standing: page as Standing };
  }
}
