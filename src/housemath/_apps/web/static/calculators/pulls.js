// The chances of a batch of pulls. Pity and banners need the server's libraries.

import { chart } from "../chart.js";
import { collapsible, facts, libraryNote, numberFact, percentFact, table } from "../components.js";
import { registry } from "../data.js";
import { h } from "../dom.js";
import { row } from "../forms.js";
import { number, percent, t } from "../i18n.js";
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
  libraryNote(note),
  estimates && h("p.note", t("pulls.estimates", { text: estimates })),
  h("p.note", t("pulls.source", { source, date })),
];

export const pulls = calculator({
  question: "pulls",
  fields: (field) => [
    chanceFields(field),
    row(field("pulls"), field("copies")),
    registry.served &&
    collapsible(
      t("pulls.rules"),
      row(RULES.map((name) => field(name))),
      field("guarantee"),
      field("guaranteed"),
    ),
  ],
  show: (result, spec, text) => [
    libraryNote(text.reading),
    facts(
      percentFact("figure.at_least_one", result.at_least_one),
      result.copies > 1 && percentFact("figure.all_copies", result.chance),
      numberFact("figure.mean_hits", result.mean),
      numberFact("figure.mean_pulls", result.mean_pulls),
    ),
    chart(t("pulls.chart"), spec),
    result.needed?.length > 0 &&
    table(
      t("pulls.needed"),
      [t("figure.probability"), t("field.pulls")],
      result.needed.map((
        need,
      ) => [percent(need.chance), need.pulls == null ? "–" : number(need.pulls)]),
    ),
    result.banner && sourceOf({ ...result.banner, ...text.banner }),
  ],
});
