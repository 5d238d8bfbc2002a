// Which other projects have a record, and which files an agent lets them read.

import { all, find, get } from "../api/client";
import type { Schemas } from "../api/types";
import { Notice } from "../ui/layout";
import { t } from "./messages";

export type Holder = Schemas["NamedShare"];
export type ExposedFile = Schemas["ExposedFile"];

/** Unpublishing ends an install, but the list of shares keeps its entry. */
export async function holdersOf(collection: string, id: string) {
  const [shares, listing] = await Promise.all([
    all<Holder>(`${collection}/${id}/shares`),
    collection === "agents" ? find<Schemas["Listing"]>(`marketplace/${id}`) : null,
  ]);
  const holders = shares.filter(
    ({ via, created_at }) =>
      via === "share" || (listing && Date.parse(created_at) >= Date.parse(listing.published_at)),
  );
  return { holders, published: Boolean(listing) };
}

export const holderName = (holder: Holder) => holder.project_name ?? t("deletedProject");

/** From the agent as it is now, since the page may be older. */
export async function filesOf(agentId: string): Promise<ExposedFile[]> {
  const { tools } = await get<Schemas["Agent"]>(`agents/${agentId}`);
  const ids = tools.flatMap((tool) =>
    "file" in tool ? tool.file : "files" in tool ? (tool.files ?? []) : [],
  );
  return Promise.all([...new Set(ids)].map((id) => get<ExposedFile>(`files/${id}`)));
}

export const ExposedFiles = ({ files }: { files: ExposedFile[] }) =>
  files.length ? (
    <Notice tone="warn">
      <strong>{t("exposes", { count: files.length })}</strong>
      <ul>
        {files.map(({ id, name }) => (
          <li key={id}>{name}</li>
        ))}
      </ul>
      <p>{t("askedBeforeMore")}</p>
    </Notice>
  ) : (
    <p class="muted">
      {t("exposesNothing")} {t("askedBeforeMore")}
    </p>
  );
