// Two texts compared by line, with the long stretches that did not change folded away.

import { diffArrays } from "diff";
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { t } from "./messages";
import "./workspace.css";

const CONTEXT = 3;
// Comparing takes time with the square of the number of edits, so a rewrite is shown as all old, then all new.
const LIMIT = { maxEditLength: 1000 };

const linesOf = (text: string) => (text ? text.split("\n") : []);

export function LineDiff({ before, after }: { before: string; after: string }) {
  const [whole, setWhole] = useState(false);
  const parts = useMemo(
    () =>
      diffArrays(linesOf(before), linesOf(after), LIMIT) ?? [
        { value: linesOf(before), removed: true, added: false },
        { value: linesOf(after), removed: false, added: true },
      ],
    [before, after],
  );
  const folds = ({ value, added, removed }: (typeof parts)[number]) =>
    !added && !removed && value.length > 2 * CONTEXT + 1;
  const draw = (tag: string, lines: string[]) => lines.map((line) => h(tag, null, line));
  return (
    <>
      <pre class="line-diff" tabIndex={0}>
        {parts.map((part) =>
          folds(part) && !whole
            ? [
                draw("span", part.value.slice(0, CONTEXT)),
                draw("em", [t("unchangedLines", { count: part.value.length - 2 * CONTEXT })]),
                draw("span", part.value.slice(-CONTEXT)),
              ]
            : draw(part.added ? "ins" : part.removed ? "del" : "span", part.value),
        )}
      </pre>
      {parts.some(folds) && (
        <Button label={t("everyLine")} look="plain" pressed={whole} onClick={() => setWhole(!whole)} />
      )}
    </>
  );
}
