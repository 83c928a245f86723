import { cards, places } from "../art/cards.js";
import { registry } from "../data.js";
import { fill, h } from "../dom.js";
import { radioGroup } from "../forms.js";
import { t } from "../i18n.js";
import { rulesField, stakeField, tablePage } from "./table.js";

function side(name, coup) {
  const held = coup?.[name];
  return h(
    `.hand.${coup?.winner === name ? "current" : ""}`,
    held ? cards(held.cards, "dealt") : h(".cards", places(2)),
    h("p", t(`tag.${name}`), held && h("b.total", `${held.total}`)),
  );
}

export default function baccarat() {
  const felt = h(".felt.baccarat");
  const draw = (round) => {
    const coup = round?.baccarat;
    const verdict = h("p.verdict", coup ? t(`winner.${coup.winner}`) : t("baccarat.motto"));
    fill(felt, h(".hands", side("player", coup), side("banker", coup)), verdict);
  };
  draw(null);
  return tablePage({
    game: "baccarat",
    felt,
    fields: [radioGroup("bet", registry.baccarat, "bet"), stakeField(), rulesField("baccarat")],
    terms: ({ bet, stake }) => ({ bet, stake }),
    verb: "table.deal",
    draw,
  });
}
