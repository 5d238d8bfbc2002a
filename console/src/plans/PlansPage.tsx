// Plans: which agent answers on which channel, with nobody watching. #/plans?agent=ID opens New plan for that agent.

import { useEffect } from "preact/hooks";
import { recordsOf } from "../forms/fields";
import { queryParameter, route, setQueryParameter } from "../shell/router";
import { can } from "../shell/session";
import { Button } from "../ui/Button";
import { Empty, Heading, Page, Row, Tile } from "../ui/layout";
import { useLoad } from "../ui/loading";
import { PagedList } from "../ui/PagedList";
import { Dotted } from "../ui/text";
import { CHANNEL_ICONS, channelName, type Plan } from "./channels";
import { t } from "./messages";
import { newPlan } from "./newPlan";
import { Standing } from "./Standing";

export function PlansPage() {
  const names = useLoad(async () => new Map(await recordsOf("agents")()), []).data;
  useEffect(() => {
    const agent = queryParameter("agent");
    if (!agent || !can("create", "plans")) return;
    // It stays in the address while the form is open, so that a reload finds the same draft.
    const { visit } = route.value;
    newPlan(agent).then((made) => {
      if (!made && route.value.visit === visit) setQueryParameter("agent", "");
    });
  }, []);
  return (
    <Page>
      <Heading title={t("title")} text={t("intro")}>
        {can("create", "plans") && (
          <Button label={t("newPlan")} look="primary" icon="plus" onClick={() => newPlan()} />
        )}
      </Heading>
      <PagedList<Plan>
        path="plans"
        search={t("search")}
        none={<Empty icon="bolt" title={t("none")} text={t("noneHint")} />}
      >
        {(plan) => (
          <Row
            href={`#/plans/${plan.id}`}
            picture={<Tile icon={CHANNEL_ICONS[plan.channel]} />}
            title={plan.name}
            text={
              <Dotted>
                {channelName(plan.channel)}
                {names && (names.get(plan.agent) ?? t("deletedAgent"))}
              </Dotted>
            }
          >
            <Standing plan={plan} />
          </Row>
        )}
      </PagedList>
    </Page>
  );
}
