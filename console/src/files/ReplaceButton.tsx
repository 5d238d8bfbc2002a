// New content for a file that agents use. Whoever else would get it is named first.

import { all, find, get } from "../api/client";
import type { Schemas } from "../api/types";
import { formatList } from "../i18n/format";
import { confirmThen } from "../ui/Dialog";
import { toast } from "../ui/toasts";
import { t } from "./messages";
import { UploadButton } from "./UploadButton";

interface Props {
  file: { id: string; name: string };
  /** The agent whose page this is, which needs no mention. */
  agentId: string;
  onReplaced(): unknown;
}

async function isSeenElsewhere(agentId: string) {
  const [shares, listing] = await Promise.all([
    all(`agents/${agentId}/shares`),
    find(`marketplace/${agentId}`),
  ]);
  return shares.length > 0 || listing !== null;
}

export function ReplaceButton({ file, agentId, onReplaced }: Props) {
  async function mayUpload(next: File) {
    const { used_by } = await get<Schemas["FileToDownload"]>(`files/${file.id}`);
    const seen = await Promise.all(used_by.map(({ id }) => isSeenElsewhere(id)));
    const others = used_by.filter(({ id }) => id !== agentId).map(({ name }) => name);
    const shared = used_by.filter((_, at) => seen[at]).map(({ name }) => name);
    if (!others.length && !shared.length) return true;
    return confirmThen({
      title: t("replaceQuestion", { name: file.name, next: next.name }),
      text: (
        <>
          {others.length > 0 && (
            <p>{t("alsoUsedBy", { count: others.length, agents: formatList(others) })}</p>
          )}
          {shared.length > 0 && <p>{t("readElsewhere", { agents: formatList(shared) })}</p>}
        </>
      ),
      verb: t("replace"),
      look: "primary",
    });
  }
  return (
    <UploadButton
      label={t("replace")}
      name={t("replaceNamed", { name: file.name })}
      look="plain"
      replacing={file.id}
      mayUpload={mayUpload}
      onUploaded={() => {
        toast(t("replaced"));
        return onReplaced();
      }}
    />
  );
}
