// A document that has been read: where its requests go, which of them to add, and what they sign in with.

import { useEffect } from "preact/hooks";
import { DraftNotice, useDraft } from "../../forms/drafts";
import { openForm } from "../../forms/Form";
import { formatList } from "../../i18n/format";
import { Button } from "../../ui/Button";
import { CancelButton } from "../../ui/Dialog";
import { Disclosure, Notice } from "../../ui/layout";
import { report, toast } from "../../ui/toasts";
import type { Save } from "../toolForms";
import type { Agent } from "../toolTypes";
import { type Api, hostsOf, lacksServer, signedWith } from "./document";
import { bytesOf, DOCUMENT_BYTES, importing, standingOf, TOOLS } from "./joining";
import { t } from "./messages";
import { Operations } from "./Operations";
import { SignIns } from "./SignIns";
import { TryButton } from "./TryDialog";

interface Props {
  agent: Agent;
  api: Api;
  save: Save;
  readAt(server?: string): Promise<void>;
  back(): void;
  close(): void;
}

interface Choice {
  names: string[];
  /** By way of signing in. */
  secrets: Record<string, string>;
  server?: string;
}

function Skipped({ skipped }: Pick<Api, "skipped">) {
  if (!skipped.length) return null;
  return (
    <Disclosure label={t("skipped", { count: skipped.length })}>
      <ul class="skipped-operations" tabIndex={0}>
        {skipped.map((each, at) => (
          <li key={at}>
            <strong>{each.operation}</strong>{" "}
            {lacksServer(each) ? t("noAddress") : <span lang="en">{each.reason}</span>}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export function Choosing({ agent, api, save, readAt, back, close }: Props) {
  const key = `agents/${agent.id}/import/${api.title}`;
  const draft = useDraft<Choice>(key, { names: [], secrets: {} });
  const { names, secrets, server } = draft.value;
  // A draft that is restored or discarded may be for another address.
  const isCurrent = server === api.server;
  useEffect(() => {
    if (!isCurrent) readAt(server).catch(report);
  }, [server]);
  const siblings = new Set(api.operations.map(({ entry }) => entry.name));
  const rows = api.operations.map((operation) => {
    const standing = standingOf(operation.entry, agent.tools, siblings);
    return { ...operation, standing, isTicked: !standing.isAdded && names.includes(operation.entry.name) };
  });
  const ticked = rows.filter(({ isTicked }) => isTicked);
  const change = importing(
    ticked.map(({ entry }) => signedWith(entry, secrets)),
    siblings,
  );
  const tools = change(agent.tools);
  const bytes = bytesOf(agent, tools);
  const excess =
    (tools.length > TOOLS && t("tooMany", { limit: TOOLS, count: tools.length - TOOLS })) ||
    (bytes > DOCUMENT_BYTES &&
      t("tooLarge", { limit: DOCUMENT_BYTES / 1000, size: Math.ceil(bytes / 1000) }));
  const hosts = hostsOf(rows.map(({ entry }) => entry.url));
  const homeless = api.skipped.filter(lacksServer).length;

  const askServer = () =>
    void openForm({
      title: t("server"),
      draft: `${key}/server`,
      fields: [
        {
          name: "server",
          label: t("address"),
          example: "https://api.example.com/v1",
          hint: t("addressHint"),
        },
      ],
      values: { server },
      verb: t("useAddress"),
      async save(values) {
        const given = (values.server as string | null) ?? undefined;
        await readAt(given);
        draft.set((now) => ({ ...now, server: given }));
      },
    });

  async function add() {
    await save(change);
    draft.discard();
    close();
    toast(t("added", { count: ticked.length }));
  }

  return (
    <>
      <div class="actions">
        <div class="grow api-title">
          <h3>{api.title}</h3>
          {hosts.length > 0 && <p class="muted">{t("goesTo", { hosts: api.server ?? formatList(hosts) })}</p>}
        </div>
        <Button
          label={t(homeless ? "giveAddress" : "changeAddress")}
          look={homeless ? "primary" : undefined}
          onClick={askServer}
        />
        <Button label={t("anotherDocument")} onClick={back} />
      </div>
      <DraftNotice draft={draft} />
      {homeless > 0 && <Notice tone="warn">{t("needsAddress", { count: homeless })}</Notice>}
      {rows.length > 0 ? (
        <Operations
          rows={rows}
          tick={(some, isTicked) =>
            draft.set((now) => ({
              ...now,
              names: [...now.names.filter((name) => !some.includes(name)), ...(isTicked ? some : [])],
            }))
          }
          action={({ entry, standing }) => (
            <TryButton entry={{ ...signedWith(entry, secrets), name: standing.name }} draft={key} />
          )}
        />
      ) : (
        !homeless && <p>{t("noOperations")}</p>
      )}
      <Skipped skipped={api.skipped} />
      <SignIns
        operations={ticked}
        chosen={secrets}
        choose={(signIn, name) =>
          draft.set((now) => ({ ...now, secrets: { ...now.secrets, [signIn]: name } }))
        }
      />
      {ticked.length > 0 && <p class="hint">{t("narrowHint")}</p>}
      <footer class="sticky-footer">
        <p class={excess ? "grow fault" : "grow muted"} role="status">
          {excess ||
            t("tally", { count: ticked.length, writes: ticked.filter(({ writes }) => writes).length })}
        </p>
        <CancelButton />
        <Button
          label={t("add", { count: ticked.length })}
          look="primary"
          unavailable={!ticked.length || !isCurrent || Boolean(excess)}
          onClick={add}
        />
      </footer>
    </>
  );
}
