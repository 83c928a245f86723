// The chances of a batch of pulls. Pity and banners need the server's libraries.

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { registry } from "../files.js";
import { row } from "../forms.js";
import { amount, facts, folded, remark, share, table } from "../parts.js";
import { number, percent, said, t, woven } from "../words.js";
import { calculator } from "./calculator.js";

const RULES = ["hard_pity", "pity", "ramp", "ramp_from", "featured"];

/** A banner brings its own rate, so the field is out of use while one is chosen. */
function chanceFields(field) {
  const rate = field("rate", { required: true });
  if (!registry.served) return rate;
  const banner = field("banner");
  const follow = () => (rate.control.disabled = Boolean(banner.control.value));
  banner.addEventListener("change", follow);
  follow();
  return [banner, rate];
}

const sourceOf = ({ note, estimates, source, date }) => [
  remark(note),
  estimates && h("p.note", woven("pulls.estimates", { text: said(estimates) })),
  h("p.note", t("pulls.source", { source, date })),
];

export const pulls = calculator({
  question: "pulls",
  fields: (field) => [
    chanceFields(field),
    row(field("pulls"), field("copies")),
    registry.served &&
    folded(
      t("pulls.rules"),
      row(RULES.map((name) => field(name))),
      field("guarantee"),
      field("guaranteed"),
    ),
  ],
  show: (result, spec) => [
    remark(result.reading),
    facts(
      share("figure.at_least_one", result.at_least_one),
      result.copies > 1 && share("figure.all_copies", result.chance),
      amount("figure.mean_hits", result.mean),
      amount("figure.mean_pulls", result.mean_pulls),
    ),
    chart(t("pulls.chart"), spec),
    result.needed?.length > 0 &&
    table(
      t("pulls.needed"),
      [t("figure.probability"), t("field.pulls")],
      result.needed.map((it) => [percent(it.chance), it.pulls == null ? "–" : number(it.pulls)]),
    ),
    result.banner && sourceOf(result.banner),
  ],
});
