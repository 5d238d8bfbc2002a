// What the list shows: a view, whose chats, of which plan, and with which words.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../i18n/format";
import { useStore } from "../ui/store";
import { linkTo, type Place, VIEWS } from "./address";
import { type Directory, including } from "./directory";
import { summary } from "./live";
import { t } from "./messages";

const TYPING_MS = 350;
const SEARCH_CHARS = 200;

interface Props {
  place: Place;
  directory: Directory;
  narrow(changes: Partial<Place>): void;
}

function Search({ place, narrow }: Omit<Props, "directory">) {
  const [typed, setTyped] = useState(place.q);
  const timer = useRef<number | undefined>(undefined);
  useLayoutEffect(() => setTyped(place.q), [place.q]);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);

  function type(q: string) {
    setTyped(q);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => narrow({ q }), TYPING_MS);
  }

  return (
    <input
      type="search"
      maxLength={SEARCH_CHARS}
      aria-label={t("search")}
      placeholder={t("searchHint")}
      value={typed}
      onInput={(event) => type(event.currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter" || key === "Escape") currentTarget.closest("section")?.focus();
      }}
    />
  );
}

export function Filters({ place, directory: { team, plans = [] }, narrow }: Props) {
  const known = useStore(summary)?.counts;
  const counts = known && { ...known, all: known.open + known.closed };
  const users = including(team, place.assignee);
  return (
    <>
      <nav class="views" aria-label={t("views")}>
        {VIEWS.map((view) => (
          <a
            key={view}
            href={linkTo({ view, pages: "", chat: "" })}
            aria-current={view === place.view ? "page" : undefined}
          >
            {t(`view_${view}`)} {counts && <span class="count">{formatNumber(counts[view])}</span>}
          </a>
        ))}
      </nav>
      <Search place={place} narrow={narrow} />
      <div class="filters">
        {place.view !== "mine" && (
          <select
            aria-label={t("byAssignee")}
            value={place.unassigned ? "nobody" : place.assignee && `user:${place.assignee}`}
            onChange={({ currentTarget: { value } }) =>
              narrow({
                unassigned: value === "nobody" ? "true" : "",
                assignee: value.match(/^user:(.*)/s)?.[1] ?? "",
              })
            }
          >
            <option value="">{t("anyone")}</option>
            <option value="nobody">{t("unassigned")}</option>
            {users.map((user) => (
              <option key={user} value={`user:${user}`}>
                {user}
              </option>
            ))}
          </select>
        )}
        <select
          aria-label={t("byPlan")}
          value={place.plan}
          onChange={(event) => narrow({ plan: event.currentTarget.value })}
        >
          <option value="">{t("anyPlan")}</option>
          {plans.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </div>
    </>
  );
}
