// The two languages: lines from the catalogues, and numbers as each language writes them.

import { h } from "./dom.js";
import { preference, readJson } from "./files.js";
import { translator } from "./sentences.js";

const [en, es, phrases] = await Promise.all(
  ["en", "es", "es-library"].map((name) => readJson(`lang/${name}.json`)),
);
const catalogues = { en, es };
const wanted = [preference("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];

export let language = wanted.find((tag) => Object.hasOwn(catalogues, tag)) ?? "en";

export function switchLanguage() {
  language = language === "en" ? "es" : "en";
  preference("language", language);
}

export const has = (key) => Object.hasOwn(catalogues[language], key);

/** A line in pieces, with its {slots} filled by text or by elements. */
export function woven(key, values = {}) {
  if (!has(key)) console.error(`The ${language} catalogue lacks ${key}.`);
  const pieces = (catalogues[language][key] ?? key).split(/\{(\w+)\}/);
  return pieces.map((piece, i) => (i % 2 ? values[piece] : piece));
}

export const t = (key, values) => woven(key, values).join("");

export const titles = (...keys) => keys.map((key) => t(key));

/** The line for a name that the library gave, or else that name. */
export const named = (kind, name) => (has(`${kind}.${name}`) ? t(`${kind}.${name}`) : `${name}`);

/** An option of the command, or a setting, goes by the name of its field. */
const fielded = (text) =>
  text.replace(/--([\w-]+)/g, (option, name) => {
    const key = [`field.${name.replaceAll("-", "_")}`, `setting.${name}`].find(has);
    return key ? t("quoted", { text: t(key) }) : option;
  });

export const english = (text) => h("span", { lang: "en" }, text);

const spanish = translator(
  phrases,
  (text) => decimal(text.replace(/[,%]/g, "")) + (text.endsWith("%") ? "\u00a0%" : ""),
);

/** The library's sentences in the reader's language, or else in English after the line `lead`. */
export function said(text, lead = "in-english") {
  const [first] = text.split("\n"); // Further lines point at a character, on a terminal.
  const own = language === "es" ? spanish(first) : first;
  return own ? fielded(own) : woven(lead, { reason: english(fielded(first)) });
}

export function gameTitle(name) {
  const [first, second] = name.split("/");
  return second ? `${named("site", first)} · ${named("game", second)}` : named("game", first);
}

/** "dozen:2" is "Dozen 2". */
export function betTitle(bet) {
  const [family, place] = bet.split(":");
  if (/^[\d.]+$/.test(family)) return times(family);
  return place ? `${named("bet", family)} ${decimal(place)}` : named("bet", family);
}

const format = (value, options) => new Intl.NumberFormat(language, options).format(value);
const rounding = (value, places) =>
  value && Math.abs(value) < 10 ** (2 - places)
    ? { maximumSignificantDigits: 3, notation: Math.abs(value) < 1e-8 ? "scientific" : "standard" }
    : { maximumFractionDigits: places };

export const number = (value, places = 4) => format(value, rounding(value, places));

/** A share in percent, never rounded to a certainty that it is not. */
export function percent(share, places = 4, more = {}) {
  const most = 1 - 10 ** -(places + 2);
  if (share > most && share < 1) return `>${percent(most, places)}`;
  return format(share, { style: "percent", ...rounding(share * 100, places), ...more });
}

/** A decimal string, digit for digit: money is never turned into a float. */
export function decimal(text, more = {}) {
  const places = /^-?\d+(?:\.(\d{1,20}))?$/.exec(text);
  return places ? format(text, { minimumFractionDigits: places[1]?.length ?? 0, ...more }) : text;
}

/** A mean amount of money, to the cent unless it is too small for that. */
export const money = (value) =>
  value && Math.abs(value) < 0.1
    ? number(value, 2)
    : format(value, { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** A decimal as the reader would type it. */
export const typed = (text) => (language === "es" ? text.replace(".", ",") : text);

export const signed = (text) => decimal(text, { signDisplay: "exceptZero" });
export const times = (text) => `×${decimal(text)}`;

/** How a figure is known. */
export function basis(figure, write) {
  if (figure.how === "measured") {
    return t("how.measured", { low: write(figure.low), high: write(figure.high) });
  }
  if (figure.lost > 1e-15) return t("how.lost", { lost: number(figure.lost) });
  const short = figure.exact?.includes("/") && figure.exact.length <= 24;
  return short ? t("how.fraction", figure) : t(`how.${figure.how}`);
}
