// Small pieces of text.

import { type ComponentChildren, toChildArray } from "preact";
import { useRef } from "preact/hooks";
import { formatDate, formatRelative } from "../i18n/format";
import { Button } from "./Button";
import { t } from "./messages";
import { toast } from "./toasts";

export const CodeBlock = ({ text }: { text: string }) => <pre tabIndex={0}>{text}</pre>;

/** `what` completes the button's name: "Copy the key". */
export function Copyable({ text, what }: { text: string; what: string }) {
  const block = useRef<HTMLPreElement>(null);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast(t("copied")),
      () => block.current && getSelection()?.selectAllChildren(block.current),
    );
  return (
    <div class="copyable">
      <pre ref={block} tabIndex={0}>
        {text}
      </pre>
      <Button label={t("copy", { what })} icon="copy" square onClick={copy} />
    </div>
  );
}

function nearness(at: string) {
  const minutes = Math.round((Date.parse(at) - Date.now()) / 60_000);
  if (minutes === 0) return t("justNow");
  if (Math.abs(minutes) < 60) return formatRelative(minutes, "minute");
  if (Math.abs(minutes) < 24 * 60) return formatRelative(Math.round(minutes / 60), "hour");
  return formatDate(at);
}

export const When = ({ at }: { at?: string | null }) =>
  at ? (
    <time dateTime={at} title={formatDate(at, { dateStyle: "medium", timeStyle: "medium" })}>
      {nearness(at)}
    </time>
  ) : null;

/** Its children with a dot between them, leaving out the empty ones. */
export const Dotted = ({ children }: { children: ComponentChildren }) => (
  <>
    {toChildArray(children)
      .filter((part) => part !== "")
      .flatMap((part, at) => (at ? [" · ", part] : [part]))}
  </>
);
