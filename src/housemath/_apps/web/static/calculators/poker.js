// Outs and equity in Texas hold'em.

import { cards, hand } from "../art/cards.js";
import { chart } from "../chart.js";
import { facts, numberFact, percentFact, table } from "../components.js";
import { h } from "../dom.js";
import { MONOSPACE, row } from "../forms.js";
import { displayName, howKnown, percent, t } from "../i18n.js";
import { calculator } from "./calculator.js";

export const outs = calculator({
  question: "outs",
  fields: (field) => [
    ["hand", "board", "against"].map((name) => field(name, MONOSPACE)),
    row(field("pot"), field("call")),
  ],
  show: (result) => [
    h(
      ".felt.hands",
      hand(t("field.hand"), result.hand.match(/../g)),
      hand(t("field.board"), result.board),
      result.against && hand(t("outs.rival"), result.against.match(/../g)),
    ),
    h("p.note", t(`outs.${result.standing ?? "alone"}`)),
    facts(
      numberFact("figure.outs", result.count),
      percentFact("figure.next_card", result.next_card),
      result.board.length < 4 && percentFact("figure.by_river", result.by_river),
      percentFact("figure.equity", result.equity),
      percentFact("figure.break_even", result.break_even),
    ),
    result.groups.map((group) =>
      h("", h("h2", displayName("makes", group.makes)), cards(group.cards, "small"))
    ),
  ],
});

export const equity = calculator({
  question: "equity",
  separator: "; ",
  fields: (field) => ["hands", "board", "dead"].map((name) => field(name, MONOSPACE)),
  show: ({ players, board }, spec) => {
    const grids = spec?.vconcat?.flatMap((line) => line.hconcat);
    const ranges = players.filter((player) => player.kinds.length);
    return [
      board.length > 0 && h(".felt.hands", hand(t("field.board"), board)),
      table(
        t("figure.equity"),
        [t("field.hand"), t("figure.equity"), t("figure.wins"), t("figure.tie"), t("how")],
        players.map((player) => [
          player.hand,
          ...[player.equity, player.win, player.tie].map((figure) => percent(figure.value, 2)),
          howKnown(player.equity, percent),
        ]),
      ),
      grids
        ? grids.map((grid, i) =>
          chart(t("equity.range", ranges[i]), { ...grid, config: spec.config })
        )
        : chart(t("figure.equity"), spec),
    ];
  },
});
