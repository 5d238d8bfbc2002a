// The question before text is lost that cannot be kept as a draft.

import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { t } from "./messages";

/** The dialog that a component is in, if any. */
export const Enclosing = createContext<{ dismiss(): void } | null>(null);

const guards = new Set<{ dialog: object | null }>();

/** While `atRisk`, closing the dialog, leaving the page and reloading all ask first. */
export function useLeaveGuard(atRisk: boolean) {
  const dialog = useContext(Enclosing);
  useLayoutEffect(() => {
    if (!atRisk) return;
    const guard = { dialog };
    guards.add(guard);
    return () => void guards.delete(guard);
  }, [atRisk, dialog]);
}

/** The page, or only this dialog. */
export const mayLeave = (dialog?: object) =>
  ![...guards].some((guard) => !dialog || guard.dialog === dialog) || confirm(t("leaveQuestion"));

addEventListener("beforeunload", (event) => guards.size && event.preventDefault());
