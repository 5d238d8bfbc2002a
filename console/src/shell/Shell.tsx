// What surrounds every page.

import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { discardDrafts, hasDrafts } from "../forms/drafts";
import { formatNumber } from "../i18n/format";
import { readSummary, summary } from "../inbox/live";
import { Problem } from "../problems/Problem";
import { Button } from "../ui/Button";
import { confirmThen } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Empty, Page } from "../ui/layout";
import { useStore } from "../ui/store";
import { t } from "./messages";
import { Brand, LanguageChoice } from "./parts";
import { route } from "./router";
import { ROUTES } from "./routes";
import { can, me } from "./session";

async function signOut() {
  if (
    hasDrafts() &&
    !(await confirmThen({ title: t("signOutQuestion"), text: t("signOutWarning"), verb: t("signOut") }))
  )
    return;
  discardDrafts();
  sessionStorage.clear();
  location.reload();
}

function CurrentPage({ section, id }: { section: string; id?: string }) {
  const [crash] = useErrorBoundary();
  const found = ROUTES.get(section);
  if (crash)
    return (
      <Page>
        <Problem problem={crash} />
      </Page>
    );
  if (found && can("read", found.needs)) return <>{found.page(id)}</>;
  return (
    <Page>
      <Empty icon="alert" title={t(found ? "notAllowed" : "noSuchPage")} text={t("chooseSection")} />
    </Page>
  );
}

/** Staff have no workspace. They begin in the inbox, and read chats there. */
function detourFrom(section: string, id?: string) {
  if (can("read", "agents")) return undefined;
  if (section === "chats") return id ? `#/inbox/${id}` : "#/inbox";
  return section === "agents" && !id ? "#/inbox" : undefined;
}

function isInMenu(section: string) {
  const found = ROUTES.get(section);
  return Boolean(found?.menu && can("read", found.needs) && !(found.isTab && can("read", "agents")));
}

function WaitingCount() {
  const count = useStore(summary)?.counts?.attention;
  if (!count) return null;
  return (
    <span class="badge warn" role="img" aria-label={t("needPerson", { count })}>
      {formatNumber(count)}
    </span>
  );
}

export function Shell() {
  const { section, id, visit } = useStore(route);
  const { user, role, project } = me();
  const [expanded, setExpanded] = useState(false);
  const main = useRef<HTMLElement>(null);
  const current = ROUTES.has(section) && !isInMenu(section) ? "agents" : section;
  const detour = detourFrom(section, id);

  useLayoutEffect(() => {
    if (detour) location.replace(detour);
    // The inbox polls for itself. Elsewhere the count is read once a page, and hidden if that fails.
    else if (section !== "inbox" && !me().agents) readSummary().catch(() => summary.set(null));
  }, [visit]);
  useLayoutEffect(() => () => summary.set(null), []); // The next key may be another project's.

  // A keyboard user who is going through the tabs stays on them.
  const wasOnTab = document.activeElement?.closest(".tabs");
  useLayoutEffect(() => {
    setExpanded(false);
    const node = main.current;
    node?.scrollTo(0, 0);
    const tab = wasOnTab && node?.querySelector<HTMLElement>(".tabs [aria-current]");
    if (!node?.contains(document.activeElement)) (tab || node)?.focus();
  }, [visit]);

  return (
    <div class="shell">
      <Button label={t("skip")} look="skip" onClick={() => main.current?.focus()} />
      <aside>
        <header>
          <Brand />
          <Button
            label={t("menu")}
            icon="menu"
            square
            expanded={expanded}
            onClick={() => setExpanded(!expanded)}
          />
        </header>
        <nav aria-label={t("sections")}>
          {[...ROUTES].map(
            ([path, { menu }]) =>
              menu &&
              isInMenu(path) && (
                <a
                  key={path}
                  href={`#/${path}`}
                  aria-current={path === current ? "page" : undefined}
                  onClick={() => setExpanded(false)}
                >
                  <Icon name={menu[1]} />
                  {t(menu[0])}
                  {path === "inbox" && <WaitingCount />}
                </a>
              ),
          )}
        </nav>
        <LanguageChoice />
        <div class="me">
          <div class="grow">
            <div class="title clipped">{project.name}</div>
            <div class="hint clipped">{user === role ? user : t("account", { user, role })}</div>
          </div>
          <Button label={t("signOut")} icon="leave" square onClick={signOut} />
        </div>
      </aside>
      <main ref={main} tabIndex={-1}>
        {!detour && (
          <CurrentPage key={ROUTES.get(section)?.stays ? section : visit} section={section} id={id} />
        )}
      </main>
    </div>
  );
}
