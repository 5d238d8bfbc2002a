// The inbox's address: #/inbox/CHAT?filter=VIEW&assignee=&unassigned=&plan=&q=&pages=, each part optional.

import type { Query } from "../api/client";
import { queryParameter } from "../shell/router";
import { me } from "../shell/session";

export const VIEWS = ["attention", "mine", "open", "closed", "all"] as const;
export type View = (typeof VIEWS)[number];

export interface Place {
  chat: string;
  view: View;
  assignee: string;
  unassigned: string;
  plan: string;
  q: string;
  pages: string;
}

const viewNamed = (name?: string | null) => VIEWS.find((view) => view === name);

/** A view's name may stand in place of the chat, as in #/inbox/attention. */
export function currentPlace(): Place {
  const segment = location.hash.match(/^#\/inbox\/([\w-]+)/)?.[1] ?? "";
  const given = (name: string) => queryParameter(name) ?? "";
  return {
    chat: viewNamed(segment) ? "" : segment,
    view: viewNamed(segment) ?? viewNamed(given("filter")) ?? "open",
    assignee: given("assignee"),
    unassigned: given("unassigned"),
    plan: given("plan"),
    q: given("q"),
    pages: given("pages"),
  };
}

export function pathTo(changes: Partial<Place>) {
  const { chat, view, ...rest } = { ...currentPlace(), ...changes };
  const given = Object.entries({ filter: view === "open" ? "" : view, ...rest }).filter(([, value]) => value);
  return [chat ? `inbox/${chat}` : "inbox", new URLSearchParams(given).toString()].filter(Boolean).join("?");
}

export const linkTo = (changes: Partial<Place>) => `#/${pathTo(changes)}`;

export function queryOf({ view, assignee, unassigned, plan, q }: Place): Query {
  const whose = view === "mine" ? { assignee: me().user } : { assignee, unassigned: Boolean(unassigned) };
  const status = view === "all" ? "" : view === "closed" ? "closed" : "open";
  return { status, attention: view === "attention", ...whose, plan, q: q.trim() };
}
