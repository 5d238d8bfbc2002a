// An app's code in a form, with the line that the server refused.

import { ApiProblem } from "../api/problem";
import type { Field, Labelling } from "../forms/fields";
import { store, useStore } from "../ui/store";
import { Editor, type Mark } from "./Editor";
import { t } from "./messages";

const EXAMPLE =
  'def shipping(grams: int) -> float:\n    """The price of a parcel, in USD."""\n    return 4 + grams / 500';

const refused = store<Mark | undefined>(undefined);

/** For the `catch` of a form's save. */
export function markRefusedLine(problem: unknown): never {
  const line = problem instanceof ApiProblem && problem.body.line;
  refused.set(typeof line === "number" ? { line } : undefined);
  throw problem;
}

function CodeControl(props: { text: string; onInput(text: string): void; labelling: Labelling }) {
  const mark = useStore(refused);
  return <Editor {...props} example={EXAMPLE} mark={props.labelling["aria-invalid"] && mark} />;
}

export const codeField = (): Field => ({
  name: "code",
  label: t("field_code"),
  kind: "custom",
  hint: t("codeHint"),
  render: (value, set, labelling) => (
    <CodeControl text={String(value ?? "")} onInput={set} labelling={labelling} />
  ),
});
