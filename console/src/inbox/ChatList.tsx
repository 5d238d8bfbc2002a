// The rows of the inbox, and what is said when there are none, or may be more.

import { useLayoutEffect, useRef } from "preact/hooks";
import { formatDate } from "../i18n/format";
import { CHANNEL_ICONS, channelName } from "../plans/channels";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Badge, Empty } from "../ui/layout";
import { Loaded } from "../ui/loading";
import { When } from "../ui/text";
import { linkTo, type Place } from "./address";
import { attentionInWords } from "./attention";
import { summary } from "./live";
import { t } from "./messages";
import type { Entries, Entry, Listed } from "./useEntries";

export const customerOf = ({ customer, name }: Entry) => customer.name || customer.address || name;

function ChatRow({ entry, isOpen }: { entry: Listed; isOpen: boolean }) {
  const { id, name, channel, attention, assignee, hasLeft } = entry;
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (isOpen) link.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  const words = entry.match ?? entry.last_text;
  return (
    <li>
      <a
        ref={link}
        class={hasLeft ? "row inbox-row left" : "row inbox-row"}
        href={linkTo({ chat: id })}
        data-chat={id}
        aria-current={isOpen || undefined}
      >
        <div class="who">
          <span role="img" aria-label={channelName(channel)} title={channelName(channel)}>
            <Icon name={CHANNEL_ICONS[channel]} />
          </span>
          <span class="title clipped grow">{customerOf(entry)}</span>
          <When at={entry.last_at} />
        </div>
        {name !== customerOf(entry) && name !== words && <div class="clipped">{name}</div>}
        {words !== customerOf(entry) && <div class={entry.match ? "muted" : "muted clipped"}>{words}</div>}
        <div class="marks">
          {hasLeft ? (
            <Badge>{t("hasLeft")}</Badge>
          ) : (
            <>
              {attention && <Badge tone="warn">{attentionInWords(attention)}</Badge>}
              {entry.in_progress && <Badge>{t("answering")}</Badge>}
              {entry.status === "closed" && <Badge icon="check">{t("closed")}</Badge>}
              {entry.rating && <Badge tone={entry.rating}>{t("rated", { rating: entry.rating })}</Badge>}
              {assignee && <Badge icon="person">{assignee}</Badge>}
            </>
          )}
        </div>
      </a>
    </li>
  );
}

function None({ place: { view, q, plan, assignee, unassigned } }: { place: Place }) {
  if (q.trim()) return <Empty icon="inbox" title={t("noMatches")} />;
  if (plan || (view !== "mine" && (assignee || unassigned)))
    return <Empty icon="inbox" title={t("noneFit")} />;
  if (view === "attention")
    return <Empty icon="check" title={t("nobodyWaiting")} text={t("nobodyWaitingHint")} />;
  const counts = summary.value?.counts;
  if (view !== "all" && !(counts && counts.open + counts.closed === 0))
    return <Empty icon="check" title={t("noneInView", { view })} />;
  return (
    <Empty icon="inbox" title={t("none")} text={t("noneHint")}>
      {can("read", "plans") && (
        <a class="button" href="#/plans">
          {t("seePlans")}
        </a>
      )}
    </Empty>
  );
}

export const ChatList = ({ entries, place }: { entries: Entries; place: Place }) => (
  <Loaded from={entries.load}>
    {({ next_cursor, searched, upgrading }) => (
      <>
        {entries.rows.length > 0 ? (
          <ul class="rows" onPointerLeave={entries.recheck}>
            {entries.rows.map((entry) => (
              <ChatRow key={entry.id} entry={entry} isOpen={entry.id === place.chat} />
            ))}
          </ul>
        ) : (
          (searched ? searched.complete : !next_cursor && !upgrading) && <None place={place} />
        )}
        <div class="list-end">
          {searched && (
            <p class="hint" role="status">
              {t(searched.complete ? "searchedAll" : searched.back_to ? "searchedSome" : "searchedNone", {
                count: searched.chats,
                date: searched.back_to && formatDate(searched.back_to),
              })}
            </p>
          )}
          {next_cursor && <Button label={t(searched ? "lookFurther" : "showMore")} onClick={entries.more} />}
          {searched && place.view !== "all" && (
            <a href={linkTo({ view: "all", pages: "" })}>{t("searchAll")}</a>
          )}
        </div>
      </>
    )}
  </Loaded>
);
