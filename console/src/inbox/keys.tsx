// Working the inbox from the keyboard.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Dialog, openDialog } from "../ui/Dialog";
import { Facts } from "../ui/layout";
import { dismissProblem, report } from "../ui/toasts";
import { t } from "./messages";

const KEYS = {
  next: "j",
  previous: "k",
  reply: "r",
  note: "n",
  close: "e",
  undo: "z",
  assign: "a",
  search: "/",
  help: "?",
};
type Action = keyof typeof KEYS;
const ACTIONS = Object.keys(KEYS) as Action[];

export function useKeys(actions: Partial<Record<Action, (() => unknown) | false>>) {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    async function pressed(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest("input, textarea, select");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      const action = ACTIONS.find((each) => KEYS[each] === event.key);
      const work = action && latest.current[action];
      if (!work || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      // A key that is held down must not close one chat after another.
      if (event.repeat && action !== "next" && action !== "previous") return;
      dismissProblem();
      try {
        await work();
      } catch (problem) {
        report(problem);
      }
    }
    document.addEventListener("keydown", pressed);
    return () => document.removeEventListener("keydown", pressed);
  }, []);
}

/** For a text box. Escape gives the other keys back. */
export const boxKeys = (send: () => unknown) => (event: KeyboardEvent) => {
  if (event.isComposing) return;
  if (event.key === "Escape") (event.target as Element).closest<HTMLElement>("[tabindex='-1']")?.focus();
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat) send();
};

export const KeyList = () => (
  <div class="keys">
    <Facts
      pairs={[
        ...ACTIONS.map((action): [string, string] => [KEYS[action], t(`key_${action}`)]),
        [t("sendKeys"), t("key_send")],
        [t("escapeKey"), t("key_leave")],
      ]}
    />
  </div>
);

export function showKeys() {
  openDialog((close) => (
    <Dialog title={t("keys")} close={close}>
      <KeyList />
    </Dialog>
  ));
}
