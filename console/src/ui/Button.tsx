import { useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";
import { dismissProblem, report } from "./toasts";

export interface ButtonProps {
  label: string;
  onClick(): unknown;
  /** The accessible name, where the label alone would not say which row it acts on. */
  name?: string;
  look?: "primary" | "danger" | "plain" | "skip";
  icon?: IconName;
  /** Shows only the icon. */
  square?: boolean;
  unavailable?: boolean;
  busy?: boolean;
  pressed?: boolean;
  expanded?: boolean;
}

/** It ignores clicks while its work is under way, and reports what the work throws. */
export function Button({
  label,
  onClick,
  name,
  look,
  icon,
  square,
  unavailable,
  busy,
  pressed,
  expanded,
}: ButtonProps) {
  const [working, setWorking] = useState(false);
  const locked = useRef(false); // State would lag behind a second click in the same frame.
  const waited = useRef(false);

  async function click(event: MouseEvent) {
    // Not `disabled`, which would drop the keyboard's focus.
    if (unavailable || busy || locked.current) return;
    // On a fast link, the first half of a double click is done before the second arrives.
    if (event.detail > 1 && waited.current) return;
    locked.current = true;
    dismissProblem(); // An earlier refusal must not read as the outcome of this click.
    try {
      const work = onClick();
      waited.current = work instanceof Promise;
      setWorking(waited.current);
      await work;
    } catch (problem) {
      report(problem);
    } finally {
      locked.current = false;
      setWorking(false);
    }
  }

  return (
    <button
      type="button"
      class={["button", look, square && "plain square"].filter(Boolean).join(" ")}
      onClick={click}
      title={square ? label : undefined}
      aria-label={name ?? label}
      aria-disabled={unavailable || undefined}
      aria-busy={working || busy || undefined}
      aria-pressed={pressed}
      aria-expanded={expanded}
    >
      {icon && <Icon name={icon} />}
      {!square && label}
    </button>
  );
}
