// The address after the hash: #/SECTION/ID?QUERY.

import { mayLeave } from "../forms/leaving";
import { closeDialogs } from "../ui/Dialog";
import { refresh } from "../ui/loading";
import { store } from "../ui/store";
import { dismissProblem } from "../ui/toasts";

function parse(visit: number) {
  // Only plain segments, since an id becomes part of a request's path.
  const [, section = "agents", id] = location.hash.match(/^#\/([\w-]+)(?:\/([\w-]+))?/) ?? [];
  return { section, id, visit };
}

/** `visit` counts the changes of page, so that each starts afresh. */
export const route = store(parse(0));

export function go(path: string) {
  if (location.hash === `#/${path}`) refresh();
  else location.hash = `#/${path}`;
}

/** Give the page that is showing another address, without drawing it anew. */
export const rename = (path: string) => history.replaceState(history.state, "", `#/${path}`);

const query = () => new URLSearchParams(location.hash.split("?")[1]);
export const queryParameter = (name: string) => query().get(name);

/** It adds no step to the history, and draws nothing. An empty value removes it. */
export function setQueryParameter(name: string, value: string) {
  const parameters = query();
  if (value) parameters.set(name, value);
  else parameters.delete(name);
  rename(
    [location.hash.slice(2).split("?")[0] || route.value.section, parameters.toString()]
      .filter(Boolean)
      .join("?"),
  );
}

/** Move the key of a `#key=KEY` link out of the address bar and the tab's history. */
export function takeKeyFromLink() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given !== null) history.replaceState(null, "", "#/agents");
  route.set(parse(route.value.visit + 1));
  return given;
}

export function startRouter(onKey: (key: string) => void) {
  addEventListener("hashchange", ({ oldURL }) => {
    if (!mayLeave()) return history.pushState(null, "", oldURL);
    closeDialogs();
    dismissProblem();
    const key = takeKeyFromLink();
    if (key !== null) onKey(key);
  });
  // The browser restores only the window's scrolling, and here it is `main` that scrolls.
  addEventListener(
    "click",
    () => history.replaceState({ scrolled: document.querySelector("main")?.scrollTop }, ""),
    { capture: true },
  );
}
