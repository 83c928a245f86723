import { cards, places } from "../art/cards.js";
import { fill, h } from "../dom.js";
import { registry } from "../files.js";
import { choices } from "../forms.js";
import { t } from "../words.js";
import { rulesField, seat, stakeField } from "./table.js";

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
  return seat({
    game: "baccarat",
    felt,
    fields: [choices("bet", registry.baccarat, "bet"), stakeField(), rulesField("baccarat")],
    terms: ({ bet, stake }) => ({ bet, stake }),
    verb: "table.deal",
    draw,
  });
}
