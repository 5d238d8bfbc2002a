// Deleting, removing, uninstalling and erasing. Each says first who is affected.

import { useState } from "preact/hooks";
import { find, remove } from "../api/client";
import { hasStatus } from "../api/problem";
import type { CollectionName } from "../api/types";
import { go } from "../shell/router";
import { Button } from "../ui/Button";
import { CancelButton, type Close, Dialog, openDialog } from "../ui/Dialog";
import { Notice } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { toast } from "../ui/toasts";
import type { AnyRecord } from "./collections";
import { blocks, Dependents, dependentsOf, type Group } from "./dependents";
import { t } from "./messages";

const actionOn = ({ via }: AnyRecord) => (via === "install" ? "uninstall" : via ? "remove" : "delete");
export const deleteVerb = (record: AnyRecord) => t(actionOn(record));

interface Props {
  collection: CollectionName;
  record: AnyRecord;
  close: Close<true>;
}

function DeleteDialog({ collection, record, close }: Props) {
  const [erase, setErase] = useState(false);
  const action = erase ? "erase" : actionOn(record);
  const affected = useLoad(async () => {
    const [groups, listing] = await Promise.all([
      dependentsOf(collection, record),
      collection === "agents" && !record.via && find(`marketplace/${record.id}`),
    ]);
    return { groups, published: Boolean(listing) };
  }, []);
  const blocked = affected.data?.groups.some(blocks);
  const effect = ({ kind, members }: Group) =>
    t(erase && kind === "contactChats" ? "effect_erasedChats" : `effect_${kind}`, { count: members.length });

  async function work() {
    try {
      await remove(`${collection}/${record.id}`, { query: { erase } });
    } catch (problem) {
      if (hasStatus(problem, 409)) await affected.reload();
      // It is gone already: from another tab, or by a try whose answer was lost.
      if (!hasStatus(problem, 404)) throw problem;
    }
    toast(t("done", { action }));
    close(true);
  }

  return (
    <Dialog title={t("deleteQuestion", { action, name: record.name })} close={close}>
      <p>
        {t(record.via ? "removeWarning" : collection === "chats" ? "deleteChatWarning" : "deleteWarning")}
      </p>
      <Loaded from={affected}>
        {({ groups, published }) => (
          <>
            {published && <p>{t("leavesMarketplace")}</p>}
            {groups.length > 0 && (
              <Notice tone={blocked ? "bad" : "warn"}>
                <Dependents groups={groups} effect={effect} />
              </Notice>
            )}
          </>
        )}
      </Loaded>
      {collection === "contacts" && !record.via && (
        <label class="check">
          <input
            type="checkbox"
            checked={erase}
            onChange={(event) => setErase(event.currentTarget.checked)}
          />
          {t("alsoErase")}
        </label>
      )}
      <footer>
        <CancelButton />
        {/* A record that has been deleted elsewhere has nobody left to ask about. */}
        <Button
          label={t(action)}
          look="danger"
          unavailable={blocked || (!affected.data && !hasStatus(affected.problem, 404))}
          onClick={work}
        />
      </footer>
    </Dialog>
  );
}

/** Resolves to whether it went. */
export const askToDelete = (collection: CollectionName, record: AnyRecord) =>
  openDialog<true>((close) => <DeleteDialog collection={collection} record={record} close={close} />);

/** From the record's own page, which it then leaves. */
export async function openDelete(collection: CollectionName, record: AnyRecord) {
  if (await askToDelete(collection, record)) go(collection);
}
