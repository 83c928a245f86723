// The chances of a batch of pulls. Pity and banners need the server's libraries.

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { registry } from "../files.js";
import { check, COUNT, given, input, row, select } from "../forms.js";
import { amount, facts, folded, remark, share, table } from "../parts.js";
import { number, percent, said, t, woven } from "../words.js";
import { calculator } from "./calculator.js";

const RULES = { hard_pity: COUNT, pity: COUNT, ramp: {}, ramp_from: COUNT, featured: {} };

/** A banner brings its own rate, so the field is out of use while one is chosen. */
function chanceFields(values) {
  const rate = input("rate", values.rate, { required: true });
  if (!registry.served) return rate;
  const banner = select("banner", values.banner, ["", ...registry.banners]);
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
  example: { rate: "5%", pulls: "10", copies: "1" },
  fields: (values) => [
    chanceFields(values),
    row(input("pulls", values.pulls, COUNT), input("copies", values.copies, COUNT)),
    registry.served &&
    folded(
      t("pulls.rules"),
      row(Object.entries(RULES).map(([name, kind]) => input(name, values[name], kind))),
      check("guarantee", Boolean(values.guarantee)),
      check("guaranteed", Boolean(values.guaranteed)),
    ),
  ],
  question: (values) => ({
    name: "pulls",
    ...given(values, "banner", "rate", "pulls", "copies", ...Object.keys(RULES)),
    ...(values.guarantee && { guarantee: true }),
    ...(values.guaranteed && { guaranteed: true }),
  }),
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
