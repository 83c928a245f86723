// What a staking plan does to a bankroll.

import { chart } from "../chart.js";
import {
  collapsible,
  fact,
  facts,
  figureFact,
  libraryNote,
  percentFact,
  table,
} from "../components.js";
import { h } from "../dom.js";
import { gameFields, input, MONOSPACE, row } from "../forms.js";
import { decimal, displayName, money, number, percent, t, titles } from "../i18n.js";
import { calculator } from "./calculator.js";
import { betField, betOf, pricedGames } from "./price.js";

const TERMS = ["bankroll", "base", "rounds", "goal", "table_max"];
const AUTO_BET = ["on_loss", "on_win", "reset_after", "stop_loss", "decimals"];
const BONUS = ["bonus", "times", "wager", "rakeback"];
const ENDS = ["goal", "wagered", "stop_loss", "broke", "short", "time", "stopped"];
const REPLAY = ["server", "client", "nonce"];
const MEANS = ["mean_balance", "mean_loss", "mean_wagered", "mean_rounds"];

const planFacts = (plan) =>
  facts(
    ENDS.map((end) => plan.ends[end].value > 0 && percentFact(`ends.${end}`, plan.ends[end])),
    percentFact("figure.ahead", plan.ahead),
    figureFact("figure.worth", plan.worth, money),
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

/** Fields that stay folded away until one has a value. */
function group(title, names, field, values) {
  const fields = collapsible(
    t(title),
    h("p.note", t(`${title}.about`)),
    row(names.map((name) => field(name))),
  );
  fields.open = names.some((name) => values[name]);
  return fields;
}

function replayed({ end, balance, wagered, rows }, spec) {
  const header = titles("field.nonce", "field.stake", "session.outcome", "session.balance");
  const line = (
    round,
  ) => [round.nonce, decimal(round.stake), round.outcome, decimal(round.balance)];
  return [
    facts(
      fact(t("session.end"), t(`ends.${end}`)),
      fact(t("session.balance"), decimal(balance)),
      fact(t("session.wagered"), decimal(wagered)),
    ),
    h("p.notice", t("session.no_plan")),
    chart(t("session.balance"), spec),
    rows && table(t("session.replay"), header, rows.map(line)),
  ];
}

export const session = calculator({
  question: "session",
  aliases: { times: "bonus_times" },
  fields: (field, values) => [
    gameFields(pricedGames, values, betField),
    field("plan"),
    row(TERMS.map((name) => field(name))),
    field("short"),
    group("session.auto_bet", AUTO_BET, field, values),
    group("session.bonus", BONUS, field, values),
    group("session.replay", REPLAY, (name) => input(name, values[name], MONOSPACE), values),
  ],
  // The auto-bet settings stand in for the plan, and a bonus for the bankroll.
  overrides: (values) => ({
    bet: betOf(values),
    ...((values.on_loss || values.on_win || values.reset_after) && { plan: null }),
    ...(values.bonus && { bankroll: null }),
    ...(values.server && { replay: [values.server, values.client], server: null, client: null }),
  }),
  show: (result, spec, text) => {
    if (result.kind === "replay") return replayed(result, spec);
    const plans = result.plans ?? [result];
    const simulated = plans.find((plan) => plan.sessions);
    const fan = ({ hconcat }, i) =>
      chart(displayName("plan", plans[i].plan), { hconcat, config: spec.config });
    return [
      result.plans ? planTable(plans) : planFacts(result),
      h(
        "p.notice",
        plans[0].edge
          ? t("session.edge", { edge: percent(plans[0].edge.value) })
          : t("session.no_plan"),
      ),
      spec.vconcat.map(fan),
      h("p.note", t("session.chart")),
      [...new Set((text.plans ?? [text]).flatMap((plan) => plan.notes))].map(libraryNote),
      simulated &&
      h("p.note", t("session.seeds", { ...simulated, count: number(simulated.sessions) })),
    ];
  },
});
