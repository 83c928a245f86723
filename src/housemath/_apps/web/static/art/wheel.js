// A roulette wheel with one zero.

import { registry } from "../data.js";
import { svg } from "../dom.js";

// deno-fmt-ignore
const ORDER = [
  0, 32, 15, 19, 4, 21, 2, 25, 17, 34, 6, 27, 13, 36, 11, 30, 8, 23, 10,
  5, 24, 16, 33, 1, 20, 14, 31, 9, 22, 18, 29, 7, 28, 12, 35, 3, 26,
];
const STEP = 360 / ORDER.length;

export const colourOf = (pocket) =>
  ["red", "black"].find((colour) => registry.roulette[colour].includes(pocket)) ?? "green";

/** How far to turn the wheel, in degrees, to bring a pocket to the top. */
export const angleOf = (pocket) => -STEP * ORDER.indexOf(pocket);

function sector(outer, inner) {
  const [x, y] = [Math.sin(Math.PI / ORDER.length), -Math.cos(Math.PI / ORDER.length)];
  return `M${-x * outer} ${y * outer}H${x * outer}L${x * inner} ${y * inner}H${-x * inner}z`;
}

const pocket = (number, i) =>
  svg(
    `g.${colourOf(number)}`,
    { transform: `rotate(${i * STEP})` },
    svg("path", { d: sector(90, 58) }),
    svg("path.well", { d: sector(73, 58) }),
    svg("text", { y: -78.5 }, `${number}`),
  );

export function wheel() {
  const rotor = svg("g.rotor", ORDER.map(pocket));
  const ball = svg("g.ball", { visibility: "hidden" }, svg("circle", { cy: -65.5, r: 4.2 }));
  const hub = svg("circle.hub", { r: 27 });
  const number = svg("text.number", { y: 10 });
  const picture = svg(
    "svg.wheel",
    { viewBox: "-100 -100 200 200", "aria-hidden": "true" },
    svg("circle.rim", { r: 99 }),
    rotor,
    svg("circle.cone", { r: 58 }),
    svg("circle.ring", { r: 43 }),
    hub,
    number,
    ball,
  );
  return { picture, rotor, ball, hub, number };
}
