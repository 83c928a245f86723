import { cloth } from "../art/cloth.js";
import { angleOf, wheel } from "../art/wheel.js";
import { fill, h } from "../dom.js";
import { AMOUNT, input } from "../forms.js";
import { refusal } from "../parts.js";
import { house } from "../server.js";
import { betTitle, decimal, t } from "../words.js";
import { animate, changed, seat } from "./table.js";

const partsOf = (bets) => (bets ? bets.split("+").map((part) => part.split("=")) : []);

export default function roulette() {
  const chip = input("chip", "1", AMOUNT);
  const [list, problem, called] = [h("ul.placed"), h(""), h("p.verdict", t("roulette.start"))];
  const { layout, lay, mark } = cloth((bet) =>
    chip.control.reportValidity() && edit(() => add(bet))
  );
  const { picture, rotor, ball, hub, number } = wheel();
  const steps = [""]; // The layout after each chip, like "red=2.00+straight:17=1.00".
  let [edits, turned] = [Promise.resolve(), 0];

  /** The house adds up the chips on each place, and says so in its quote. */
  async function add(bet) {
    const bets = [steps.at(-1), `${bet}=${chip.control.value}`].filter(Boolean).join("+");
    steps.push((await house.quote({ game: "roulette", bet: bets })).bet);
  }

  function edit(change) {
    const redraw = () => {
      const parts = partsOf(steps.at(-1));
      lay(Object.fromEntries(parts));
      fill(list, parts.map(([bet, amount]) => h("li", h("span", betTitle(bet)), decimal(amount))));
      fill(problem);
      changed(list);
    };
    edits = edits.then(change).then(redraw, (error) => fill(problem, refusal(error)));
  }

  async function draw({ outcome, roulette: { pocket, colour } }) {
    const [from, to] = [turned, angleOf(outcome)];
    turned = to;
    mark(null);
    fill(number);
    hub.setAttribute("class", "hub");
    ball.setAttribute("visibility", "visible");
    await Promise.all([
      animate(rotor, { rotate: [`${from - 720}deg`, `${to}deg`] }, { duration: 1600 }),
      animate(ball, { rotate: ["900deg", "0deg"], scale: [1.44, 1.44, 1] }, { duration: 1600 }),
    ]);
    hub.classList.add(colour);
    fill(number, pocket);
    fill(called, `${pocket} · ${t(`bet.${colour}`)}`);
    mark(outcome);
  }

  const tool = (key, change) =>
    h("button", { type: "button", onclick: () => edit(change) }, t(key));
  const tools = h(
    ".buttons",
    tool("roulette.undo", () => steps.length > 1 && steps.pop()),
    tool("roulette.clear", () => steps.at(-1) && steps.push("")),
  );
  called.ariaLive = "polite";
  return seat({
    game: "roulette",
    felt: h(".felt.roulette", h(".spinner", picture, called), layout),
    fields: [chip, problem, list, tools],
    terms: () => (steps.at(-1) ? { bet: steps.at(-1) } : null),
    verb: "table.spin",
    draw,
  });
}
