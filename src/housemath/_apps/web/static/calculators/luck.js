// How unusual a player's results are, if the game is honest.

import { chart } from "../chart.js";
import {
  collapsible,
  facts,
  figureFact,
  libraryNote,
  numberFact,
  percentFact,
} from "../components.js";
import { h } from "../dom.js";
import { gameFields, input, row } from "../forms.js";
import { money, t } from "../i18n.js";
import { calculator } from "./calculator.js";
import { betField, betOf, pricedGames } from "./price.js";

export const luck = calculator({
  question: "luck",
  fields: (field, values) => [
    gameFields(pricedGames, values, betField),
    input("win_chance", values.win_chance),
    row(field("rounds"), field("stake")),
    row(field("net"), field("wins")),
    field("longest"),
    collapsible(t("luck.more"), row(field("multiplier"), field("decimals"))),
  ],
  overrides: ({ win_chance, ...values }) =>
    win_chance ? { game: win_chance, bet: null, settings: {} } : { bet: betOf(values) },
  show: (result, spec, text) => [
    text.verdict.map((sentence) => h("p.notice", sentence)),
    facts(
      percentFact("figure.this_bad", result.this_bad),
      percentFact("figure.this_good", result.this_good),
      result.wins === null
        ? figureFact("figure.mean_result", result.expected, money)
        : numberFact("figure.mean_wins", result.expected),
      percentFact("figure.longest", result.longest),
      numberFact("figure.mean_longest", result.mean_longest),
    ),
    chart(t(result.expected ? "luck.chart" : "luck.runs"), spec),
    text.notes.map(libraryNote),
  ],
});
