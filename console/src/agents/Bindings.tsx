// The control of `bind`: columns or arguments, each with the sender's field that it stands for.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Labelling } from "../forms/fields";
import { Button } from "../ui/Button";
import { t } from "./messages";

const SENDER_FIELDS = ["contact.email", "contact.phone", "contact.id", "contact.name"] as const;

const PHONE = /phone|^tel|mobile|movil|^cel|whatsapp/;

/** Not an object, in which a half-typed name could swallow another row. */
export type Pairs = [name: string, senderField: string][];

interface Props {
  of: "column" | "argument";
  pairs: Pairs;
  set(pairs: Pairs): void;
  labelling: Labelling;
  /** The names that new rows start with. */
  likely?: string[];
}

export function Bindings({ of, pairs, set, labelling, likely = [] }: Props) {
  const group = useRef<HTMLDivElement>(null);
  const drawn = useRef(pairs.length);
  useLayoutEffect(() => {
    const stops = group.current?.querySelectorAll<HTMLElement>(
      pairs.length > drawn.current ? "input" : "button",
    );
    if (pairs.length !== drawn.current) stops?.[stops.length - 1]?.focus();
    drawn.current = pairs.length;
  }, [pairs.length]);

  const replace = (at: number, pair: Pairs[number]) =>
    set(pairs.map((each, index) => (index === at ? pair : each)));
  const unused = likely.find((name) => !pairs.some(([each]) => each === name)) ?? "";
  return (
    <div {...labelling} ref={group} class="bindings" role="group" tabIndex={-1}>
      {pairs.map(([name, field], at) => {
        const row = t(of, { number: at + 1 });
        return (
          <div class="binding" key={at}>
            <input
              aria-label={row}
              placeholder={row}
              autocomplete="off"
              value={name}
              onInput={(event) => replace(at, [event.currentTarget.value, field])}
            />
            <select
              aria-label={t("holds", { name: row })}
              value={field}
              onChange={(event) => replace(at, [name, event.currentTarget.value])}
            >
              {SENDER_FIELDS.map((each) => (
                <option key={each} value={each}>
                  {t(each)}
                </option>
              ))}
            </select>
            <Button
              label={t("removeNamed", { name: row })}
              icon="close"
              square
              onClick={() => set(pairs.filter((_, index) => index !== at))}
            />
          </div>
        );
      })}
      <Button
        label={t(of === "column" ? "addColumn" : "addArgument")}
        icon="plus"
        onClick={() => set([...pairs, [unused, PHONE.test(unused) ? "contact.phone" : "contact.email"]])}
      />
    </div>
  );
}
