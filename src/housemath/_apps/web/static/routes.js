// Every page. To add one: a module whose export takes the link's values and returns elements, a
// line here, and the lines `page.NAME` and `page.NAME.about` in both catalogues.

import { audit } from "./calculators/audit.js";
import { dice } from "./calculators/dice.js";
import { luck } from "./calculators/luck.js";
import { margin, odds } from "./calculators/odds.js";
import { equity, outs } from "./calculators/poker.js";
import { compare, price } from "./calculators/price.js";
import { pulls } from "./calculators/pulls.js";
import { session } from "./calculators/session.js";
import { strategy } from "./calculators/strategy.js";
import { registry } from "./data.js";
import history from "./pages/history.js";
import method from "./pages/method.js";
import verify from "./pages/verify.js";
import baccarat from "./tables/baccarat.js";
import blackjack from "./tables/blackjack.js";
import poker from "./tables/poker.js";
import roulette from "./tables/roulette.js";
import slot from "./tables/slot.js";
import { diceTable, limboTable } from "./tables/targets.js";

const table = (name, view) => ({ name, section: "tables", view, served: true });

// `section` is the entry in the main menu. A page that is `served` is left out of a static site.
const PAGES = [
  table("roulette", roulette),
  table("blackjack", blackjack),
  table("baccarat", baccarat),
  table("poker", poker),
  table("dice", diceTable),
  table("limbo", limboTable),
  ...Object.keys(registry.slots).map((name) => table(name, slot)),
  { name: "history", section: "history", view: history, served: true },
  { name: "verify", section: "verify", view: verify },
  { name: "price", section: "calculators", view: price },
  { name: "compare", section: "calculators", view: compare, served: true },
  { name: "strategy", section: "calculators", view: strategy, served: true },
  { name: "session", section: "calculators", view: session, served: true },
  { name: "luck", section: "calculators", view: luck, served: true },
  { name: "rolls", section: "calculators", view: dice, served: true },
  { name: "pulls", section: "calculators", view: pulls },
  { name: "odds", section: "calculators", view: odds },
  { name: "margin", section: "calculators", view: margin },
  { name: "outs", section: "calculators", view: outs },
  { name: "equity", section: "calculators", view: equity, served: true },
  { name: "audit", section: "calculators", view: audit, served: true },
  { name: "method", section: "method", view: method },
];

export const pages = PAGES.filter((page) => registry.served || !page.served);
