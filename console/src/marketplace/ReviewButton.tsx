import { reviewConsent } from "../agents/consent";
import { get } from "../api/client";
import type { Schemas } from "../api/types";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/loading";
import { t } from "./messages";

/** Shown to an owner while another project's agent waits for consent. */
export function ReviewButton({ agent }: { agent: { id: string; name: string } }) {
  const { data } = useLoad(
    async () =>
      can("change", "marketplace") ? get<Schemas["ConsentRequest"]>(`agents/${agent.id}/consent`) : null,
    [agent.id],
  );
  if (!data || data.consented || !data.tools.length) return null;
  const { status } = data;
  return (
    <Button
      label={t("review")}
      name={t("reviewNamed", { name: agent.name, status })}
      icon="alert"
      onClick={async () => {
        // After a consent this button is gone, so the focus moves to the agent's link.
        const link = document.activeElement?.closest("li")?.querySelector<HTMLElement>("a[href^='#/agents']");
        await reviewConsent(agent.id);
        link?.focus();
      }}
    />
  );
}
