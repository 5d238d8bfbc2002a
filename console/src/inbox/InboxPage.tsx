// The helpdesk: customers' chats, the one that is open, and its customer. It stays drawn from chat to chat.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { changeChat } from "../chat/ChatActions";
import { rename, route } from "../shell/router";
import { Button } from "../ui/Button";
import { Empty, Notice, useTitle } from "../ui/layout";
import { Failed, refresh } from "../ui/loading";
import { useStore } from "../ui/store";
import { currentPlace, linkTo, type Place, pathTo } from "./address";
import { ChatList, customerOf } from "./ChatList";
import { useDirectory } from "./directory";
import { Filters } from "./Filters";
import { KeyList, showKeys, useKeys } from "./keys";
import { summary, useSummaryPoll } from "./live";
import { t } from "./messages";
import { OpenChat } from "./OpenChat";
import { type Entry, useEntries } from "./useEntries";
import "./inbox.css";

const open = (chat = "") => location.assign(linkTo({ chat }));

export function InboxPage() {
  useStore(route);
  const [, redraw] = useState({});
  const place = currentPlace();
  const list = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const poll = useSummaryPoll();
  const { counts, upgrading } = useStore(summary) ?? {};
  const entries = useEntries(place, scroller);
  const directory = useDirectory();
  const [closed, setClosed] = useState<Entry>();
  useTitle(counts?.attention ? t("titleWaiting", { count: counts.attention }) : t("title"));

  const ids = entries.rows.filter(({ hasLeft }) => !hasLeft).map(({ id }) => id);
  // A reply moves a chat to the top or out of the view, and the work goes on from where it was.
  const orderAtOpening = useMemo(() => ids, [place.chat, place.view, !entries.load.data]);
  function formerNeighbour(step: 1 | -1) {
    const order = step > 0 ? orderAtOpening : [...orderAtOpening].reverse();
    return order.slice(order.indexOf(place.chat) + 1).find((id) => ids.includes(id));
  }

  function move(step: 1 | -1) {
    const at = ids.indexOf(currentPlace().chat);
    const next = at < 0 ? (formerNeighbour(step) ?? ids[0]) : ids[at + step];
    if (next) open(next);
    else if (step > 0) return entries.more();
  }

  async function goOn(entry: Entry) {
    setClosed(entry);
    if (currentPlace().chat === entry.id && scroller.current)
      open(formerNeighbour(1) ?? ids.find((id) => id !== entry.id));
    await refresh();
    entries.dropIfLeft(entry.id);
  }

  async function undo() {
    if (!closed) return;
    await changeChat(closed.id, { status: "open" });
    setClosed(undefined);
    open(closed.id);
    await refresh();
  }

  function narrow(changes: Partial<Place>) {
    rename(pathTo({ ...changes, pages: "" }));
    redraw({});
  }

  function search() {
    const box = () => list.current?.querySelector("input");
    if (!box()?.checkVisibility({ visibilityProperty: true })) narrow({ chat: "" });
    queueMicrotask(() => box()?.select());
  }

  useKeys({ next: () => move(1), previous: () => move(-1), undo, search, help: showKeys });

  // Back on the list, the keyboard is on the chat that it came from.
  const left = useRef("");
  useLayoutEffect(() => {
    if (!place.chat && left.current && !list.current?.contains(document.activeElement))
      (list.current?.querySelector<HTMLElement>(`[data-chat="${left.current}"]`) ?? list.current)?.focus();
    left.current = place.chat;
  }, [place.chat]);

  return (
    <div class={place.chat ? "desk has-chat" : "desk"}>
      <div class="desk-news">
        <Failed problem={poll.problem ?? directory.problem} retry={refresh} />
        {upgrading && <Notice tone="warn">{t("upgrading")}</Notice>}
      </div>
      <section class="desk-list" ref={list} tabIndex={-1} aria-label={t("chats")}>
        <header>
          <div class="desk-heading">
            <h1 class="grow">{t("title")}</h1>
            <span class="to-keys">
              <Button label={t("keysShort")} name={t("keys")} look="plain" onClick={showKeys} />
            </span>
          </div>
          <Filters place={place} directory={directory} narrow={narrow} />
        </header>
        <div class="catch-up" onPointerLeave={entries.recheck}>
          {entries.isBehind && (
            <Button
              label={t("catchUp")}
              look="primary"
              icon="up"
              onClick={() => {
                list.current?.focus();
                entries.catchUp();
              }}
            />
          )}
        </div>
        <div class="desk-rows" ref={scroller}>
          <ChatList entries={entries} place={place} />
        </div>
      </section>
      {place.chat ? (
        <OpenChat key={place.chat} id={place.chat} directory={directory} onClosed={goOn} />
      ) : (
        <div class="desk-idle">
          <Empty icon="inbox" title={t("chooseChat")} text={t("intro")} />
          <KeyList />
        </div>
      )}
      <div class="desk-undo" role="status">
        {closed && (
          <>
            <span class="clipped">{t("closedChat", { name: customerOf(closed) })}</span>
            <Button label={t("undo")} onClick={undo} />
            <Button label={t("dismiss")} icon="close" square onClick={() => setClosed(undefined)} />
          </>
        )}
      </div>
    </div>
  );
}
