// An unsaved edit on trial. It stands between an edit and its saving, so what is saved is what was tried.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Agent } from "../agents/toolTypes";
import { all, call, post } from "../api/client";
import { parseExactly } from "../api/exactJson";
import { ApiProblem, Cancelled, hasStatus } from "../api/problem";
import type { Values } from "../forms/fields";
import { formatList } from "../i18n/format";
import { Button } from "../ui/Button";
import { type Close, Dialog, openDialog } from "../ui/Dialog";
import { Disclosure, Notice } from "../ui/layout";
import { Loaded, refresh, useLoad } from "../ui/loading";
import { Changes, compare } from "../workspace/Changes";
import { fieldLabel } from "../workspace/fieldText";
import { t } from "./messages";
import { headlineOf, type Trial } from "./outcomes";
import { estimate, Setup, type Subject } from "./Setup";
import { TrialResult } from "./TrialResult";
import { useTrial } from "./useTrial";

const REPLAYS_AT_FIRST = 5;

/** A record's latest edit that was tried in this tab. It outlives a reload, so no trial is paid for twice. */
interface Tried {
  digest: string;
  /** By agent. */
  trials: Record<string, string>;
  /** The person chose Save, so the next edit is a new one, and not this one changed. */
  isSettled?: true;
}
const slotOf = (path: string) => `toolroll.tried.${path}`;

interface Props {
  path: string;
  record: Values;
  changed: Values;
  subjects: Subject[];
  /** Of the edit, and of every revision that it rests on. */
  digest: string;
  /** Save was chosen a moment ago, and the record turned out to have changed. */
  wasRefused: boolean;
  close: Close<true>;
}

function AgentsTrial({ id, agent, onPassed }: { id: string; agent: Agent; onPassed(is: boolean): void }) {
  const load = useTrial(id);
  const trial = load.data;
  const isOvertaken = trial && trial.revision !== agent.revision;
  const passed = Boolean(trial && !isOvertaken && headlineOf(trial).tone === "good");
  useLayoutEffect(() => onPassed(passed), [passed]);
  if (hasStatus(load.problem, 404)) return <p>{t("trialGoneHint")}</p>;
  return (
    <>
      {isOvertaken && <Notice tone="warn">{t("overtaken")}</Notice>}
      <Loaded from={load}>{(found) => <TrialResult trial={found} load={load} />}</Loaded>
    </>
  );
}

function WhatChanged({ record, changed }: Pick<Props, "record" | "changed">) {
  const comparison = useLoad(() => compare(record, changed), []);
  return <Loaded from={comparison}>{(found) => <Changes {...found} labelOf={fieldLabel} />}</Loaded>;
}

function TryEdit({ path, record, changed, subjects, digest, wasRefused, close }: Props) {
  const [tried, setTried] = useState<Tried | null>(() =>
    parseExactly(sessionStorage[slotOf(path)] ?? "null"),
  );
  const [again, setAgain] = useState(false);
  const [passed, setPassed] = useState<Record<string, boolean>>({});
  const trials = tried?.digest === digest && !again ? tried.trials : undefined;
  const top = useRef<HTMLDivElement>(null);
  // The button that was pressed has gone with its step.
  useLayoutEffect(() => top.current?.focus(), [Boolean(trials)]);

  async function start(requests: Values[]) {
    // A trial that is replaced would go on spending, unseen. One that has ended stays as it is.
    for (const id of Object.values(tried?.trials ?? {}))
      await call("POST", `trials/${id}/cancel`).catch(
        (error) => hasStatus(error, 404) || Promise.reject(error),
      );
    let started: Tried = { digest, trials: {} };
    for (const request of requests) {
      const { id } = await post<Trial>("trials", request);
      started = { digest, trials: { ...started.trials, [String(request.agent)]: id } };
      sessionStorage[slotOf(path)] = JSON.stringify(started);
      setTried(started);
      setAgain(false);
    }
  }

  function save() {
    sessionStorage[slotOf(path)] = JSON.stringify({ ...tried, isSettled: true });
    close(true);
  }

  const isOutdated = tried && tried.digest !== digest && (wasRefused || !tried.isSettled);
  const back = <Button label={t("backToEdit")} icon="back" onClick={() => close()} />;
  const isAllPassed = subjects.every(({ agent }) => passed[trials?.[agent.id] ?? ""]);
  return (
    <>
      <div ref={top} tabIndex={-1} class="trial-edit">
        <Disclosure label={t("theEdit", { fields: formatList(Object.keys(changed).map(fieldLabel)) })}>
          <WhatChanged record={record} changed={changed} />
        </Disclosure>
      </div>
      {path.startsWith("apps/") && <Notice tone="warn">{t("codeNotRun")}</Notice>}
      {isOutdated && <Notice tone="warn">{t(wasRefused ? "notSaved" : "changedSinceTried")}</Notice>}
      {trials ? (
        <>
          {subjects.map(({ agent }) => {
            const id = trials[agent.id];
            const onPassed = (is: boolean) => setPassed((others) => ({ ...others, [id ?? ""]: is }));
            return (
              <div class="stack" key={id ?? agent.id}>
                {path.startsWith("apps/") && <h3>{agent.name}</h3>}
                {id ? <AgentsTrial id={id} agent={agent} onPassed={onPassed} /> : <p>{t("agentNotTried")}</p>}
              </div>
            );
          })}
          <footer class="sticky-footer">
            {back}
            <Button label={t("tryAgain")} onClick={() => setAgain(true)} />
            <Button label={t("save")} look={isAllPassed ? "primary" : undefined} onClick={save} />
          </footer>
        </>
      ) : (
        <Setup subjects={subjects} replay={REPLAYS_AT_FIRST} start={start}>
          {back}
        </Setup>
      )}
    </>
  );
}

async function subjectsOf(path: string, record: Values, changed: Values): Promise<Subject[]> {
  const edited = Object.fromEntries(Object.entries({ ...record, ...changed }).filter(([, v]) => v !== null));
  if (path.startsWith("agents/"))
    return [
      { agent: { tools: [], ...edited } as unknown as Agent, request: { changes: changed, compare: true } },
    ];
  const { id, name, code, permissions } = edited;
  const request = { apps: { [String(id)]: { name, code, permissions } }, compare: true };
  return (await all<Agent>("agents"))
    .filter(({ via, tools }) => !via && tools.some((tool) => "app" in tool && tool.app === id))
    .map((agent) => ({ agent, request }));
}

/** So that a form can show each fault beside its field, as it does when a save is refused. */
function asTheRecordsOwn(problem: unknown): never {
  if (!(problem instanceof ApiProblem)) throw problem;
  const own = problem.faults.map((fault) => ({ ...fault, field: fault.field?.replace(/^apps\.\w+\./, "") }));
  throw new ApiProblem({ ...problem.body, errors: own }, problem.status);
}

async function digestOf(value: unknown) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(value)));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/** Resolves if the person chooses Save, and throws Cancelled if they go back. */
export async function tryEdit(
  path: string,
  latest: { revision: number },
  changed: Values,
  wasRefused: boolean,
) {
  const record: Values = { ...latest };
  const isEdit = Object.keys(changed).length > 0;
  const subjects = isEdit ? await subjectsOf(path, record, changed) : [];
  if (subjects[0]) await estimate(subjects[0], { checks: [] }).catch(asTheRecordsOwn);
  const revisions = subjects.map(({ agent }) => [agent.id, agent.revision]);
  const digest = await digestOf([latest.revision, revisions, changed]);
  const saves = await openDialog<true>((close) => (
    <Dialog title={t("tryBeforeSaving")} close={close} wide>
      {subjects.length ? (
        <TryEdit {...{ path, record, changed, subjects, digest, wasRefused, close }} />
      ) : (
        <>
          <p>{t(isEdit ? "noAgentUsesIt" : "nothingChanged")}</p>
          <footer>
            <Button label={t("backToEdit")} icon="back" onClick={() => close()} />
          </footer>
        </>
      )}
    </Dialog>
  ));
  void refresh(); // The page behind lists the trials.
  if (!saves) throw new Cancelled();
}
