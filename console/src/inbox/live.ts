// Staying up to date. Only the summary is polled, and the rest is read again when its version has changed.

import { useEffect, useRef } from "preact/hooks";
import { get } from "../api/client";
import { hasStatus } from "../api/problem";
import type { Schemas } from "../api/types";
import { type Load, useLoad } from "../ui/loading";
import { store, useStore } from "../ui/store";

const POLL_MS = 3000;

export const summary = store<Schemas["InboxSummary"] | null>(null);

export async function readSummary() {
  summary.set(await get<Schemas["InboxSummary"]>("inbox/summary"));
}

/** One for each screen. It polls also when the very first read failed. */
export function useSummaryPoll() {
  const poll = useLoad(
    () =>
      readSummary().then(
        () => ({ problem: undefined }),
        (problem: unknown) => ({ problem }),
      ),
    [],
    () => POLL_MS,
  );
  return { problem: poll.data?.problem };
}

/** A load that follows the inbox, unless `pollMs` gives it a clock of its own. */
export function useLive<T>(
  read: () => Promise<T>,
  inputs: unknown[],
  pollMs?: (data: T) => number | false,
): Load<T> {
  const latest = useStore(summary);
  const last = useRef({ began: latest, isReading: false });
  const load = useLoad(
    () => {
      const mine = { began: summary.value, isReading: true };
      last.current = mine;
      return read().finally(() => {
        mine.isReading = false;
      });
    },
    inputs,
    pollMs,
  );
  useEffect(() => {
    // A read that is under way is left to end, or a busy inbox on a slow link would never show one.
    const { began, isReading } = last.current;
    if (isReading || began === latest || (load.data && pollMs?.(load.data))) return;
    const hasFailed = load.problem && !hasStatus(load.problem, 403, 404, 410, 422);
    if (hasFailed || began?.version !== latest?.version || began?.upgrading !== latest?.upgrading)
      load.reload();
  });
  return load;
}
