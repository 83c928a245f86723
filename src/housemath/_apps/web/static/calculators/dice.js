// The exact chances of any dice expression.

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { MONOSPACE, row } from "../forms.js";
import { amount, facts, folded, remark, share, table } from "../parts.js";
import { percent, said, t } from "../words.js";
import { calculator } from "./calculator.js";

const line = (it) => [`${it.value}`, percent(it.chance.value), percent(it.at_least.value)];

export const dice = calculator({
  question: "dice",
  fields: (field) => [
    field("expression", MONOSPACE),
    row(field("event"), field("times")),
    field("versus", MONOSPACE),
    field("dialect"),
  ],
  show: (result, spec) => [
    remark(result.reading),
    result.notes.map((note) => h("p.notice", said(note))),
    facts(
      share("figure.event", result.chance),
      share("figure.at_least_once", result.at_least_once),
      amount("figure.mean", result.mean),
      amount("figure.sd", result.sd),
      share("figure.beats", result.versus?.win),
      share("figure.tie", result.versus?.tie),
    ),
    chart(t("dice.chart"), spec),
    result.distribution &&
    folded(
      t("dice.every"),
      table(
        result.expression,
        [t("dice.total"), t("figure.probability"), t("dice.at_least")],
        result.distribution.map(line),
      ),
    ),
  ],
});
