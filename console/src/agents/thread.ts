// A person's own thread with an agent.

import { all, call, post } from "../api/client";
import { ApiProblem, hasStatus } from "../api/problem";
import { startRun } from "../api/runs";
import type { Schemas } from "../api/types";
import { go, route } from "../shell/router";
import { me } from "../shell/session";
import { refresh } from "../ui/loading";
import type { Agent } from "./toolTypes";

type Chat = Schemas["Chat"];

async function threadOf({ id, name }: Agent): Promise<Chat> {
  const chats = await all<Chat>("chats", { agent: id, created_by: me().user });
  const found = chats.find((chat) => !chat.via && !chat.channel);
  if (found) return found;
  // The same key in every tab, so that two at once make one thread. It may name one that has since been
  // deleted, or given to another agent.
  const body = { name, agent: id };
  const made = await call<Chat>("POST", "chats", {
    body,
    headers: { "Idempotency-Key": `thread-${id}` },
  }).catch((problem) => (hasStatus(problem, 404, 410) ? null : Promise.reject(problem)));
  return made?.agent === id ? made : post<Chat>("chats", body);
}

/** `first` is done in the thread before it is shown. */
export async function openThread(agent: Agent, first?: (chat: string) => Promise<void>) {
  const { visit } = route.value;
  const { id } = await threadOf(agent);
  await first?.(id);
  if (route.value.visit === visit) go(`chats/${id}`); // Unless the person has gone elsewhere meanwhile.
}

/** With its words, so that the server refuses if another suggestion has taken its place. */
export const sendSuggestion = (agent: Agent, index: number, text: string) =>
  openThread(agent, async (chat) => {
    try {
      // The first event says that the turn has begun. The chat's page follows it from there.
      for await (const _ of startRun({ chat, suggestion: { agent: agent.id, index, text } })) break;
    } catch (problem) {
      if (problem instanceof ApiProblem && problem.code === "suggestion_changed") await refresh();
      throw problem;
    }
  });
