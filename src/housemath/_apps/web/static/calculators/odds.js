// Odds in every format, and a bookmaker's margin.

import { fact, facts, meter, percentFact, table } from "../components.js";
import { h } from "../dom.js";
import { decimal, displayName, number, percent, t } from "../i18n.js";
import { calculator } from "./calculator.js";

const QUOTED = ["fractional", "decimal", "american", "hongkong", "malay", "indonesian"];

export const odds = calculator({
  question: "odds",
  aliases: { text: "odds" },
  fields: (field) => [
    field("text", { required: true }),
    field("as", { title: (format) => displayName("format", format) }),
  ],
  show: (result) => [
    h("p.note", t("odds.read", { format: displayName("format", result.format) })),
    QUOTED.includes(result.format) && h("p.notice", t("odds.implied")),
    facts(
      fact(
        t("figure.probability"),
        percent(result.probability),
        result.exact && t("how.fraction", result),
      ),
      fact(t("format.favour"), result.odds),
      percentFact("figure.opposite", result.opposite?.probability),
    ),
    meter(result.probability),
    result.decimal &&
    table(
      t("odds.quoted"),
      [t("field.as"), t("odds.price")],
      QUOTED.map((format) => [displayName("format", format), decimal(result[format])]),
    ),
  ],
});

export const margin = calculator({
  question: "margin",
  separator: " ",
  fields: (field) => [field("prices"), field("method")],
  show: (result) => [
    facts(
      percentFact("figure.overround", result.overround),
      percentFact("figure.hold", result.hold),
    ),
    result.overround < 0 && h("p.notice", t("margin.under")),
    table(
      t("margin.table"),
      [t("odds.price"), t("margin.implied"), t("margin.fair"), t("margin.fair_price")],
      result.prices.map((price, i) => [
        decimal(price),
        percent(result.implied[i], 2),
        [percent(result.probabilities[i], 2), meter(result.probabilities[i])],
        result.fair_prices[i] && number(result.fair_prices[i], 3),
      ]),
    ),
  ],
});
