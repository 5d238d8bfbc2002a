import { Badge } from "../ui/layout";
import type { Plan } from "./channels";
import { t } from "./messages";

export const Standing = ({ plan }: { plan: Plan }) => (
  <>
    {plan.mode === "draft" && <Badge>{t("drafts")}</Badge>}
    {plan.armed && (
      <Badge tone="warn" icon="open">
        {t("armed")}
      </Badge>
    )}
    {plan.active ? <Badge tone="good">{t("active")}</Badge> : <Badge>{t("off")}</Badge>}
  </>
);
