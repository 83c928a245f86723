// The chances of a batch of pulls. Pity and banners need the server's libraries.

import { chart } from "../chart.js";
import { registry } from "../files.js";
import { check, COUNT, given, input, row, select } from "../forms.js";
import { amount, facts, folded, quoted, share, table } from "../parts.js";
import { number, percent, t } from "../words.js";
import { calculator } from "./calculator.js";

const RULES = ["hard_pity", "featured", "ramp", "ramp_from", "pity"];

export const pulls = calculator({
  example: { rate: "5%", pulls: "10", copies: "1" },
  fields: (values) => [
    registry.served && select("banner", values.banner, ["", ...registry.banners]),
    input("rate", values.rate),
    row(input("pulls", values.pulls, COUNT), input("copies", values.copies, COUNT)),
    registry.served &&
    folded(
      t("pulls.rules"),
      row(RULES.map((name) => input(name, values[name]))),
      check("guarantee", Boolean(values.guarantee)),
      check("guaranteed", Boolean(values.guaranteed)),
    ),
  ],
  question: (values) => ({
    name: "pulls",
    ...given(values, "banner", "pulls", "copies", ...RULES, !values.banner && "rate"),
    ...(values.guarantee && { guarantee: true }),
    ...(values.guaranteed && { guaranteed: true }),
  }),
  show: (result, spec) => [
    quoted("reading", result.reading),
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
    result.banner && quoted("in-english", [result.banner.note, " ", result.banner.source]),
  ],
});
