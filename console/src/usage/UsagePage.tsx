// What the project has spent. The period and the grouping are in the URL.

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { all, get } from "../api/client";
import type { Schemas } from "../api/types";
import { formatMoney } from "../i18n/format";
import { FaultText } from "../problems/Problem";
import { queryParameter, setQueryParameter } from "../shell/router";
import { Button } from "../ui/Button";
import { Card, Empty, Heading, Notice, Page } from "../ui/layout";
import { Loaded, useLoad } from "../ui/loading";
import { Breakdown, VIEWS, type View } from "./Breakdown";
import { DailyChart, Meter } from "./DailyChart";
import { t } from "./messages";
import { isDay, lastMonth, type Period, thisMonth } from "./period";
import "./usage.css";

const Figure = ({
  label,
  value,
  children,
}: {
  label: string;
  value: string;
  children: ComponentChildren;
}) => (
  <section class="card figure" aria-label={label}>
    <p class="muted">{label}</p>
    <strong>{value}</strong>
    {children}
  </section>
);

function Figures({ totals }: { totals: Schemas["UsageReport"] }) {
  const budget = Number(totals.monthly_budget_usd);
  const used = Number(totals.budget_used_usd);
  const held = Number(totals.budget_held_usd);
  return (
    <div class="figures">
      <Figure label={t("cost")} value={formatMoney(totals.cost_usd)}>
        <p class="hint">{t("costHint")}</p>
      </Figure>
      <Figure label={t("bill")} value={formatMoney(totals.provider_cost_usd)}>
        <p class="hint">{t("billHint")}</p>
      </Figure>
      <Figure
        label={t("budget")}
        value={t("usedOf", { used: formatMoney(used), budget: formatMoney(budget) })}
      >
        <Meter share={used / budget} held={held / budget} />
        <p class="hint">{held ? t("held", { amount: formatMoney(held) }) : t("nothingHeld")}</p>
      </Figure>
    </div>
  );
}

function Report({ period }: { period: Period }) {
  const [view, setView] = useState(() => VIEWS.find((each) => each === queryParameter("by")) ?? "agent");
  const chooser = useRef<HTMLSelectElement>(null);
  const load = useLoad(
    () =>
      Promise.all([
        get<Schemas["UsageReport"]>("usage", { ...period, limit: 1 }),
        all<Schemas["Group"]>("usage", { ...period, group_by: "day" }),
      ]),
    [period.from, period.to],
  );

  function show(chosen: View) {
    setQueryParameter("by", chosen);
    setView(chosen);
    chooser.current?.focus();
  }

  const grouping = (
    <select
      ref={chooser}
      aria-label={t("group")}
      value={view}
      onChange={(event) => show(event.currentTarget.value as View)}
    >
      {VIEWS.map((each) => (
        <option key={each} value={each}>
          {t(`by_${each}`)}
        </option>
      ))}
    </select>
  );
  return (
    <Loaded from={load}>
      {([totals, days]) => (
        <>
          <Figures totals={totals} />
          {days.length ? (
            <>
              <Card
                title={t("costByDay")}
                action={
                  <Button label={t("showDays")} look="plain" icon="table" onClick={() => show("day")} />
                }
              >
                <DailyChart groups={days} period={period} />
              </Card>
              <Card title={t("whereItWent")} action={grouping}>
                <Breakdown view={view} period={period} />
              </Card>
            </>
          ) : (
            <Empty icon="chart" title={t("nothingSpent")} text={t("nothingSpentHint")} />
          )}
        </>
      )}
    </Loaded>
  );
}

function periodInUrl(): Period {
  const dayIn = (end: keyof Period) => {
    const day = queryParameter(end) ?? "";
    return isDay(day) ? day : thisMonth()[end];
  };
  return { from: dayIn("from"), to: dayIn("to") };
}

export function UsagePage() {
  const [period, setPeriod] = useState(periodInUrl);
  const isWhole = ({ from, to }: Period) => isDay(from) && isDay(to);

  function choose(chosen: Period) {
    setPeriod(chosen);
    if (isWhole(chosen)) for (const [end, day] of Object.entries(chosen)) setQueryParameter(end, day);
  }

  return (
    <Page>
      <Heading title={t("title")} text={t("intro")} />
      <div class="actions period">
        {(["from", "to"] as const).map((end) => (
          <label key={end}>
            {t(end)}
            <input
              type="date"
              max="9999-12-31"
              value={period[end]}
              onInput={(event) => choose({ ...period, [end]: event.currentTarget.value })}
            />
          </label>
        ))}
        <Button label={t("thisMonth")} onClick={() => choose(thisMonth())} />
        <Button label={t("lastMonth")} onClick={() => choose(lastMonth())} />
      </div>
      {!isWhole(period) ? (
        <Empty icon="chart" title={t("choosePeriod")} text={t("choosePeriodHint")} />
      ) : period.from > period.to ? (
        <Notice tone="warn">
          <p role="alert">
            <FaultText fault={{ code: "period_reversed" }} />
          </p>
        </Notice>
      ) : (
        <Report period={period} />
      )}
    </Page>
  );
}
