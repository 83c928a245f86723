// The house edge and the expected loss, of one bet or of every game.

import { chart } from "../chart.js";
import { fact, facts, figureFact, numberFact, percentFact, table } from "../components.js";
import { gameNamed, published, registry } from "../data.js";
import { h } from "../dom.js";
import { AMOUNT, gameFields, input, row, select } from "../forms.js";
import {
  asTyped,
  betTitle,
  decimal,
  displayName,
  gameTitle,
  money,
  multiplierText,
  number,
  percent,
  t,
  titles,
} from "../i18n.js";
import { calculator } from "./calculator.js";

// The analysers of blackjack and slots, and the range over many rounds, need compiled code.
export const pricedGames = registry.games.filter(
  (game) => game.bets && (registry.served || !game.analysed),
);

const side = (name) => displayName("bet", name);

/** A list of the game's bets, or the target of its slider, with the side if it has two. */
export function betField(game, values, more = []) {
  const bet = values.bet ?? game.usual_bet;
  if (game.one_bet) return null;
  if (game.listed) return select("bet", bet, [...game.listed, ...more], betTitle);
  const [target, linked = values.bet_side] = bet.split(":").reverse();
  return row(
    game.sides.length > 0 && select("bet_side", linked, game.sides, side),
    input("bet", values.bet ? target : asTyped(target), {
      key: "target",
      ...AMOUNT,
      required: true,
    }),
  );
}

export const betOf = ({ bet, bet_side }) => [bet_side, bet].filter(Boolean).join(":") || null;

const stakeAndRounds = (field) => row(field("stake"), registry.served && field("rounds"));

const captionOf = (spec) => spec.title.text;

/** A slot's chart has a bar for each symbol. */
function withSymbolNames(spec) {
  for (const bar of spec.data.values) bar.name &&= displayName("symbol", bar.name);
  return spec;
}

/** What the engine report measured for this very bet, if it played it. */
function publishedReturn({ game, bet, settings }) {
  const usual = gameNamed(game).settings.every((setting) =>
    `${settings[setting.name]}` === `${setting.default}`
  );
  const isThisBet = (entry) =>
    entry.quantity === "rtp" && entry.game === game &&
    (entry.subject === bet || gameNamed(game).one_bet);
  const entry = usual && published.engine.entries.find(isThisBet);
  if (!entry) return null;
  const run = { margin: percent(entry.margin, 3), rounds: number(entry.rounds), date: entry.date };
  return fact(
    t("report.measured"),
    percent(entry.figure.value, 3),
    t("report.measured.about", run),
  );
}

function outlookOf({ rounds, expected_loss, low, high, how, ahead }) {
  const range = low != null && t("range", { low: money(low), high: money(high) });
  return h(
    ".stack.outlook",
    h("h2", t(rounds === 1 ? "price.outlook.one" : "price.outlook", { rounds: number(rounds) })),
    facts(
      figureFact("figure.expected_loss", expected_loss, money),
      range && fact(t("figure.range"), range, t(`range.${how}`)),
      percentFact("figure.ahead", ahead),
    ),
  );
}

const singleBet = (result, spec) => [
  facts(
    percentFact("figure.edge", result.edge),
    percentFact("figure.rtp", result.rtp),
    publishedReturn(result),
    percentFact("figure.chance", result.chance),
    percentFact("figure.shown_chance", result.shown_chance),
    !result.chance && percentFact("figure.hit_rate", result.hit_rate),
    fact(t("figure.multiplier"), result.multiplier && multiplierText(result.multiplier)),
    figureFact("figure.fair_multiplier", result.fair_multiplier, (value) => `×${number(value)}`),
    fact(t("figure.payout"), result.payout && decimal(result.payout)),
    numberFact("figure.swing", result.sd),
    numberFact("figure.rounds_to_outweigh", result.rounds_to_outweigh),
  ),
  result.outlook && outlookOf(result.outlook),
  // A lone bar would only repeat the edge.
  spec?.data.values.length > 1 && chart(captionOf(spec), withSymbolNames(spec)),
];

function betTable({ rows, game, mean_rtp }, spec) {
  const header = [t("field.bet"), t("figure.chance"), t("figure.edge")];
  const line = (item) => [betTitle(item.bet), percent(item.chance.value), percent(item.edge.value)];
  // A bar such as "dozen:1 and 2 more" stands for its family.
  for (const bar of spec?.data.values ?? []) {
    bar.name &&= displayName("bet", bar.name.split(":")[0]);
  }
  return [
    facts(percentFact("figure.mean_rtp", mean_rtp)),
    spec && chart(captionOf(spec), spec),
    rows && table(gameTitle(game), header, rows.map(line)),
  ];
}

export const price = calculator({
  question: "price",
  fields: (field, values) => [
    gameFields(pricedGames, values, (game, own) => betField(game, own, [""])),
    stakeAndRounds(field),
  ],
  overrides: (values) => ({
    bet: betOf(values),
    ...(values.bet === "" && { rounds: null }), // A table of every bet has no range of results.
  }),
  show: (result, spec) => (result.mean_rtp ? betTable : singleBet)(result, spec),
});

export const compare = calculator({
  question: "price",
  fields: stakeAndRounds,
  show: ({ rows }, spec) => {
    const title = (item) => gameTitle(item.game);
    spec.data.values.forEach((bar, i) => (bar.name = title(rows[i])));
    const header = titles("field.game", "field.bet", "figure.edge", "figure.expected_loss");
    const loss = ({ outlook }) => outlook && money(outlook.expected_loss.value);
    const line = (
      item,
    ) => [title(item), betTitle(item.bet), percent(item.edge.value, 3), loss(item)];
    return [chart(t("figure.edge"), spec), table(t("page.compare"), header, rows.map(line), "ll")];
  },
});
