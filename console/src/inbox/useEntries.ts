// The chats of a view, as far as they have been read, in an order that holds still for whoever reads them.

import type { RefObject } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { get } from "../api/client";
import type { Schemas } from "../api/types";
import { setQueryParameter } from "../shell/router";
import { currentPlace, type Place, queryOf } from "./address";
import { useLive } from "./live";

export type Entry = Schemas["InboxEntry"];
type Listing = Schemas["InboxPage"];
/** One that `hasLeft` the view is still shown, so that the rows below it do not move. */
export type Listed = Entry & { hasLeft?: boolean };

const PAGE = 30;

function joined(before: Listing, page: Listing): Listing {
  const known = new Set(before.items.map(({ id }) => id));
  return {
    ...page,
    items: [...before.items, ...page.items.filter(({ id }) => !known.has(id))],
    searched: page.searched && {
      complete: page.searched.complete,
      chats: page.searched.chats + (before.searched?.chats ?? 0),
      back_to: page.searched.back_to ?? before.searched?.back_to ?? null,
    },
  };
}

/** The same rows in the same places, with their latest contents. Only the end may grow. */
function inPlace(shown: Listed[], fresh: Entry[]): Listed[] {
  const latest = new Map(fresh.map((entry) => [entry.id, entry]));
  const known = new Set(shown.map(({ id }) => id));
  const oldest = Math.min(...shown.map(({ last_at }) => Date.parse(last_at)));
  return [
    ...shown.map((entry) => latest.get(entry.id) ?? { ...entry, hasLeft: true }),
    ...fresh.filter(({ id, last_at }) => !known.has(id) && Date.parse(last_at) <= oldest),
  ];
}

const isBeingRead = (list: HTMLElement | null) =>
  Boolean(
    list &&
      (list.scrollTop > 0 ||
        list.parentElement?.querySelector(":is(.rows, .catch-up):is(:hover, :focus-within)")),
  );

export function useEntries(place: Place, scroller: RefObject<HTMLElement | null>) {
  const [, redraw] = useState({});
  const query = queryOf(place);
  const identity = JSON.stringify(query);
  const pageAt = (cursor?: string | null) => get<Listing>("inbox", { ...query, limit: PAGE, cursor });
  const pages = () => Number(currentPlace().pages) || 1;
  const load = useLive(async () => {
    let listing = await pageAt();
    for (let read = 1; read < pages() && listing.next_cursor; read++)
      listing = joined(listing, await pageAt(listing.next_cursor));
    return listing;
  }, [identity]);
  const latest = useRef({ identity, listing: load.data });
  latest.current = { identity, listing: load.data };

  const shown = useMemo(() => ({ rows: [] as Listed[] }), [identity]);
  const fresh = load.data?.items ?? [];
  shown.rows = isBeingRead(scroller.current) ? inPlace(shown.rows, fresh) : fresh;
  const ids = (entries: Entry[]) => entries.map(({ id }) => id).join();

  return {
    load,
    rows: shown.rows,
    isBehind: ids(shown.rows) !== ids(fresh),
    /** The reader may have stopped reading. */
    recheck: () => redraw({}),
    catchUp() {
      shown.rows = [];
      scroller.current?.scrollTo(0, 0);
      redraw({});
    },
    /** What the reader has closed goes at once, if the view no longer has it. */
    dropIfLeft(id: string) {
      shown.rows = shown.rows.filter((row) => row.id !== id || !row.hasLeft);
      redraw({});
    },
    async more() {
      if (!load.data?.next_cursor) return;
      const page = await pageAt(load.data.next_cursor);
      if (latest.current.identity !== identity || !latest.current.listing) return;
      setQueryParameter("pages", String(pages() + 1));
      if (latest.current.listing === load.data) load.set(joined(load.data, page));
      else await load.reload();
    },
  };
}

export type Entries = ReturnType<typeof useEntries>;
