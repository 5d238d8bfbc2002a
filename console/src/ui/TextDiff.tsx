import { diffLines, diffWordsWithSpace } from "diff";
import { h } from "preact";
import { useMemo } from "preact/hooks";

// Comparing takes time with the square of the number of edits, so a rewrite is shown more coarsely.
const LIMIT = { maxEditLength: 1000 };

/** One text, with what was removed struck out and what was added underlined. */
export function TextDiff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(
    () =>
      diffWordsWithSpace(before, after, LIMIT) ??
      diffLines(before, after, LIMIT) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  return (
    <pre class="text-diff" tabIndex={0}>
      {parts.map(({ value, added, removed }) =>
        added || removed ? h(added ? "ins" : "del", null, value) : value,
      )}
    </pre>
  );
}
