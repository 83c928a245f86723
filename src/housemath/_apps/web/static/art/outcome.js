// Any game's outcome, drawn by its shape.

import { h } from "../dom.js";
import { displayName, t } from "../i18n.js";
import { cards, hand, isCard } from "./cards.js";
import { slotWindow } from "./reels.js";

const allCards = (value) => Array.isArray(value) && value.every(isCard);

function part([key, value]) {
  const label = displayName("tag", key);
  if (key === "pay") return []; // What a slot's round paid stands beside its picture.
  if (allCards(value)) return hand(label, value);
  if (key === "spins") return value.map((spin) => slotWindow(spin, "small"));
  if (Array.isArray(value)) return value.map((item, i) => hand(`${label} ${i + 1}`, item));
  return h("p.verdict", key === "winner" ? t(`winner.${value}`) : `${label}: ${value}`);
}

export function outcomePicture(outcome) {
  if (allCards(outcome)) return cards(outcome, "spread");
  if (Array.isArray(outcome)) return h("ol.balls", outcome.map((item) => h("li", `${item}`)));
  if (typeof outcome !== "object") return h("p.big", `${outcome}`);
  return h(".hands", Object.entries(outcome).map(part));
}
