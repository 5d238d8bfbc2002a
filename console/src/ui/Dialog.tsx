// Modal dialogs. The browser traps the focus, and gives it back to the opener.

import { type ComponentChildren, Fragment } from "preact";
import { useContext, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Enclosing, mayLeave } from "../forms/leaving";
import { Problem } from "../problems/Problem";
import { Button } from "./Button";
import { t } from "./messages";
import { store, useStore } from "./store";
import { problemTakers } from "./toasts";

export type Close<Result = void> = (result?: Result) => void;

interface Props {
  title: string;
  close(): void;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, close, wide, children }: Props) {
  const id = useId();
  const node = useRef<HTMLDialogElement>(null);
  const [problem, setProblem] = useState<unknown>();
  const latestClose = useRef(close);
  latestClose.current = close;
  const self = useMemo(
    () => ({
      dismiss() {
        if (mayLeave(self)) latestClose.current();
        else if (!node.current?.open) node.current?.showModal();
      },
    }),
    [],
  );

  useLayoutEffect(() => {
    const dialog = node.current;
    const opener = document.activeElement as HTMLElement | null;
    const take = (thrown: unknown) => {
      setProblem(thrown);
      dialog?.querySelector(".body")?.scrollTo(0, 0);
    };
    // A second Escape cannot be prevented, and closes the dialog without a `cancel` that counts.
    const closed = () => dialog?.open || self.dismiss();
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input:not([hidden], [type=radio]), textarea, select")?.focus();
    dialog?.addEventListener("close", closed);
    problemTakers.push(take);
    return () => {
      problemTakers.splice(problemTakers.indexOf(take), 1);
      dialog?.removeEventListener("close", closed);
      dialog?.close();
      if (!opener?.isConnected) document.querySelector("main")?.focus();
    };
  }, []);

  function cancel(event: Event) {
    if (event.target !== node.current || !event.cancelable) return; // A file input's `cancel` bubbles.
    event.preventDefault();
    self.dismiss();
  }

  return (
    <dialog ref={node} class={wide ? "wide" : undefined} aria-labelledby={id} onCancel={cancel}>
      <header>
        <h2 class="grow" id={id}>
          {title}
        </h2>
        <Button label={t("close")} icon="close" square onClick={self.dismiss} />
      </header>
      <div class="body stack">
        <Problem problem={problem} />
        <Enclosing.Provider value={self}>{children}</Enclosing.Provider>
      </div>
    </dialog>
  );
}

/** Closes the dialog that it is in. Outside one, it is not shown. */
export function CancelButton() {
  const dialog = useContext(Enclosing);
  return dialog && <Button label={t("cancel")} onClick={dialog.dismiss} />;
}

const opened = store<{ key: number; draw(): ComponentChildren; close(): void }[]>([]);
let count = 0;

/** Resolves to what `close` is given: undefined after Escape, Cancel or a change of page. */
export function openDialog<Result = void>(draw: (close: Close<Result>) => ComponentChildren) {
  return new Promise<Result | undefined>((resolve) => {
    const key = ++count;
    const close: Close<Result> = (result) => {
      opened.set(opened.value.filter((each) => each.key !== key));
      resolve(result);
    };
    opened.set([...opened.value, { key, draw: () => draw(close), close }]);
  });
}

export function closeDialogs() {
  for (const each of opened.value) each.close();
}

export const Dialogs = () => (
  <>
    {useStore(opened).map(({ key, draw }) => (
      <Fragment key={key}>{draw()}</Fragment>
    ))}
  </>
);

interface Question {
  title: string;
  text: ComponentChildren;
  verb: string;
  look?: "danger" | "primary";
  /** A refusal shows in the dialog, which stays open. */
  work?(): unknown;
}

/** Resolves to whether the person agreed and the work was done. */
export async function confirmThen({ title, text, verb, look = "danger", work }: Question) {
  const done = await openDialog<true>((close) => (
    <Dialog title={title} close={close}>
      {typeof text === "string" ? <p>{text}</p> : text}
      <footer>
        <CancelButton />
        <Button
          label={verb}
          look={look}
          onClick={async () => {
            await work?.();
            close(true);
          }}
        />
      </footer>
    </Dialog>
  ));
  return done ?? false;
}
