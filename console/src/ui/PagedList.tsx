// A list that is read a page at a time. Outside a dialog, its search and length are in the URL.

import { type ComponentChildren, Fragment } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, type Query } from "../api/client";
import type { PageOf } from "../api/types";
import { Enclosing } from "../forms/leaving";
import { queryParameter, setQueryParameter } from "../shell/router";
import { Button } from "./Button";
import { Empty } from "./layout";
import { Loaded, useLoad } from "./loading";
import { t } from "./messages";

const PAGE = 25;
const LARGEST_PAGE = 200;

interface Props<Item> {
  path: string;
  query?: Query;
  /** One `li`, such as a Row. */
  children(item: Item): ComponentChildren;
  /** Shown when there is nothing. */
  none?: ComponentChildren;
  /** The label of a search box, which sends `q`. */
  search?: string;
  look?: "rows" | "cards";
  /** Tells apart, in the URL, two lists on one page. */
  name?: string;
  pollMs?: number;
  /** What tells items apart, if they have no `id` and their names can repeat. */
  idOf?(item: Item): string;
}

/** Adds to `from` until it has this many. A filtered page can be short or empty and still not be the last. */
async function read<Item>(
  path: string,
  query: Query,
  wanted: number,
  from?: PageOf<Item>,
): Promise<PageOf<Item>> {
  const items = [...(from?.items ?? [])];
  let cursor = from?.next_cursor;
  do {
    const page = await get<PageOf<Item>>(path, {
      ...query,
      limit: Math.min(wanted - items.length, LARGEST_PAGE),
      cursor,
    });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor && items.length < wanted);
  return { items, next_cursor: cursor };
}

export function PagedList<Item>({
  path,
  query,
  children,
  none,
  search,
  look = "rows",
  name,
  pollMs,
  idOf,
}: Props<Item>) {
  const inUrl = !useContext(Enclosing);
  const named = (parameter: string) => (name ? `${name}.${parameter}` : parameter);
  const recall = (parameter: string) => (inUrl && queryParameter(named(parameter))) || "";
  const remember = (parameter: string, value: string) => inUrl && setQueryParameter(named(parameter), value);

  const [typed, setTyped] = useState(() => recall("q"));
  const [q, setQ] = useState(typed.trim());
  const shown = useRef(Math.max(PAGE, Number.parseInt(recall("shown"), 10) || 0));
  const identity = JSON.stringify([path, query, q]);
  const showing = useRef(identity);
  showing.current = identity;
  const list = useLoad(
    () => read<Item>(path, { ...query, q }, shown.current),
    [identity],
    () => pollMs ?? false,
  );

  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.trim()), 200);
    return () => clearTimeout(timer);
  }, [typed]);

  function type(text: string) {
    setTyped(text);
    shown.current = PAGE;
    remember("q", text);
    remember("shown", "");
  }

  async function showMore() {
    const longer = await read(path, { ...query, q }, shown.current + PAGE, list.data);
    if (showing.current !== identity || !node.current?.isConnected) return;
    shown.current += PAGE;
    remember("shown", String(shown.current));
    list.set(longer);
  }

  // Only the first rows go back to where the person was. Later ones must not move the page.
  const node = useRef<HTMLDivElement>(null);
  const placed = useRef(!inUrl);
  useLayoutEffect(() => {
    if (placed.current || !list.data) return;
    placed.current = true;
    if (history.state?.scrolled) node.current?.closest("main")?.scrollTo(0, history.state.scrolled);
  }, [list.data]);

  const keyOf = (item: Item, at: number) =>
    idOf?.(item) ?? (item as { id?: string }).id ?? (item as { name?: string }).name ?? at;
  return (
    <div class="paged" ref={node}>
      {search && (
        <input
          class="search"
          type="search"
          placeholder={search}
          aria-label={search}
          value={typed}
          onInput={(event) => type(event.currentTarget.value)}
        />
      )}
      <Loaded from={list}>
        {({ items, next_cursor }) => (
          <>
            <ul class={look}>
              {items.map((item, at) => (
                <Fragment key={keyOf(item, at)}>{children(item)}</Fragment>
              ))}
            </ul>
            <div class="foot">
              {next_cursor && <Button label={t("showMore")} onClick={showMore} />}
              {!items.length &&
                (q ? (
                  <Empty icon="inbox" title={t("noMatches")} text={t("nothingMatches", { search: q })} />
                ) : (
                  none
                ))}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
