// Where an agent is in use, and the way there while it is not.

import { all, find } from "../api/client";
import type { Schemas } from "../api/types";
import { can, modelName } from "../shell/session";
import { Button } from "../ui/Button";
import { Card, Facts } from "../ui/layout";
import { useLoad } from "../ui/loading";
import { Copyable, Dotted, When } from "../ui/text";
import { t } from "./messages";
import { openThread } from "./thread";
import type { Agent } from "./toolTypes";

type Plan = Schemas["Plan"];

/** Undefined while it is not known. */
export const usePlansOf = ({ id }: Agent) =>
  useLoad(async () => (await all<Plan>("plans")).filter(({ agent }) => agent === id), [id]).data;

export const NextSteps = ({ agent }: { agent: Agent }) => (
  <Card title={t("nextSteps")}>
    <ol class="next-steps">
      <li>
        <p class="muted">{t("tryText")}</p>
        <Button label={t("tryIt")} icon="chat" onClick={() => openThread(agent)} />
      </li>
      <li>
        <p class="muted">{t("planText")}</p>
        <a class="button" href={`#/plans?agent=${agent.id}`}>
          {t("putOnChannel")}
        </a>
      </li>
    </ol>
  </Card>
);

export function About({ agent, plans = [] }: { agent: Agent; plans?: Plan[] }) {
  const { data: listing } = useLoad(
    async () => (can("read", "marketplace") ? find<Schemas["Listing"]>(`marketplace/${agent.id}`) : null),
    [agent.id],
  );
  const links = plans.map(({ id, name }) => (
    <a key={id} href={`#/plans/${id}`}>
      {name}
    </a>
  ));
  return (
    <Card title={t("about")}>
      <Facts
        pairs={[
          [t("model"), modelName(agent.model)],
          [t("revision"), agent.revision],
          [t("updated"), <When key="updated" at={agent.updated_at} />],
          [t("plans"), links.length > 0 && <Dotted>{links}</Dotted>],
          [t("published"), listing && <When at={listing.published_at} />],
          // A share does not tell its recipient the owner's name.
          [t("owner"), agent.via && (listing?.publisher ?? <code>{agent.owner}</code>)],
        ]}
      />
      <Copyable text={agent.id} what={t("itsId")} />
    </Card>
  );
}
