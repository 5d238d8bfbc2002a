// How two states of a record differ, field by field.

import { same, type Values } from "../forms/fields";
import { TextDiff } from "../ui/TextDiff";
import { fieldText, type Names, namesIn } from "./fieldText";
import { LineDiff } from "./LineDiff";

export interface Comparison {
  moved: { field: string; before: unknown; after: unknown }[];
  names: Names;
}

/** Only the fields of `after` count, so `before` may be a whole record. */
export async function compare(before: Values, after: Values): Promise<Comparison> {
  const moved = Object.keys(after)
    .filter((field) => !same(before[field], after[field]))
    .map((field) => ({ field, before: before[field], after: after[field] }));
  return { moved, names: await namesIn(moved) };
}

export function Changes({ moved, names, labelOf }: Comparison & { labelOf(field: string): string }) {
  return (
    <div class="changes">
      {moved.map(({ field, ...values }) => {
        const before = fieldText(field, values.before, names);
        const after = fieldText(field, values.after, names);
        // In a single paragraph, only the words can show where the change is.
        const isParagraph = !`${before}${after}`.includes("\n") && Math.min(before.length, after.length) > 80;
        const Diff = isParagraph ? TextDiff : LineDiff;
        return (
          <div key={field} role="group" aria-label={labelOf(field)}>
            <p class="hint">{labelOf(field)}</p>
            <Diff before={before} after={after} />
          </div>
        );
      })}
    </div>
  );
}
