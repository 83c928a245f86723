// The exact chances of any dice expression.

import { chart } from "../chart.js";
import { collapsible, facts, libraryNote, numberFact, percentFact, table } from "../components.js";
import { h } from "../dom.js";
import { MONOSPACE, row } from "../forms.js";
import { percent, t } from "../i18n.js";
import { calculator } from "./calculator.js";

const line = (
  total,
) => [`${total.value}`, percent(total.chance.value), percent(total.at_least.value)];

export const dice = calculator({
  question: "dice",
  fields: (field) => [
    field("expression", MONOSPACE),
    row(field("event"), field("times")),
    field("versus", MONOSPACE),
    field("dialect"),
  ],
  show: (result, spec, text) => [
    libraryNote(text.reading),
    text.notes.map((note) => h("p.notice", note)),
    facts(
      percentFact("figure.event", result.chance),
      percentFact("figure.at_least_once", result.at_least_once),
      numberFact("figure.mean", result.mean),
      numberFact("figure.sd", result.sd),
      percentFact("figure.beats", result.versus?.win),
      percentFact("figure.tie", result.versus?.tie),
    ),
    chart(t("dice.chart"), spec),
    result.distribution &&
    collapsible(
      t("dice.every"),
      table(
        result.expression,
        [t("dice.total"), t("figure.probability"), t("dice.at_least")],
        result.distribution.map(line),
      ),
    ),
  ],
});
