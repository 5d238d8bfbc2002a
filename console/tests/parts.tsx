// The console with one more section, #/parts/NAME, in which test_foundation.py drives each shared part alone.

import "../src/main";

import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { get, post } from "../src/api/client";
import { startRun } from "../src/api/runs";
import type { Schemas } from "../src/api/types";
import { DraftNotice, useDraft } from "../src/forms/drafts";
import { Form } from "../src/forms/Form";
import { saveRecord } from "../src/forms/saveRecord";
import { formatMoney } from "../src/i18n/format";
import { queryParameter } from "../src/shell/router";
import { ROUTES } from "../src/shell/routes";
import { Button } from "../src/ui/Button";
import { Page, Row } from "../src/ui/layout";
import { Loaded, useLoad } from "../src/ui/loading";
import { Markdown } from "../src/ui/Markdown";
import { PagedList } from "../src/ui/PagedList";
import { TextDiff } from "../src/ui/TextDiff";
import { toast } from "../src/ui/toasts";

type Contact = Schemas["Contact"];

function Edit() {
  const path = `contacts/${queryParameter("id")}`;
  const contact = useLoad(() => get<Contact>(path), [path]);
  return (
    <Loaded from={contact}>
      {(record) => (
        <Form
          draft={path}
          values={record}
          fields={[
            { name: "name", label: "Name" },
            { name: "notes", label: "Notes", kind: "text" },
          ]}
          save={(_, edit) => saveRecord(path, record, edit)}
          onSaved={(saved) => {
            contact.set(saved);
            toast("Saved");
          }}
        />
      )}
    </Loaded>
  );
}

function Text() {
  const draft = useDraft("text", "");
  return (
    <>
      <DraftNotice draft={draft} />
      <textarea
        aria-label="Text"
        value={draft.value}
        onInput={(event) => draft.set(event.currentTarget.value)}
      />
      <Markdown text={draft.value} />
      <TextDiff before="Be brief." after={draft.value} />
      <output>{formatMoney("12345.5")}</output>
    </>
  );
}

function Send() {
  const [said, setSaid] = useState("");
  async function run() {
    for await (const event of startRun({ input: "Hello" })) {
      setSaid(
        (before) =>
          before + (event.type === "text_delta" ? event.text : event.type === "completed" ? "|" : ""),
      );
    }
  }
  return (
    <div class="actions">
      <Button label="Run" onClick={run} />
      <Button label="Create" onClick={() => post("contacts", { name: "Ana" }).then(() => toast("Created"))} />
      <output>{said}</output>
    </div>
  );
}

const List = () => (
  <PagedList<Contact> path="contacts" search="Search">
    {({ name }) => <Row href="#/parts/Text" title={name} />}
  </PagedList>
);

const Files = () => (
  <Form
    draft="files"
    fields={[{ name: "files", label: "Files", kind: "files" }]}
    save={async ({ files }) => toast(String(files))}
  />
);

const PARTS: Record<string, ComponentType> = { Edit, Text, Send, List, Files };

ROUTES.set("parts", {
  needs: "chats",
  page(name = "") {
    const Part = PARTS[name];
    return <Page>{Part && <Part />}</Page>;
  },
});
