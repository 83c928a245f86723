import { cloth } from "../art/cloth.js";
import { angleOf, wheel } from "../art/wheel.js";
import { refusal } from "../components.js";
import { fill, h } from "../dom.js";
import { AMOUNT, input } from "../forms.js";
import { betTitle, decimal, t } from "../i18n.js";
import { house } from "../server.js";
import { animate, notifyChanged, tablePage } from "./table.js";

const partsOf = (bets) => (bets ? bets.split("+").map((part) => part.split("=")) : []);

export default function roulette() {
  const chip = input("chip", "1", AMOUNT);
  const [list, problem, announcement] = [
    h("ul.placed"),
    h(""),
    h("p.verdict", t("roulette.start")),
  ];
  const { layout, lay, mark } = cloth((bet) =>
    chip.control.reportValidity() && edit(() => add(bet))
  );
  const { picture, rotor, ball, hub, number } = wheel();
  const steps = [""]; // The layout after each chip, like "red=2.00+straight:17=1.00".
  let [edits, wheelAngle] = [Promise.resolve(), 0];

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
      notifyChanged(list);
    };
    edits = edits.then(change).then(redraw, (error) => fill(problem, refusal(error)));
  }

  async function draw({ outcome, roulette: { pocket, colour } }) {
    const [from, to] = [wheelAngle, angleOf(outcome)];
    wheelAngle = to;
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
    fill(announcement, `${pocket} · ${t(`bet.${colour}`)}`);
    mark(outcome);
  }

  const tool = (key, change) =>
    h("button", { type: "button", onclick: () => edit(change) }, t(key));
  const tools = h(
    ".buttons",
    tool("roulette.undo", () => steps.length > 1 && steps.pop()),
    tool("roulette.clear", () => steps.at(-1) && steps.push("")),
  );
  announcement.ariaLive = "polite";
  return tablePage({
    game: "roulette",
    felt: h(".felt.roulette", h(".spinner", picture, announcement), layout),
    fields: [chip, problem, list, tools],
    terms: () => (steps.at(-1) ? { bet: steps.at(-1) } : null),
    verb: "table.spin",
    draw,
  });
}
