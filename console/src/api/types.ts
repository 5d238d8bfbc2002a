// The API's documents. schema.d.ts is generated from the OpenAPI document, which does not describe events.

import type { components } from "./schema";

export type Schemas = components["schemas"];

export interface Records {
  chats: Schemas["Chat"];
  apps: Schemas["App"];
  contacts: Schemas["Contact"];
  agents: Schemas["Agent"];
  profiles: Schemas["Profile"];
}
export type CollectionName = keyof Records;

export interface PageOf<Item> {
  items: Item[];
  next_cursor?: string | null;
}

export type RunEvent =
  | { type: "preparing_tools"; run: string; chat: string }
  | { type: "handoff"; agent: string; name: string }
  | { type: "tool_running"; call_id: string; tool: string; arguments: Record<string, unknown> | string }
  | { type: "tool_finished"; call_id: string; tool: string; output: string }
  | { type: "streaming_results" }
  | { type: "text_delta"; text: string }
  | { type: "completed" | "failed"; run: Schemas["Run"] };
