// Importing from OpenAPI: first the document, then a choice among its operations.

import { useState } from "preact/hooks";
import { ApiProblem } from "../../api/problem";
import { BrowseButton } from "../../files/UploadButton";
import { useLeaveGuard } from "../../forms/leaving";
import { Problem } from "../../problems/Problem";
import { Button } from "../../ui/Button";
import { type Close, Dialog, openDialog } from "../../ui/Dialog";
import { Notice } from "../../ui/layout";
import { Spinner } from "../../ui/loading";
import type { Save } from "../toolForms";
import type { Agent } from "../toolTypes";
import { Choosing } from "./Choosing";
import { type Api, OPENAPI_BYTES, type ReadApi, useReadApi } from "./document";
import { t } from "./messages";
import "../../files/files.css";
import "./openapi.css";

interface Props {
  agent: Agent;
  save: Save;
}

/** The server's remedies for these are for callers of the API. */
function Refusal({ name, problem }: { name: string; problem: unknown }) {
  const { code, field, detail } = (problem instanceof ApiProblem && problem.faults[0]) || {};
  const own =
    (code === "one_document" && t("oneDocument")) ||
    (code === "too_large" && t("documentTooLarge", { megabytes: OPENAPI_BYTES / 1e6 })) ||
    (field === "operations" && t("tooManyOperations")) ||
    (code === "swagger_2" && t("swagger")) ||
    ((code === "not_openapi" || code === "not_json_or_yaml") && t("notOpenapi"));
  if (!own) return <Problem problem={problem} />;
  return (
    <div role="alert">
      <Notice tone="bad">
        <strong>{name}</strong>
        <p>{own}</p>
        {code === "not_json_or_yaml" && <p lang="en">{detail}</p>}
      </Notice>
    </div>
  );
}

function DocumentDrop({ read, onRead }: { read: ReadApi; onRead(api: Api): void }) {
  const [hovered, setHovered] = useState(false);
  const [reading, setReading] = useState<string>();
  const [refused, setRefused] = useState<{ name: string; problem: unknown }>();
  useLeaveGuard(Boolean(reading));

  async function take(files: File[]) {
    const [file] = files;
    if (!file || reading) return;
    setRefused(undefined);
    setReading(file.name);
    try {
      if (files.length > 1) throw new ApiProblem({ code: "one_document" });
      if (file.size > OPENAPI_BYTES) throw new ApiProblem({ code: "too_large" });
      // A copy, since it may be read again after the one on disk has changed. A folder has no bytes.
      const bytes = await file
        .arrayBuffer()
        .catch(() => Promise.reject(new ApiProblem({ code: "one_document" })));
      onRead(await read(new File([bytes], file.name)));
    } catch (problem) {
      setRefused({ name: files.map(({ name }) => name).join(", "), problem });
    } finally {
      setReading(undefined);
    }
  }

  function dragged(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setHovered(event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  }

  return (
    <>
      <p class="muted">{t("importHint")}</p>
      <div
        class={hovered ? "picker api-drop hovered" : "picker api-drop"}
        role="group"
        aria-label={t("document")}
        onDragOver={dragged}
        onDragLeave={dragged}
        onDrop={dragged}
      >
        <BrowseButton label={t("chooseDocument")} icon="share" busy={Boolean(reading)} onChosen={take} />
        <p class="hint actions" role="status">
          {reading && <Spinner />}
          {reading ? t("reading", { name: reading }) : t("dropHint")}
        </p>
      </div>
      {refused && <Refusal {...refused} />}
    </>
  );
}

function ImportDialog({ read, close, ...list }: Props & { read: ReadApi; close: Close }) {
  const [api, setApi] = useState<Api>();
  return (
    <Dialog title={t("import")} close={close} wide={Boolean(api)}>
      {api ? (
        <Choosing
          {...list}
          api={api}
          readAt={async (server) => setApi(await read(api.file, server))}
          back={() => setApi(undefined)}
          close={close}
        />
      ) : (
        <DocumentDrop read={read} onRead={setApi} />
      )}
    </Dialog>
  );
}

export function ImportButton(props: Props) {
  const read = useReadApi();
  const open = () => void openDialog((close) => <ImportDialog {...props} read={read} close={close} />);
  return <Button label={t("import")} icon="share" onClick={open} />;
}
