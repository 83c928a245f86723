// The house edge and the expected loss, of one bet or of every game.

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { gameNamed, published, registry } from "../files.js";
import { AMOUNT, gameFields, input, row, select } from "../forms.js";
import { amount, fact, facts, figureFact, share, table } from "../parts.js";
import {
  betTitle,
  decimal,
  gameTitle,
  money,
  named,
  number,
  percent,
  t,
  times,
  titles,
  typed,
} from "../words.js";
import { calculator } from "./calculator.js";

// The analysers of blackjack and slots, and the range over many rounds, need compiled code.
export const priced = registry.games.filter(
  (game) => game.bets && (registry.served || !game.analysed),
);

const side = (name) => named("bet", name);

/** A list of the game's bets, or the target of its slider, with the side if it has two. */
export function betField(game, values, more = []) {
  const bet = values.bet ?? game.usual_bet;
  if (game.one_bet) return null;
  if (game.listed) return select("bet", bet, [...game.listed, ...more], betTitle);
  const [target, linked = values.bet_side] = bet.split(":").reverse();
  return row(
    game.sides.length > 0 && select("bet_side", linked, game.sides, side),
    input("bet", typed(target), { key: "target", ...AMOUNT, required: true }),
  );
}

export const betOf = ({ bet, bet_side }) => [bet_side, bet].filter(Boolean).join(":") || null;

const stakeAndRounds = (field) => row(field("stake"), registry.served && field("rounds"));

const captionOf = (spec) => named("price.chart", spec.encoding.x.title);

/** What the engine report measured for this very bet, if it played it. */
function measured({ game, bet, settings }) {
  const usual = gameNamed(game).settings.every((it) => `${settings[it.name]}` === `${it.default}`);
  const same = (it) => it.game === game && (it.subject === bet || gameNamed(game).one_bet);
  const entry = usual && published.engine.entries.find((it) => it.quantity === "rtp" && same(it));
  if (!entry) return null;
  const run = { margin: percent(entry.margin, 3), rounds: number(entry.rounds), date: entry.date };
  return fact(
    t("report.measured"),
    percent(entry.figure.value, 3),
    t("report.measured.about", run),
  );
}

function outlookOf({ rounds, expected_loss, low, high, how }) {
  const range = low != null && t("range", { low: money(low), high: money(high) });
  return h(
    ".stack.outlook",
    h("h2", t(rounds === 1 ? "price.outlook.one" : "price.outlook", { rounds: number(rounds) })),
    facts(
      figureFact("figure.expected_loss", expected_loss, money),
      range && fact(t("figure.range"), range, t(`range.${how}`)),
    ),
  );
}

const single = (result, spec) => [
  facts(
    share("figure.edge", result.edge),
    share("figure.rtp", result.rtp),
    measured(result),
    share("figure.chance", result.chance),
    share("figure.shown_chance", result.shown_chance),
    !result.chance && share("figure.hit_rate", result.hit_rate),
    fact(t("figure.multiplier"), result.multiplier && times(result.multiplier)),
    figureFact("figure.fair_multiplier", result.fair_multiplier, (it) => `×${number(it)}`),
    fact(t("figure.payout"), result.payout && decimal(result.payout)),
    amount("figure.swing", result.sd),
  ),
  result.outlook && outlookOf(result.outlook),
  // A lone bar would only repeat the edge.
  spec?.data.values.length > 1 && chart(captionOf(spec), spec),
];

function several({ rows, game, mean_rtp }, spec) {
  const header = [t("field.bet"), t("figure.chance"), t("figure.edge")];
  const line = (it) => [betTitle(it.bet), percent(it.chance.value), percent(it.edge.value)];
  // A bar such as "dozen:1 and 2 more" stands for its family.
  for (const bar of spec?.data.values ?? []) bar.name &&= named("bet", bar.name.split(":")[0]);
  return [
    facts(share("figure.mean_rtp", mean_rtp)),
    spec && chart(captionOf(spec), spec),
    rows && table(gameTitle(game), header, rows.map(line)),
  ];
}

export const price = calculator({
  question: "price",
  fields: (field, values) => [
    gameFields(priced, values, (game, own) => betField(game, own, [""])),
    stakeAndRounds(field),
  ],
  overrides: (values) => ({
    bet: betOf(values),
    ...(values.bet === "" && { rounds: null }), // A table of every bet has no range of results.
  }),
  show: (result, spec) => (result.mean_rtp ? several : single)(result, spec),
});

export const compare = calculator({
  question: "price",
  fields: stakeAndRounds,
  show: ({ rows }, spec) => {
    const title = (it) => gameTitle(it.game);
    spec.data.values.forEach((bar, i) => (bar.name = title(rows[i])));
    const header = titles("field.game", "field.bet", "figure.edge", "figure.expected_loss");
    const loss = ({ outlook }) => outlook && money(outlook.expected_loss.value);
    const line = (it) => [title(it), betTitle(it.bet), percent(it.edge.value, 3), loss(it)];
    return [chart(t("figure.edge"), spec), table(t("page.compare"), header, rows.map(line), "ll")];
  },
});
