// Handing another project a pointer to a record.

import { useRef, useState } from "preact/hooks";
import { call, remove } from "../api/client";
import { hasStatus } from "../api/problem";
import type { CollectionName } from "../api/types";
import { Form } from "../forms/Form";
import { type Values, withoutNulls } from "../forms/fields";
import { me } from "../shell/session";
import { Button } from "../ui/Button";
import { type Close, confirmThen, Dialog, openDialog } from "../ui/Dialog";
import { Row } from "../ui/layout";
import { Loaded, refresh, useLoad } from "../ui/loading";
import { Copyable, Dotted, When } from "../ui/text";
import { ExposedFiles, filesOf, type Holder, holderName, holdersOf } from "./audience";
import type { AnyRecord } from "./collections";
import { t } from "./messages";

interface Props {
  collection: CollectionName;
  record: AnyRecord;
  close: Close;
}

function SharesDialog({ collection, record, close }: Props) {
  const path = `${collection}/${record.id}/shares`;
  const top = useRef<HTMLDivElement>(null);
  const [latest, setLatest] = useState<string>();
  const audience = useLoad(() => holdersOf(collection, record.id), []);
  const files = useLoad(async () => (collection === "agents" ? filesOf(record.id) : null), []);
  const added = audience.data?.holders.find(({ project }) => project === latest);

  async function share(values: Values) {
    setLatest((await call<Holder>("POST", path, { body: withoutNulls(values) })).project);
    await refresh();
  }

  async function revoke(holder: Holder) {
    const revoked = await confirmThen({
      title: t("revokeQuestion", { name: holderName(holder) }),
      text: t(holder.via === "install" ? "revokeInstallWarning" : "revokeWarning"),
      verb: t("revoke"),
      work: () =>
        remove(`${path}/${holder.project}`).catch(
          (problem) => hasStatus(problem, 404) || Promise.reject(problem),
        ),
    });
    if (!revoked) return;
    await refresh();
    top.current?.querySelector("input")?.focus();
  }

  return (
    <Dialog title={t("shareNamed", { name: record.name })} close={close}>
      <p class="muted">{t("shareIntro")}</p>
      {/* The form waits for the files, so that nothing is shared before they are named. */}
      <div class="stack" ref={top}>
        <Loaded from={files}>
          {(exposed) => (
            <>
              {exposed && <ExposedFiles files={exposed} />}
              <Form
                draft={path}
                fields={[{ name: "project", label: t("projectId"), hint: t("projectIdHint") }]}
                verb={t("share")}
                save={share}
              />
            </>
          )}
        </Loaded>
      </div>
      <h3>{t("whoHasIt")}</h3>
      <div role="status">{added && t("sharedWith", { name: holderName(added) })}</div>
      <Loaded from={audience}>
        {({ holders }) =>
          holders.length ? (
            <ul class="rows">
              {holders.map((holder) => (
                <Row
                  key={holder.project}
                  title={holderName(holder)}
                  text={
                    <Dotted>
                      {t("heldBy", { via: holder.via })}
                      <When at={holder.created_at} />
                    </Dotted>
                  }
                >
                  <Button
                    label={t("revoke")}
                    name={t("revokeNamed", { name: holderName(holder) })}
                    onClick={() => revoke(holder)}
                  />
                </Row>
              ))}
            </ul>
          ) : (
            <p class="muted">{t("nobodyHasIt")}</p>
          )
        }
      </Loaded>
      <div>
        <p class="hint">{t("ownIdHint")}</p>
        <Copyable text={me().project.id} what={t("ownId")} />
      </div>
    </Dialog>
  );
}

export const openShares = (collection: CollectionName, record: AnyRecord) =>
  openDialog((close) => <SharesDialog collection={collection} record={record} close={close} />);
