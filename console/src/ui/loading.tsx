// Reading from the server, and what is shown meanwhile.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { hasStatus } from "../api/problem";
import { Problem } from "../problems/Problem";
import { Button } from "./Button";
import { t } from "./messages";

const reloaders = new Set<() => Promise<void>>();

/** Read everything that is showing again, in place. */
export async function refresh() {
  await Promise.all([...reloaders].map((reload) => reload()));
}

export interface Load<T> {
  /** Undefined until the first answer. It stays while it is read again, and if that fails. */
  data: T | undefined;
  problem: unknown;
  reload(): Promise<void>;
  /** Show what a write returned. Reads that began earlier are ignored. */
  set(data: T): void;
}

/** Loads afresh when `inputs` change. `pollMs` says, from the data, when to look again, or false for never. */
export function useLoad<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  pollMs?: (data: T) => number | false,
): Load<T> {
  const [, redraw] = useState({});
  const latestLoad = useRef(load);
  latestLoad.current = load;

  const state = useMemo(() => {
    let latest = 0;
    const self: Load<T> & { answers: number } = {
      data: undefined,
      problem: undefined,
      answers: 0,
      set(data) {
        latest++;
        Object.assign(self, { data, problem: undefined, answers: self.answers + 1 });
        redraw({});
      },
      async reload() {
        const mine = ++latest;
        try {
          const data = await latestLoad.current();
          if (mine === latest) self.set(data);
        } catch (problem) {
          if (mine !== latest) return;
          Object.assign(
            self,
            { problem, answers: self.answers + 1 },
            hasStatus(problem, 403, 404, 410) && { data: undefined },
          );
          redraw({});
        }
      },
    };
    return self;
  }, inputs);

  useLayoutEffect(() => {
    state.reload();
    reloaders.add(state.reload);
    return () => void reloaders.delete(state.reload);
  }, [state]);

  const pause = state.data !== undefined && pollMs?.(state.data);
  useEffect(() => {
    if (!pause) return;
    // A hidden tab asks nothing, since requests are billed.
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      state.reload();
    }, pause);
    return () => clearInterval(timer);
  }, [state, state.answers, pause]);

  return { ...state };
}

export const Spinner = () => <span class="spinner" />;
export const Loading = () => (
  <div class="loading" role="status">
    <Spinner />
    {t("loading")}
  </div>
);

export const Failed = ({ problem, retry }: { problem: unknown; retry(): unknown }) =>
  problem ? (
    <Problem problem={problem}>
      <Button label={t("tryAgain")} onClick={retry} />
    </Problem>
  ) : null;

/** A spinner, then the children. If a later read fails, they stay, under its problem. */
export function Loaded<T>({ from, children }: { from: Load<T>; children(data: T): ComponentChildren }) {
  return (
    <>
      <Failed problem={from.problem} retry={from.reload} />
      {from.data === undefined ? !from.problem && <Loading /> : children(from.data)}
    </>
  );
}
