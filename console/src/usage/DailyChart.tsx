// A bar chart of cost by day. It is made of boxes, so its labels keep their size on a phone.

import type { Schemas } from "../api/types";
import { formatMoney } from "../i18n/format";
import { t } from "./messages";
import { daysOf, formatDay, lengthOf, type Period } from "./period";

const LONGEST = 92;

const percent = (share: number) => `${Math.min(100, share * 100 || 0)}%`;

/** It repeats a number that is written beside it. */
export const Meter = ({ share, held = 0 }: { share: number; held?: number }) => (
  <div class="meter" aria-hidden="true">
    <span class="bar" style={{ width: percent(share) }} />
    {held > 0 && <span class="bar held" style={{ width: percent(held) }} />}
  </div>
);

export function DailyChart({ groups, period }: { groups: Schemas["Group"][]; period: Period }) {
  const costs = new Map(groups.map(({ key, cost_usd }) => [key ?? "", Number(cost_usd)]));
  // In a long period, empty days would leave no room for the rest.
  const isWhole = lengthOf(period) <= LONGEST;
  const days = isWhole ? daysOf(period) : [...costs.keys()];
  const [dearest, most] = [...costs].reduce((best, each) => (each[1] > best[1] ? each : best));
  const summary = t("chart", {
    from: formatDay(period.from),
    to: formatDay(period.to),
    most: formatMoney(most),
    day: formatDay(dearest),
  });
  return (
    <>
      <div class="chart" role="img" aria-label={summary}>
        <div class="scale">
          {[most, most / 2, 0].map((value, at) => (
            <span key={at}>{formatMoney(value)}</span>
          ))}
        </div>
        <div class="bars">
          {days.map((day) => {
            const cost = costs.get(day) ?? 0;
            return (
              <div
                key={day}
                class="day"
                title={t("dayCost", { day: formatDay(day), cost: formatMoney(cost) })}
              >
                {cost > 0 && <span class="bar" style={{ height: percent(cost / most) }} />}
              </div>
            );
          })}
        </div>
        <div class="days">
          {days
            .filter((_, at) => at === 0 || at === days.length - 1)
            .map((day) => (
              <span key={day}>{formatDay(day)}</span>
            ))}
        </div>
      </div>
      {!isWhole && <p class="hint">{t("daysLeftOut")}</p>}
    </>
  );
}
