// Internationalisation: messages from the catalogues, and numbers as each language writes them.

import { preference, readJson } from "./data.js";
import { h } from "./dom.js";
import { translator } from "./sentences.js";

const [en, es, phrases] = await Promise.all(
  ["en", "es", "es-library"].map((name) => readJson(`lang/${name}.json`)),
);
const catalogues = { en, es };
const preferred = [preference("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];

export let language = preferred.find((tag) => Object.hasOwn(catalogues, tag)) ?? "en";

export function switchLanguage() {
  language = language === "en" ? "es" : "en";
  preference("language", language);
}

export const hasMessage = (key) => Object.hasOwn(catalogues[language], key);

/** A message as a list of pieces, with its {slots} filled by text or by elements. */
export function interpolate(key, values = {}) {
  if (!hasMessage(key)) console.error(`The ${language} catalogue lacks ${key}.`);
  const pieces = (catalogues[language][key] ?? key).split(/\{(\w+)\}/);
  return pieces.map((piece, i) => (i % 2 ? values[piece] : piece));
}

export const t = (key, values) => interpolate(key, values).join("");

export const titles = (...keys) => keys.map((key) => t(key));

/** The message `KIND.NAME` for a name that the library gave, or else that name. */
export const displayName = (
  kind,
  name,
) => (hasMessage(`${kind}.${name}`) ? t(`${kind}.${name}`) : `${name}`);

/** Replaces each --option in a text by the label of its field or setting. */
const withFieldLabels = (text) =>
  text.replace(/--([\w-]+)/g, (option, name) => {
    const key = [`field.${name.replaceAll("-", "_")}`, `setting.${name}`].find(hasMessage);
    return key ? t("quoted", { text: t(key) }) : option;
  });

export const english = (text) => h("span", { lang: "en" }, text);

const spanish = translator(
  phrases,
  (text) => decimal(text.replace(/[,%]/g, "")) + (text.endsWith("%") ? "\u00a0%" : ""),
);

/** The library's text in the reader's language, or else in English in the message `wrapperKey`. */
export function translate(text, wrapperKey = "in-english") {
  const [first] = text.split("\n"); // Further lines point at a character, on a terminal.
  const translated = language === "es" ? spanish(first) : first;
  return translated
    ? withFieldLabels(translated)
    : interpolate(wrapperKey, { reason: english(withFieldLabels(first)) });
}

export function gameTitle(name) {
  const [first, second] = name.split("/");
  return second
    ? `${displayName("site", first)} · ${displayName("game", second)}`
    : displayName("game", first);
}

/** "dozen:2" is "Dozen 2". */
export function betTitle(bet) {
  const [family, place] = bet.split(":");
  if (/^[\d.]+$/.test(family)) return multiplierText(family);
  return place ? `${displayName("bet", family)} ${decimal(place)}` : displayName("bet", family);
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
export const asTyped = (text) => (language === "es" ? text.replace(".", ",") : text);

export const signed = (text) => decimal(text, { signDisplay: "exceptZero" });
export const multiplierText = (text) => `×${decimal(text)}`;

/** How a figure is known. */
export function howKnown(figure, write) {
  if (figure.how === "measured") {
    return t("how.measured", { low: write(figure.low), high: write(figure.high) });
  }
  if (figure.lost > 1e-15) return t("how.lost", { lost: number(figure.lost) });
  const short = figure.exact?.includes("/") && figure.exact.length <= 24;
  return short ? t("how.fraction", figure) : t(`how.${figure.how}`);
}
