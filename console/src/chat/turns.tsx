// A turn without a whole answer: one that is still going, and one that failed or was stopped.

import type { ComponentChildren } from "preact";
import type { Schemas } from "../api/types";
import { formatList } from "../i18n/format";
import { FaultText } from "../problems/Problem";
import { Button } from "../ui/Button";
import { confirmThen } from "../ui/Dialog";
import { Notice } from "../ui/layout";
import { Spinner } from "../ui/loading";
import { Markdown } from "../ui/Markdown";
import { Attachment } from "./Attachment";
import { t } from "./messages";
import { Proposals } from "./ProposalCard";
import { RunDetails, ToolCalls } from "./RunDetails";
import type { Chat } from "./useThread";
import type { LiveTurn } from "./useTurn";

type Outcome = Schemas["Outcome"];

export function LiveAnswer({ turn: { handedTo, calls, text, phase } }: { turn: LiveTurn }) {
  const waiting = calls.findLast(({ output }) => output == null);
  return (
    <article class="message assistant">
      {handedTo && <p class="hint">{t("handedTo", { name: handedTo })}</p>}
      <ToolCalls calls={calls} isRunning />
      {text && <Markdown text={text} />}
      {phase !== "ended" && (
        <p class="phase" role="status">
          <Spinner />
          {waiting ? t("runningTool", { tool: waiting.tool }) : t(phase)}
        </p>
      )}
    </article>
  );
}

/** Why it ended, and what it had done by then. */
export function Ending({ outcome, retry }: { outcome: Outcome; retry?(): unknown }) {
  const { status, error, tool_calls: calls, output } = outcome;
  const made = { count: calls.length, tools: formatList([...new Set(calls.map(({ tool }) => tool))]) };

  async function again() {
    const question = { title: t("retryQuestion"), text: `${t("callsMade", made)} ${t("retryWarning")}` };
    if (!calls.length || (await confirmThen({ ...question, verb: t("retryAnyway") }))) retry?.();
  }

  return (
    <Notice tone={status === "cancelled" ? "warn" : "bad"}>
      <p>
        {status === "cancelled" ? (
          t("stopped")
        ) : error ? (
          <FaultText fault={{ code: error.code, detail: error.message }} />
        ) : (
          t("failed")
        )}
        {output && ` ${t("incomplete")}`}
      </p>
      {calls.length > 0 && (
        <p>
          <strong>{t("callsMade", made)}</strong>
        </p>
      )}
      {retry && <Button label={t("retry")} onClick={again} />}
    </Notice>
  );
}

interface Props {
  chat: Chat;
  run: string;
  outcome: Outcome;
  children: ComponentChildren;
}

/** It stands where the answer would have. */
export const Unfinished = ({ chat, run, outcome, children }: Props) => (
  <article class="message assistant">
    <ToolCalls calls={outcome.tool_calls} />
    {outcome.output && <Markdown text={outcome.output} />}
    {outcome.files.map((id) => (
      <Attachment key={id} id={id} />
    ))}
    <Proposals chat={chat} run={run} proposals={outcome.proposals} />
    {children}
    {!chat.via && (
      <div class="meta">
        <RunDetails run={run} withoutOutcome />
      </div>
    )}
  </article>
);
