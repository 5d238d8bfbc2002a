// Telling the person what went wrong, in the console's own words.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { ApiProblem, type Fault } from "../api/problem";
import { formatList } from "../i18n/format";
import type { Values } from "../i18n/translate";
import { Icon } from "../ui/Icon";
import { t } from "./messages";

/** Only the server knows which cell, line or setting it was, so its English follows the console's words. */
const NEED_DETAIL = new Set([
  ...["invalid", "not_a_choice", "not_a_schema", "bad_code", "not_yaml", "cannot_start", "run_failed"],
  ...["unreadable_file", "ambiguous_table", "unknown_sheet"],
  ...["provider_error", "provider_key_refused", "provider_unsupported"],
]);

const nameOf = (each: unknown) => String((each as { name?: string } | null)?.name ?? each);

/** Undefined for a code that the catalog lacks, or that came without the facts that its message needs. */
function ownWords({ code, params, needed_by }: Fault): string | undefined {
  if (!code || !t.has(code)) return undefined;
  const values = Object.entries({ ...params, ...(needed_by && { needed_by }) }).map(([name, value]) => [
    name,
    Array.isArray(value) ? formatList(value.map(nameOf)) : value,
  ]);
  try {
    return t(code, Object.fromEntries(values) as Values);
  } catch {
    return undefined;
  }
}

/** Also for a run's or a step's error: pass its code, with its message as `detail`. */
export function FaultText({ fault }: { fault: Fault }) {
  const own = ownWords(fault);
  return (
    <>
      {own}
      {fault.detail && (!own || NEED_DETAIL.has(fault.code ?? "")) && (
        <span lang="en">
          {own && " "}
          {fault.detail} {fault.remedy}
        </span>
      )}
    </>
  );
}

interface Props {
  /** Whatever was thrown. With nothing, nothing is shown. */
  problem: unknown;
  /** Only these of its faults. */
  faults?: Fault[];
  /** Buttons that put it right. */
  children?: ComponentChildren;
}

export function Problem({ problem, faults, children }: Props) {
  const known = problem instanceof ApiProblem ? problem : null;
  useEffect(() => {
    if (problem && !known) reportError(problem);
  }, [problem]);
  if (!problem) return null;
  const subject = known?.body.subject;
  return (
    <div class="notice bad problem" role="alert">
      <Icon name="alert" />
      <div class="grow">
        {typeof subject === "string" && <strong>{subject}</strong>}
        {(faults ?? known?.faults ?? [{ code: "console_failed" }]).map((fault) => (
          <p key={fault.field}>
            {!subject && known?.status === 422 && fault.field && fault.field !== "body" && (
              <>
                <code>{fault.field}</code>{" "}
              </>
            )}
            <FaultText fault={fault} />
          </p>
        ))}
        {children && <div class="actions">{children}</div>}
      </div>
    </div>
  );
}
