// Pieces that many pages show: figures, tables and messages.

import { h } from "./dom.js";
import {
  decimal,
  hasMessage,
  howKnown,
  interpolate,
  number,
  percent,
  t,
  translate,
} from "./i18n.js";

export const heading = (key) => h(".heading", h("h1", t(key)), h("p", t(`${key}.about`)));

export const facts = (...items) => h("dl.facts", items);

/** A labelled value. One that is missing is left out. */
export const fact = (label, value, note) =>
  value != null && h("", h("dt", label), h("dd", value), note && h("dd.remark", note));

export function figureFact(key, figure, write) {
  if (figure == null) return null;
  if (typeof figure === "number") return fact(t(key), write(figure));
  return fact(t(key), write(figure.value), howKnown(figure, write));
}

/** A double rounds to 1 long before a chance is certain. */
export function percentFact(key, figure, places = 4) {
  const rounded = figure?.value === 1 && figure.how !== "measured" && figure.exact !== "1";
  return figureFact(key, figure, (value) => (rounded ? "≈" : "") + percent(value, places));
}

export const numberFact = (key, figure, places = 4) =>
  figureFact(key, figure, (value) => number(value, places));

/** A share as a bar. */
export const meter = (value) => h(".meter", { "--share": value });

export const scrolling = (label, content) =>
  h(".scroll", { tabindex: 0, role: "group", "aria-label": label }, content);

/** A table that scrolls sideways on a phone. `align` has an l or an r for each column. */
export function table(caption, header, rows, align = "l") {
  const cell = (tag, column) => `${tag}.${align[column] === "l" ? "left" : "right"}`;
  const grid = h(
    "table",
    { "aria-label": caption },
    h("thead", h("tr", header.map((text, i) => h(cell("th", i), { scope: "col" }, text)))),
    h("tbody", rows.map((row) => h("tr", row.map((item, i) => h(cell("td", i), item))))),
  );
  return h("figure", h("figcaption", caption), scrolling(caption, grid));
}

export const collapsible = (summary, ...content) => h("details", h("summary", summary), content);

/** Some of the library's sentences, if there are any. */
export const libraryNote = (text) => text && h("p.note", translate(text));

/** Why something was not done, by the refusal's `code`. A `{reason}` is the library's own. */
export function refusal(error) {
  if (!error.code) console.error(error);
  const key = hasMessage(`refusal.${error.code}`) ? `refusal.${error.code}` : "refusal.bad_input";
  const values = Object.entries(error.values ?? {}).map(([name, text]) => [name, decimal(text)]);
  const reason = translate(
    error.message ?? "",
    key === "refusal.bad_input" ? "refused" : "in-english",
  );
  const line = interpolate(key, { ...Object.fromEntries(values), reason });
  return h("p.notice.bad", { role: "alert" }, line);
}

export const waiting = (key) => h("p.waiting", t(key));
