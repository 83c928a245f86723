// The house edge and the expected loss, of one bet or of every game.

import { chart } from "../chart.js";
import { gameNamed, published, registry } from "../files.js";
import { AMOUNT, COUNT, gameFields, given, input, row, settingsOf } from "../forms.js";
import { amount, fact, facts, quoted, share, table } from "../parts.js";
import { betTitle, decimal, gameTitle, named, number, percent, t, times } from "../words.js";
import { calculator } from "./calculator.js";

// The analysers of blackjack and slots, and the range over many rounds, need compiled code.
export const priced = registry.games.filter(
  (game) => game.bets && (registry.served || !game.analysed),
);

export const betField = (game, values) =>
  !game.one_bet && [
    input("bet", values.bet ?? game.usual_bet, { required: true }),
    quoted("price.bets", game.bets),
  ];

const terms = (values) =>
  row(
    input("stake", values.stake, AMOUNT),
    registry.served && input("rounds", values.rounds, COUNT),
  );

const range = ({ low, high }) => t("range", { low: number(low, 2), high: number(high, 2) });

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

function single(result, spec) {
  const { outlook } = result;
  return [
    facts(
      share("figure.edge", result.edge),
      share("figure.rtp", result.rtp),
      measured(result),
      share("figure.chance", result.chance),
      share("figure.shown_chance", result.shown_chance),
      !result.chance && share("figure.hit_rate", result.hit_rate),
      fact(t("figure.multiplier"), result.multiplier && times(result.multiplier)),
      amount("figure.fair_multiplier", result.fair_multiplier),
      fact(t("figure.payout"), result.payout && decimal(result.payout)),
      amount("figure.sd", result.sd),
      amount("figure.expected_loss", outlook?.expected_loss, 2),
      outlook?.low != null && fact(t("figure.range"), range(outlook), t(`range.${outlook.how}`)),
    ),
    // A lone bar would only repeat the edge.
    spec?.data.values.length > 1 && chart(captionOf(spec), spec),
  ];
}

function several({ rows, game, mean_rtp }, spec) {
  const header = [t("field.bet"), t("figure.chance"), t("figure.edge")];
  const line = (it) => [betTitle(it.bet), percent(it.chance.value), percent(it.edge.value)];
  return [
    facts(share("figure.rtp", mean_rtp)),
    spec && chart(captionOf(spec), spec),
    rows && table(gameTitle(game), header, rows.map(line)),
  ];
}

export const price = calculator({
  example: { game: "roulette", bet: "red", stake: "10", rounds: "1000" },
  fields: (values) => [gameFields(priced, values, betField), terms(values)],
  question: (values) => ({
    name: "price",
    ...given(values, "game", "bet", "stake", "rounds"),
    settings: settingsOf(values),
  }),
  show: (result, spec) => (result.mean_rtp ? several : single)(result, spec),
});

export const compare = calculator({
  example: { stake: "10", rounds: "1000" },
  fields: terms,
  question: (values) => ({ name: "price", ...given(values, "stake", "rounds") }),
  show: ({ rows }, spec) => {
    const title = (it) => gameTitle(it.game);
    spec.data.values.forEach((bar, i) => (bar.name = title(rows[i])));
    const header = ["field.game", "field.bet", "figure.edge", "figure.expected_loss"].map((k) =>
      t(k)
    );
    const loss = ({ outlook }) => outlook && number(outlook.expected_loss.value, 2);
    const line = (it) => [title(it), betTitle(it.bet), percent(it.edge.value, 3), loss(it)];
    return [chart(t("figure.edge"), spec), table(t("page.compare"), header, rows.map(line), "ll")];
  },
});
