// The three creation steps.

import { useRef } from "preact/hooks";
import { post } from "../api/client";
import type { Schemas } from "../api/types";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Badge, Card } from "../ui/layout";
import { Spinner } from "../ui/loading";
import { t } from "./messages";
import type { Agent } from "./toolTypes";

const MARKS = { done: "check", failed: "close", skipped: "minus", pending: "clock" } as const;

export const isOpen = ({ status }: Schemas["Step"]) => status === "pending" || status === "running";

export function Steps({ agent, onSaved }: { agent: Agent; onSaved(agent: Agent): void }) {
  const list = useRef<HTMLOListElement>(null);
  async function retry(name: string) {
    onSaved(await post<Agent>(`agents/${agent.id}/steps/${name}/retry`));
    // The button is about to go.
    if (list.current?.contains(document.activeElement)) list.current.focus();
  }
  const standing = (
    <span role="status">
      <Badge tone={agent.status === "ready" ? "good" : "warn"}>{t(agent.status)}</Badge>
    </span>
  );
  return (
    <Card title={t("preparation")} action={standing}>
      <ol class="steps" ref={list} tabIndex={-1}>
        {agent.steps.map(({ name, status, error }) => (
          <li class={`step ${status}`} key={name}>
            <span class="mark">{status === "running" ? <Spinner /> : <Icon name={MARKS[status]} />}</span>
            <div class="grow">
              {t(name)}
              {error && (
                <p class="fault">
                  {t("stepFailed")} <span lang="en">{error}</span>
                </p>
              )}
            </div>
            {status === "failed" && can("change", "agents", agent) ? (
              <Button
                label={t("retry")}
                name={t("retryStep", { step: t(name).toLowerCase() })}
                onClick={() => retry(name)}
              />
            ) : (
              <span class="hint">{t(status)}</span>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
