// What a staking plan does to a bankroll.

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { gameFields, row } from "../forms.js";
import { facts, figureFact, remark, share, table } from "../parts.js";
import { money, named, number, percent, t } from "../words.js";
import { calculator } from "./calculator.js";
import { betField, betOf, priced } from "./price.js";

const TERMS = ["bankroll", "base", "rounds", "goal", "table_max"];
const ENDS = ["goal", "broke", "short", "time"];
const MEANS = ["mean_balance", "mean_loss", "mean_wagered", "mean_rounds"];

const one = (plan) =>
  facts(
    ENDS.map((end) => plan.ends[end].value > 0 && share(`ends.${end}`, plan.ends[end])),
    share("figure.ahead", plan.ahead),
    MEANS.map((key) => figureFact(`figure.${key}`, plan[key], money)),
  );

function several(plans) {
  const line = (key, write) => [t(key), ...plans.map(write)];
  return table(
    t("session.plans"),
    [t("field.plan"), ...plans.map((it) => named("plan", it.plan))],
    [
      ...ENDS.filter((end) => plans.some((it) => it.ends[end].value > 0)).map((end) =>
        line(`ends.${end}`, (it) => percent(it.ends[end].value, 2))
      ),
      line("figure.ahead", (it) => percent(it.ahead.value, 2)),
      ...MEANS.map((key) => line(`figure.${key}`, (it) => money(it[key].value))),
      line("how", (it) => t(`how.${it.sessions ? "simulated" : "counted"}`)),
    ],
  );
}

export const session = calculator({
  question: "session",
  fields: (field, values) => [
    gameFields(priced, values, betField),
    field("plan"),
    row(TERMS.map((name) => field(name))),
    field("short"),
  ],
  overrides: (values) => ({ bet: betOf(values) }),
  show: (result, spec) => {
    const plans = result.plans ?? [result];
    const simulated = plans.find((plan) => plan.sessions);
    const fan = ({ hconcat }, i) =>
      chart(named("plan", plans[i].plan), { hconcat, config: spec.config });
    return [
      result.plans ? several(plans) : one(result),
      plans[0].edge && h("p.notice", t("session.edge", { edge: percent(plans[0].edge.value) })),
      spec.vconcat.map(fan),
      h("p.note", t("session.chart")),
      [...new Set(plans.flatMap((plan) => plan.notes))].map(remark),
      simulated &&
      h("p.note", t("session.seeds", { ...simulated, count: number(simulated.sessions) })),
    ];
  },
});
