// The control of a field that holds files: upload one, or choose an earlier upload.

import { useRef } from "preact/hooks";
import { get, remove } from "../api/client";
import type { Schemas } from "../api/types";
import type { Labelling } from "../forms/fields";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { type Close, confirmThen, Dialog, openDialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Badge, Empty, Row, Tile } from "../ui/layout";
import { refresh, useLoad } from "../ui/loading";
import { PagedList } from "../ui/PagedList";
import { Dotted, When } from "../ui/text";
import { t } from "./messages";
import { UploadButton } from "./UploadButton";

type StoredFile = Schemas["File"];

function EarlierUploads({ close, onDeleted }: { close: Close<string>; onDeleted(id: string): void }) {
  async function drop({ id, name }: StoredFile) {
    const work = () => remove(`files/${id}`);
    if (
      !(await confirmThen({
        title: t("deleteQuestion", { name }),
        text: t("deleteWarning"),
        verb: t("delete"),
        work,
      }))
    )
      return;
    onDeleted(id);
    await refresh();
  }
  return (
    <Dialog title={t("chooseFile")} close={close}>
      <PagedList<StoredFile>
        path="files"
        search={t("search")}
        none={<Empty icon="file" title={t("none")} text={t("noneHint")} />}
      >
        {(file) => (
          <Row
            picture={<Tile icon="file" />}
            title={file.name}
            text={
              <Dotted>
                {t("bytes", { count: file.size })}
                <When at={file.updated_at} />
              </Dotted>
            }
          >
            {file.status === "ready" ? (
              <Button
                label={t("choose")}
                name={t("chooseNamed", { name: file.name })}
                onClick={() => close(file.id)}
              />
            ) : (
              <Badge tone="warn">{t("unfinished")}</Badge>
            )}
            {can("delete", "files", file) && (
              <Button
                label={t("deleteNamed", { name: file.name })}
                icon="trash"
                square
                onClick={() => drop(file)}
              />
            )}
          </Row>
        )}
      </PagedList>
    </Dialog>
  );
}

function Chip({ id, drop }: { id: string; drop(): void }) {
  const { data, problem } = useLoad(() => get<StoredFile>(`files/${id}`), [id]);
  const name = data?.name ?? (problem ? t("unavailable") : "…");
  return (
    <span class="chip">
      <Icon name="file" />
      {name}
      <Button label={t("removeNamed", { name })} icon="close" square onClick={drop} />
    </span>
  );
}

interface Props {
  ids: string[];
  onChange(ids: string[]): void;
  multiple?: boolean;
  labelling?: Labelling;
}

export function FilePicker({ ids, onChange, multiple, labelling }: Props) {
  // Uploads end one after another, each later than the drawing that started them.
  const latest = useRef(ids);
  latest.current = ids;
  const without = (id: string) => latest.current.filter((each) => each !== id);
  const add = (id: string) => onChange(multiple ? [...without(id), id] : [id]);
  const drop = (id: string) => onChange(without(id));

  async function choose() {
    const id = await openDialog<string>((close) => <EarlierUploads close={close} onDeleted={drop} />);
    if (id) add(id);
  }

  return (
    <div {...labelling} class="picker" role="group" tabIndex={-1}>
      <div class="actions">
        {ids.map((id) => (
          <Chip key={id} id={id} drop={() => drop(id)} />
        ))}
      </div>
      <div class="actions">
        <UploadButton label={t("upload")} icon="share" multiple={multiple} onUploaded={({ id }) => add(id)} />
        <Button label={t("chooseEarlier")} look="plain" onClick={choose} />
      </div>
    </div>
  );
}
