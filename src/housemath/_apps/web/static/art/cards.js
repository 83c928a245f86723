// Playing cards. A card is written like "Th"; one that is null lies face down.

import { h, svg } from "../dom.js";
import { t } from "../i18n.js";

// Each suit fills a square of 20, centred on the origin.
const SUITS = {
  c: "M0-10a4.7 4.7 0 0 1 3.9 7.3A4.7 4.7 0 1 1 1 3.9Q1.3 8 4 10H-4Q-1.3 8-1 3.9A4.7 4.7 0 1 1-3.9-2.7 4.7 4.7 0 0 1 0-10z",
  d: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  h: "M0 10C-3 5-9.5 1.5-9.5-4a4.9 4.9 0 0 1 9.5-1.7A4.9 4.9 0 0 1 9.5-4C9.5 1.5 3 5 0 10z",
  s: "M0-10C3-5.5 9-2.5 9 2.2A4.3 4.3 0 0 1 1 4.4Q1.4 8 4 10H-4Q-1.4 8-1 4.4A4.3 4.3 0 0 1-9 2.2C-9-2.5-3-5.5 0-10z",
};

const suit = (letter, x, y, size) =>
  svg("path", { d: SUITS[letter], transform: `translate(${x} ${y}) scale(${size})` });

export const isCard = (value) => typeof value === "string" && /^[2-9TJQKA][cdhs]$/.test(value);

export function card(name) {
  const frame = { viewBox: "0 0 60 84", role: "img" };
  const paper = svg("rect.paper", { x: 0.5, y: 0.5, width: 59, height: 83, rx: 6 });
  if (!isCard(name)) {
    return svg(
      "svg.card.back",
      { ...frame, "aria-label": t("card.hidden") },
      paper,
      svg("rect", { x: 4, y: 4, width: 52, height: 76, rx: 3.5 }),
      svg("path", { d: "M30 16 48 42 30 68 12 42zM30 27 40.5 42 30 57 19.5 42z" }),
    );
  }
  const [rank, letter] = [name[0] === "T" ? "10" : name[0], name[1]];
  const spoken = { rank: /\d/.test(rank) ? rank : t(`rank.${rank}`), suit: t(`suit.${letter}`) };
  return svg(
    `svg.card.${"dh".includes(letter) ? "red" : "black"}`,
    { ...frame, "aria-label": t("card.name", spoken), "data-card": name },
    paper,
    svg("text", { x: 6, y: 22 }, rank),
    suit(letter, 12.5, 33, 0.55),
    suit(letter, 38, 60, 1.5),
  );
}

export const cards = (names, kind = "") => h(`.cards.${kind}`, names.map(card));

/** Cards under a name. */
export const hand = (label, names, kind = "") =>
  h(`.hand.${kind}`, { role: "group", "aria-label": label }, cards(names), h("p", label));

/** Empty places, where cards will lie. */
export const places = (count) => Array.from({ length: count }, () => h(".card.place"));
