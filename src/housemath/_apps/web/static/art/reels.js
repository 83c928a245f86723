// A slot's window, with the cells of its wins marked.

import { h } from "../dom.js";
import { symbol } from "./symbols.js";

export function slotWindow({ reels, wins = [] }, kind = "") {
  const paid = new Set(wins.flatMap((win) => win.cells.map(String)));
  const cell = (name, x, y) => h(`.cell.${paid.has(`${x},${y}`) ? "paid" : ""}`, symbol(name));
  const reel = (names, x) => h(".reel", h(".strip", names.map((name, y) => cell(name, x, y))));
  return h(`.reels.${kind}`, { "--reels": reels.length }, reels.map(reel));
}
