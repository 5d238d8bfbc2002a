// Customers' chats, and which of them need a person.
// The addresses are #/inbox, #/inbox/attention, and #/inbox/CHAT with `?filter=attention` if it came from there.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { Conversation } from "../chat/Conversation";
import { CHANNEL_ICONS, channelName } from "../plans/channels";
import { queryParameter } from "../shell/router";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Badge, Empty, Heading, Page, Tabs, Tile } from "../ui/layout";
import { refresh } from "../ui/loading";
import { PagedList } from "../ui/PagedList";
import { When } from "../ui/text";
import { attentionInWords } from "./attention";
import { t } from "./messages";
import "./inbox.css";

const POLL_MS = 5_000;
const SIDE_BY_SIDE = "(min-width: 1101px)";

/** The place in the list, on its way from one of the inbox's addresses to the next. */
let carried: { scrolled: number; left?: string } | undefined;
const scrolled = () => document.querySelector("main")?.scrollTop ?? 0;

/** It keeps the list as long as it is now. */
function addressOf(path: string, filter = "") {
  const given = Object.entries({ filter, shown: queryParameter("shown") ?? "" }).filter(([, value]) => value);
  return [`#/${path}`, new URLSearchParams(given).toString()].filter(Boolean).join("?");
}

function useSideBySide() {
  const [isWide, setWide] = useState(() => matchMedia(SIDE_BY_SIDE).matches);
  useLayoutEffect(() => {
    const media = matchMedia(SIDE_BY_SIDE);
    const changed = () => setWide(media.matches);
    media.addEventListener("change", changed);
    return () => media.removeEventListener("change", changed);
  }, []);
  return isWide;
}

interface RowProps {
  entry: Schemas["InboxEntry"];
  href: string;
  isOpen: boolean;
  /** Rows are taller beside a chat, so the same scrolling alone could leave this one out of sight. */
  isSought: boolean;
}

function ChatRow({ entry, href, isOpen, isSought }: RowProps) {
  const { name, channel, attention, in_progress, last_text, last_at } = entry;
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (isSought) link.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <li>
      <a
        ref={link}
        class="row inbox-row"
        href={href}
        aria-current={isOpen || undefined}
        onClick={() => {
          if (!isOpen) carried = { scrolled: scrolled() };
        }}
      >
        <span role="img" aria-label={channelName(channel)} title={channelName(channel)}>
          <Tile icon={CHANNEL_ICONS[channel]} tone={attention ? "warn" : undefined} />
        </span>
        <div class="grow">
          <div class="title clipped">{name}</div>
          <div class="muted clipped">{last_text}</div>
        </div>
        <div class="aside">
          {in_progress && <Badge>{t("answering")}</Badge>}
          {attention && <Badge tone="warn">{attentionInWords(attention)}</Badge>}
          <When at={last_at} />
        </div>
      </a>
    </li>
  );
}

function Chats({ onlyWaiting, open, left }: { onlyWaiting: boolean; open?: string; left?: string }) {
  const none = onlyWaiting ? (
    <Empty icon="check" title={t("nobodyWaiting")} text={t("nobodyWaitingHint")} />
  ) : (
    <Empty icon="inbox" title={t("none")} text={t("noneHint")}>
      <a class="button" href="#/plans">
        {t("seePlans")}
      </a>
    </Empty>
  );
  return (
    <>
      <Tabs
        label={t("filter")}
        links={[
          { href: "#/inbox", text: t("all"), current: !onlyWaiting },
          { href: "#/inbox/attention", text: t("needsPerson"), current: onlyWaiting },
        ]}
      />
      <PagedList<Schemas["InboxEntry"]>
        path="inbox"
        query={{ attention: onlyWaiting }}
        idOf={({ chat }) => chat}
        pollMs={POLL_MS}
        none={none}
      >
        {(entry) => (
          <ChatRow
            entry={entry}
            href={addressOf(`inbox/${entry.chat}`, onlyWaiting ? "attention" : "")}
            isOpen={entry.chat === open}
            isSought={entry.chat === (open ?? left)}
          />
        )}
      </PagedList>
    </>
  );
}

function OpenChat({ id, place }: { id: string; place: number }) {
  const onlyWaiting = queryParameter("filter") === "attention";
  const isWide = useSideBySide();
  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => pane.current?.focus(), []); // Or the whole list would lie between the keyboard and the reply.

  function goBack(event: { currentTarget: HTMLAnchorElement }) {
    event.currentTarget.href = back(); // "Show more" may have changed the address since this was drawn.
    carried = { scrolled: isWide ? scrolled() : place, left: id };
  }

  const back = () => addressOf(onlyWaiting ? "inbox/attention" : "inbox");
  return (
    <div class={isWide ? "desk side-by-side" : "desk"}>
      {isWide && (
        <section class="desk-list" aria-label={t("title")}>
          <Chats onlyWaiting={onlyWaiting} open={id} />
        </section>
      )}
      <section class="desk-chat" ref={pane} tabIndex={-1} aria-label={t("conversation")}>
        <a class="back" href={back()} onClick={goBack}>
          <Icon name="back" />
          {t("back")}
        </a>
        <div>
          <Conversation id={id} />
        </div>
      </section>
    </div>
  );
}

export function InboxPage({ id }: { id?: string }) {
  const [place] = useState(() => carried ?? { scrolled: Number(history.state?.scrolled ?? 0) });
  // A list returns to the place that its step of the history holds.
  useLayoutEffect(() => {
    history.replaceState({ scrolled: place.scrolled }, "");
    carried = undefined;
  }, []);
  if (id && id !== "attention") return <OpenChat id={id} place={place.scrolled} />;
  return (
    <Page>
      <Heading title={t("title")} text={t("intro")}>
        <Button label={t("refresh")} onClick={refresh} />
      </Heading>
      <Chats onlyWaiting={id === "attention"} left={place.left} />
    </Page>
  );
}
