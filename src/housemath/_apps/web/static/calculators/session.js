// What a staking plan does to a bankroll.

import { chart } from "../chart.js";
import { facts, figureFact, libraryNote, percentFact, table } from "../components.js";
import { h } from "../dom.js";
import { gameFields, row } from "../forms.js";
import { displayName, money, number, percent, t } from "../i18n.js";
import { calculator } from "./calculator.js";
import { betField, betOf, pricedGames } from "./price.js";

const TERMS = ["bankroll", "base", "rounds", "goal", "table_max"];
const ENDS = ["goal", "broke", "short", "time"];
const MEANS = ["mean_balance", "mean_loss", "mean_wagered", "mean_rounds"];

const planFacts = (plan) =>
  facts(
    ENDS.map((end) => plan.ends[end].value > 0 && percentFact(`ends.${end}`, plan.ends[end])),
    percentFact("figure.ahead", plan.ahead),
    MEANS.map((key) => figureFact(`figure.${key}`, plan[key], money)),
  );

function planTable(plans) {
  const line = (key, write) => [t(key), ...plans.map(write)];
  return table(
    t("session.plans"),
    [t("field.plan"), ...plans.map((plan) => displayName("plan", plan.plan))],
    [
      ...ENDS.filter((end) => plans.some((plan) => plan.ends[end].value > 0)).map((end) =>
        line(`ends.${end}`, (plan) => percent(plan.ends[end].value, 2))
      ),
      line("figure.ahead", (plan) => percent(plan.ahead.value, 2)),
      ...MEANS.map((key) => line(`figure.${key}`, (plan) => money(plan[key].value))),
      line("how", (plan) => t(`how.${plan.sessions ? "simulated" : "counted"}`)),
    ],
  );
}

export const session = calculator({
  question: "session",
  fields: (field, values) => [
    gameFields(pricedGames, values, betField),
    field("plan"),
    row(TERMS.map((name) => field(name))),
    field("short"),
  ],
  overrides: (values) => ({ bet: betOf(values) }),
  show: (result, spec, text) => {
    const plans = result.plans ?? [result];
    const simulated = plans.find((plan) => plan.sessions);
    const fan = ({ hconcat }, i) =>
      chart(displayName("plan", plans[i].plan), { hconcat, config: spec.config });
    return [
      result.plans ? planTable(plans) : planFacts(result),
      plans[0].edge && h("p.notice", t("session.edge", { edge: percent(plans[0].edge.value) })),
      spec.vconcat.map(fan),
      h("p.note", t("session.chart")),
      [...new Set((text.plans ?? [text]).flatMap((plan) => plan.notes))].map(libraryNote),
      simulated &&
      h("p.note", t("session.seeds", { ...simulated, count: number(simulated.sessions) })),
    ];
  },
});
