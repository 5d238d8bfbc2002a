// A text area with line numbers, which can point at a line.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Labelling } from "../forms/fields";
import "./workspace.css";

/** A new object moves the caret there again, also if the line is the same. */
export interface Mark {
  line: number;
}

interface Props {
  text: string;
  onInput(text: string): void;
  labelling: Labelling | { "aria-label": string; "aria-describedby": string };
  mark?: Mark;
  example?: string;
  readOnly?: boolean;
  takesFocus?: boolean;
}

export function Editor({ text, onInput, labelling, mark, example, readOnly, takesFocus }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const gutter = useRef<HTMLDivElement>(null);
  const lines = text.split("\n");
  const marked = mark && Math.min(mark.line, lines.length);
  const follow = () => gutter.current?.scrollTo(0, area.current?.scrollTop ?? 0);

  useLayoutEffect(() => {
    area.current?.setSelectionRange(0, 0);
    if (takesFocus) area.current?.focus();
  }, []);
  useLayoutEffect(() => {
    const node = area.current;
    if (!node || !marked) return;
    const start = lines.slice(0, marked - 1).reduce((sum, line) => sum + line.length + 1, 0);
    node.focus();
    node.setSelectionRange(start, start);
    node.scrollTo(0, (marked - 4) * Number.parseFloat(getComputedStyle(node).lineHeight));
    follow();
  }, [mark]);

  return (
    <div class="editor">
      {/* Chromium would otherwise stop on it, since it scrolls. */}
      <div class="gutter" ref={gutter} aria-hidden="true" tabIndex={-1}>
        {lines.map((_, at) => (
          <div key={at} class={at + 1 === marked ? "marked" : undefined}>
            {at + 1}
          </div>
        ))}
      </div>
      <textarea
        {...labelling}
        ref={area}
        value={text}
        placeholder={example}
        readOnly={readOnly}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        wrap="off"
        onInput={(event) => onInput(event.currentTarget.value)}
        onScroll={follow}
      />
    </div>
  );
}
