// Short news at the top of the page.

import { Cancelled } from "../api/problem";
import { Problem } from "../problems/Problem";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { t } from "./messages";
import { store, useStore } from "./store";

const news = store<{ text?: string; problem?: unknown }>({});

export function toast(text: string) {
  const shown = { text };
  news.set(shown);
  setTimeout(() => news.value === shown && news.set({}), 3500);
}

/** An open dialog makes the rest of the page inert, so the last of these, the topmost, takes the problem. */
export const problemTakers: ((problem: unknown) => void)[] = [];

export function report(problem: unknown) {
  if (problem instanceof Cancelled) return;
  const take = problemTakers.at(-1);
  if (take) take(problem);
  else news.set({ problem });
}

export function dismissProblem() {
  if (news.value.problem) news.set({});
}

export function Toasts() {
  const { text, problem } = useStore(news);
  return (
    <div id="toasts" role="status">
      {text && (
        <div class="toast">
          <Icon name="check" />
          {text}
        </div>
      )}
      <Problem problem={problem}>
        <Button label={t("dismiss")} onClick={dismissProblem} />
      </Problem>
    </div>
  );
}
