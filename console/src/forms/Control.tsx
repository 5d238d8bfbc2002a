// One control for each kind of field.

import { FilePicker } from "../files/FilePicker";
import type { Field, Labelling, Option } from "./fields";
import { t } from "./messages";

interface Props {
  field: Field;
  options: Option[];
  input: unknown;
  set(input: unknown): void;
  labelling: Labelling;
}

/** A stored value that is no longer offered stays visible, and is not silently replaced. */
const including = (options: Option[], values: string[]) => [
  ...options,
  ...values
    .filter((value) => value && !options.some(([each]) => each === value))
    .map((value): Option => [value, value]),
];

export function Control({ field, options, input, set, labelling }: Props) {
  const text = String(input);
  const list = input as string[];
  const typed = {
    ...labelling,
    value: text,
    placeholder: field.example,
    onInput: (event: { currentTarget: { value: string } }) => set(event.currentTarget.value),
  };
  switch (field.kind) {
    case "custom":
      return <>{field.render?.(input, set, labelling)}</>;
    case "flag":
      return (
        <input
          {...labelling}
          type="checkbox"
          checked={Boolean(input)}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      );
    case "choice":
      return (
        <select {...labelling} value={text} onChange={(event) => set(event.currentTarget.value)}>
          {field.blank && <option value="">{field.blank}</option>}
          {including(options, [text]).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      );
    case "several":
      return (
        <div {...labelling} class="several" role="group" tabIndex={-1}>
          {including(options, list).map(([value, label]) => (
            <label class="check" key={value}>
              <input
                type="checkbox"
                checked={list.includes(value)}
                onChange={(event) =>
                  set(event.currentTarget.checked ? [...list, value] : list.filter((each) => each !== value))
                }
              />
              {label}
            </label>
          ))}
          {!options.length && <span class="muted">{t("noneYet")}</span>}
        </div>
      );
    case "file":
      return (
        <FilePicker labelling={labelling} ids={text ? [text] : []} onChange={(ids) => set(ids[0] ?? "")} />
      );
    case "files":
      return <FilePicker labelling={labelling} ids={list} onChange={set} multiple />;
    case "text":
    case "lines":
      return <textarea {...typed} rows={field.rows ?? 3} />;
    case "code":
    case "json":
      return (
        <textarea {...typed} rows={field.rows ?? 3} class="mono" spellcheck={false} autocomplete="off" />
      );
    case "password":
      return <input {...typed} type="password" autocomplete="off" />;
    default:
      return (
        <input {...typed} autocomplete="off" inputMode={field.kind === "number" ? "decimal" : undefined} />
      );
  }
}
