// Who uses a record, by name, and so would be affected if it went.

import { all } from "../api/client";
import type { CollectionName, Records, Schemas } from "../api/types";
import { can } from "../shell/session";
import { Disclosure } from "../ui/layout";
import { holderName, holdersOf } from "./audience";
import type { AnyRecord } from "./collections";
import { t } from "./messages";
import "./workspace.css";

const AT_A_GLANCE = 8;

type Kind =
  "activePlans" | "idlePlans" | "threads" | "profileChats" | "contactChats" | "appAgents" | "projects";

export interface Group {
  kind: Kind;
  members: { id: string; name: string; href?: string }[];
}

/** The server refuses to delete what these need. */
export const blocks = ({ kind }: Group) => kind === "activePlans" || kind === "appAgents";

const linked = (kind: Kind, section: string, records: AnyRecord[]): Group => ({
  kind,
  members: records.map(({ id, name }) => ({ id, name, href: `#/${section}/${id}` })),
});

const chats = async (kind: Kind, query: Record<string, string>) =>
  linked(
    kind,
    "chats",
    (await all<AnyRecord>("chats", query)).filter((chat) => !chat.via),
  );

async function inThisProject(collection: CollectionName, { id, via }: AnyRecord): Promise<Group[]> {
  switch (collection) {
    case "agents": {
      const [plans, threads] = await Promise.all([
        all<Schemas["Plan"]>("plans"),
        chats("threads", { agent: id }),
      ]);
      const its = (active: boolean) => plans.filter((plan) => plan.agent === id && plan.active === active);
      return [linked("activePlans", "plans", its(true)), linked("idlePlans", "plans", its(false)), threads];
    }
    case "apps": {
      const agents = via ? [] : await all<Records["agents"]>("agents");
      const users = agents.filter((agent) => agent.tools.some((tool) => "app" in tool && tool.app === id));
      return [linked("appAgents", "agents", users)];
    }
    case "profiles":
      return [await chats("profileChats", { profile: id })];
    case "contacts":
      return [await chats("contactChats", { contact: id })];
    default:
      return [];
  }
}

async function inOtherProjects(collection: CollectionName, record: AnyRecord): Promise<Group[]> {
  if (record.via || !can("read", "shares")) return [];
  const { holders } = await holdersOf(collection, record.id);
  const living = holders.filter((holder) => holder.project_name !== null);
  return [
    { kind: "projects", members: living.map((each) => ({ id: each.project, name: holderName(each) })) },
  ];
}

export async function dependentsOf(collection: CollectionName, record: AnyRecord) {
  const groups = await Promise.all([inThisProject(collection, record), inOtherProjects(collection, record)]);
  return groups.flat().filter(({ members }) => members.length);
}

const Names = ({ members }: Pick<Group, "members">) => (
  <ul>
    {members.map(({ id, name, href }) => (
      <li key={id}>{href ? <a href={href}>{name}</a> : name}</li>
    ))}
  </ul>
);

/** `effect` says what is about to happen to a group. */
export const Dependents = ({ groups, effect }: { groups: Group[]; effect?(group: Group): string }) => (
  <>
    {groups.map((group) => (
      <div class="dependents" key={group.kind}>
        <p>
          <strong>{t(group.kind, { count: group.members.length })}</strong> {effect?.(group)}
        </p>
        <Names members={group.members.slice(0, AT_A_GLANCE)} />
        {group.members.length > AT_A_GLANCE && (
          <Disclosure label={t("andMore", { count: group.members.length - AT_A_GLANCE })}>
            <Names members={group.members.slice(AT_A_GLANCE)} />
          </Disclosure>
        )}
      </div>
    ))}
  </>
);
