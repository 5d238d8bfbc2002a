// One published agent: what it can do, and what this project may do with it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { accountOf } from "../agents/account";
import { reviewConsent } from "../agents/consent";
import { settingsText } from "../agents/toolFields";
import { identityOf, type Tool, toolName, typeOf } from "../agents/toolTypes";
import { call, get } from "../api/client";
import { hasStatus } from "../api/problem";
import type { Schemas } from "../api/types";
import { go } from "../shell/router";
import { can, me, modelName } from "../shell/session";
import { Avatar } from "../ui/Avatar";
import { Button } from "../ui/Button";
import { Badge, Disclosure } from "../ui/layout";
import { Failed, refresh, useLoad } from "../ui/loading";
import { Markdown } from "../ui/Markdown";
import { CodeBlock, Dotted } from "../ui/text";
import { toast } from "../ui/toasts";
import { askToDelete } from "../workspace/deleting";
import { t } from "./messages";
import { unpublish } from "./publishing";
import { ReviewButton } from "./ReviewButton";
import "./marketplace.css";

type Listing = Schemas["Listing"];

function whatItDoes(tool: Tool) {
  switch (tool.type) {
    case "web_search":
      return t("searchesWeb");
    case "file_search":
    case "table":
      return t("readsFiles");
    case "plugin": // A listing does not carry the app.
      return t("runsProgram");
  }
  return accountOf({
    tool,
    says: typeOf(tool).label,
    hosts: "url" in tool ? [URL.parse(tool.url)?.host ?? tool.url] : "host" in tool ? [tool.host] : [],
    secrets: "secret" in tool && tool.secret ? [tool.secret] : [],
    permissions: [],
  });
}

function ToolAccount({ tool }: { tool: Tool }) {
  // The ids of the publisher's files and apps mean nothing to anyone else.
  const { file, files, app, name, ...settings } = tool as Tool & Record<string, unknown>;
  const text = settingsText(settings as Tool);
  return (
    <li>
      <strong>{toolName(tool)}</strong>
      <p>{whatItDoes(tool)}</p>
      {text && <CodeBlock text={text} />}
    </li>
  );
}

function Standing({ listing }: { listing: Listing }) {
  const { id, name } = listing;
  const isOwner = can("create", "marketplace");
  const footer = useRef<HTMLElement>(null);
  const held = useLoad(
    () =>
      get<Schemas["Agent"]>(`agents/${id}`).catch((problem) =>
        hasStatus(problem, 403, 404, 410) ? null : Promise.reject(problem),
      ),
    [id],
  );
  const agent = held.data;

  // The button that had the focus gives way to others.
  const acted = useRef(false);
  useLayoutEffect(() => {
    if (acted.current) footer.current?.querySelector<HTMLElement>(".button")?.focus();
    acted.current = false;
  }, [Boolean(agent)]);

  async function install() {
    const installed = await call<Schemas["Agent"]>("POST", `marketplace/${id}/install`);
    toast(t("installed"));
    if (!footer.current) return; // The person has moved on.
    if (installed.tools.some((tool) => typeOf(tool).gated)) await reviewConsent(id).finally(held.reload);
    // Leaving the page closes the dialog too, and that must not be undone.
    if (footer.current) go(`agents/${id}`);
  }

  async function uninstall() {
    if (!agent || !(await askToDelete("agents", agent))) return;
    acted.current = true;
    await refresh();
  }

  async function withdraw() {
    const page = footer.current?.closest("main");
    if (await unpublish(listing)) page?.focus();
  }

  return (
    <footer ref={footer}>
      <Failed problem={held.problem} retry={held.reload} />
      {agent === null && isOwner && (
        <Button label={t("install")} name={t("installNamed", { name })} look="primary" onClick={install} />
      )}
      {agent === null && !isOwner && <p class="hint">{t("ownersInstall")}</p>}
      {agent && (
        <>
          <Badge tone="good">{t(listing.owner === me().project.id ? "yours" : "inYourProject")}</Badge>
          {agent.via && <ReviewButton agent={agent} />}
          {isOwner && agent.via === "install" && (
            <Button label={t("uninstall")} name={t("uninstallNamed", { name })} onClick={uninstall} />
          )}
          {isOwner && !agent.via && (
            <Button label={t("unpublish")} name={t("unpublishNamed", { name })} onClick={withdraw} />
          )}
          <a class="button" href={`#/agents/${id}`} aria-label={t("openNamed", { name })}>
            {t("open")}
          </a>
        </>
      )}
    </footer>
  );
}

export function ListingCard({ listing }: { listing: Listing }) {
  const { id, name, publisher, model, description, guide, tools } = listing;
  return (
    <li class="card listing">
      <header>
        <Avatar agent={{ id, name }} />
        <div class="grow">
          <h2>{name}</h2>
          <p class="hint">
            <Dotted>
              {t("by", { publisher })}
              {modelName(model)}
            </Dotted>
          </p>
        </div>
      </header>
      {description && <p>{description}</p>}
      <div class="actions">
        {tools.map((tool) => (
          <Badge
            key={identityOf(tool)}
            tone={typeOf(tool).gated ? "warn" : undefined}
            icon={typeOf(tool).icon}
          >
            {toolName(tool)}
          </Badge>
        ))}
        {!tools.length && <Badge>{t("noTools")}</Badge>}
      </div>
      {guide && (
        <Disclosure label={t("guide")}>
          <Markdown text={guide} />
        </Disclosure>
      )}
      {tools.length > 0 && (
        <Disclosure label={t("whatItCanDo")}>
          <ul class="stack">
            {tools.map((tool) => (
              <ToolAccount key={identityOf(tool)} tool={tool} />
            ))}
          </ul>
        </Disclosure>
      )}
      <Standing listing={listing} />
    </li>
  );
}
