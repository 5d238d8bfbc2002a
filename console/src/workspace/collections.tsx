// What differs among the five collections.

import type { ComponentChildren } from "preact";
import { agentFields } from "../agents/fields";
import type { CollectionName, Records } from "../api/types";
import { type Field, modelsOf, recordsOf } from "../forms/fields";
import { formatList } from "../i18n/format";
import { can, modelName } from "../shell/session";
import { Avatar } from "../ui/Avatar";
import type { IconName } from "../ui/Icon";
import { Badge, Tile } from "../ui/layout";
import { codeField } from "./codeField";
import { t } from "./messages";

/** What every record has, a plan too. */
export type AnyRecord = Pick<Records["apps"], "id" | "name" | "revision" | "created_by" | "via">;

interface Collection<Stored> {
  icon: IconName;
  fields(record?: Stored): Field[];
  summary(record: Stored): string;
  picture?(record: Stored): ComponentChildren;
  tags?(record: Stored): ComponentChildren;
}

const name = (): Field => ({ name: "name", label: t("field_name") });
const model = (): Field => ({
  name: "model",
  label: t("field_model"),
  kind: "choice",
  options: modelsOf("text", "speech"),
  blank: t("defaultModel"),
});

function chatFields(chat?: Records["chats"]): Field[] {
  const choice = { kind: "choice", blank: t("none") } as const;
  const profile = { ...choice, name: "profile", label: t("field_profile"), options: recordsOf("profiles") };
  const agent = { ...choice, name: "agent", label: t("field_agent"), options: recordsOf("agents") };
  return [
    name(),
    { ...model(), half: true },
    ...(can("read", "profiles") ? [{ ...profile, half: true }] : []),
    ...(chat?.assistant ? [] : [{ ...agent, hint: t("threadHint") }]),
  ];
}

const COLLECTIONS: { [Name in CollectionName]: Collection<Records[Name]> } = {
  chats: {
    icon: "chat",
    fields: chatFields,
    summary: ({ channel, assistant, agent }) =>
      channel
        ? t("customerChat", { channel })
        : t(assistant ? "assistantChat" : agent ? "agentThread" : "plainChat"),
  },
  apps: {
    icon: "box",
    fields: () => [
      name(),
      codeField(),
      { name: "permissions", label: t("field_permissions"), kind: "lines", hint: t("permissionsHint") },
    ],
    summary: ({ permissions }) =>
      permissions.length ? t("mayUse", { permissions: formatList(permissions) }) : t("noPermissions"),
  },
  contacts: {
    icon: "person",
    fields: () => [
      name(),
      { name: "email", label: t("field_email"), half: true },
      { name: "phone", label: t("field_phone"), half: true },
      { name: "notes", label: t("field_notes"), kind: "text" },
    ],
    summary: ({ email, phone }) => [email, phone].filter(Boolean).join(" · ") || t("noAddress"),
  },
  agents: {
    icon: "agent",
    fields: () => agentFields(),
    summary: (agent) => agent.description || agent.generated.description || modelName(agent.model),
    picture: (agent) => <Avatar agent={agent} />,
    tags: (agent) => (
      <>
        {agent.status !== "ready" && <Badge>{t("preparing")}</Badge>}
        <Badge>{t("toolCount", { count: agent.tools.length })}</Badge>
      </>
    ),
  },
  profiles: {
    icon: "sliders",
    fields: () => [
      name(),
      model(),
      { name: "instructions", label: t("field_instructions"), kind: "text", rows: 6 },
    ],
    summary: (profile) => profile.instructions || t("noInstructions"),
    tags: (profile) => profile.model && <Badge>{modelName(profile.model)}</Badge>,
  },
};

export const COLLECTION_NAMES = Object.keys(COLLECTIONS) as CollectionName[];
export const collectionOf = <Name extends CollectionName>(name: Name) =>
  COLLECTIONS[name] as Collection<Records[Name]>;

export function pictureOf<Name extends CollectionName>(collection: Name, record: Records[Name]) {
  const { picture, icon } = collectionOf(collection);
  return picture?.(record) ?? <Tile icon={icon} />;
}

export const Origin = ({ record: { via } }: { record: AnyRecord }) =>
  via ? <Badge icon="lock">{t("origin", { via })}</Badge> : null;
