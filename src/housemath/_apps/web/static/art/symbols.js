// The slots' symbols, each on a square of 48. A shape is [fill, path], or [stroke, path, width].

import { svg } from "../dom.js";
import { displayName } from "../i18n.js";

const oval = (x, y, a, b = a) =>
  `M${x - a} ${y}a${a} ${b} 0 1 0 ${2 * a} 0a${a} ${b} 0 1 0 ${-2 * a} 0`;

function star(points, outer, inner) {
  const corner = (_, i) => {
    const [radius, angle] = [i % 2 ? inner : outer, (i * Math.PI) / points];
    return `${24 + radius * Math.sin(angle)} ${24 - radius * Math.cos(angle)}`;
  };
  return `M${Array.from({ length: 2 * points }, corner).join("L")}z`;
}

const [INK, WHITE, LEAF, BARK, GOLD] = ["#2b2a33", "#fff", "#4d8f4a", "#7a5233", "#eeb024"];
const stalk = [[BARK, "M24 15q0-6 2-9", 2.5], [LEAF, "M26 10q3-7 11-5-2 8-11 5"]];
const eyes = (
  y,
) => [[WHITE, oval(19, y, 3) + oval(29, y, 3)], [INK, oval(19, y, 1.4) + oval(29, y, 1.4)]];

const SHAPES = {
  Apple: [
    ["#d23c35", "M24 15C12 8 4 18 8 31c3 10 10 14 16 11 6 3 13-1 16-11 4-13-4-23-16-16"],
    ...stalk,
  ],
  Bee: [
    ["#a9d5ee", oval(19, 14, 6, 9) + oval(29, 15, 5, 7)],
    [GOLD, oval(24, 30, 17, 12)],
    [INK, "M17 21v18M26 20v20M4 30h3", 4],
    [INK, oval(35, 28, 1.8)],
  ],
  Cherry: [[LEAF, "M14 28Q18 13 30 6q-1 12 4 24", 2.5], [LEAF, "M30 6q9-3 13 5-9 3-13-5"], [
    "#a81d3b",
    oval(14, 33, 9) + oval(34, 35, 9),
  ]],
  Peach: [["#f59a6b", oval(24, 28, 17, 16)], ["#d96a45", "M24 13q-9 14-1 29", 2], ...stalk],
  Pear: [["#b5c241", "M24 11c-8 0-6 9-11 16-6 9 0 18 11 18s17-9 11-18c-5-7-3-16-11-16"], ...stalk],
  Plum: [["#69408f", oval(24, 29, 14, 16)], ["#a585c6", "M16 26q1-6 6-8", 2.5], ...stalk],

  Crab: [
    ["#c8452f", "M13 30l-9 2m10 3-8 5m29-10 9 2m-10 3 8 5M14 26l-5-9m25 9 5-9", 2.5],
    [
      "#df563c",
      `${
        oval(24, 30, 14, 10)
      }M9 19C1 17 2 7 7 6l2 7 5-5c3 5 1 11-5 11M39 19c8-2 7-12 2-13l-2 7-5-5c-3 5-1 11 5 11`,
    ],
    ...eyes(21),
  ],
  Kelp: [["#3e8a55", "M24 44c-9-12 8-22-1-39M22 43C8 36 17 25 9 16M26 43c13-7 5-18 13-27", 5]],
  Mussel: [["#34487a", "M7 41C6 24 20 5 34 7s9 22-3 28C23 39 14 41 7 41"], [
    "#92a5d6",
    "M14 30q5 1 7 6M19 21q9 2 12 10M26 13q8 2 11 10",
    1.8,
  ]],
  Octopus: [
    [
      "#9a55a8",
      "M16 27C14 36 7 38 5 33M21 28c1 11-3 15-7 14M27 28c-1 11 3 15 7 14M32 27c2 9 9 11 11 6",
      4.5,
    ],
    ["#9a55a8", oval(24, 18, 13)],
    ...eyes(20),
  ],
  Pearl: [["#e5a9b8", "M8 31C-2 12 14 4 24 5c10-1 26 7 16 26z"], [
    "#c47c92",
    "M4 31h40C42 46 6 46 4 31",
  ], [WHITE, oval(24, 26, 8.5)]],
  Snail: [
    ["#d9b36c", "M3 40q8-6 29-7l2-12c2-5 10-4 9 3-1 9-2 16-11 16z"],
    ["#9c6335", oval(20, 24, 13)],
    ["#f1d9a8", "M20 24a3 3 0 1 1 4 3c-10 4-15-11-3-12", 2],
    [BARK, "M37 18l-2-7m6 7 3-7", 1.5],
  ],
  Starfish: [["#ee8a3a", star(5, 18, 6), 6], ["#ee8a3a", star(5, 18, 6)], [
    "#fde3bf",
    oval(24, 24, 2) + oval(24, 14, 1.4) + oval(33, 21, 1.4) + oval(15, 21, 1.4) +
    oval(30, 32, 1.4) + oval(18, 32, 1.4),
  ]],
  Urchin: [["#46325e", star(16, 22, 10)], ["#76589a", oval(24, 24, 8)]],
  Wave: [["#1f82bd", "M3 41C10 32 10 9 28 8c9 0 15 6 14 13-5-5-14-3-14 5 0 7 9 11 17 9v6z"], [
    "#d3eefb",
    "M13 35c4-7 4-20 16-21",
    2.5,
  ]],

  Comet: [["#8fd2e8", "M9 26 44 4 38 17l6-1-22 23z"], ["#238bb8", oval(15, 33, 10)], [
    WHITE,
    oval(13, 31, 3.5),
  ]],
  Dust: [[
    "#a4937e",
    oval(14, 15, 4) + oval(31, 11, 2.5) + oval(26, 25, 5) + oval(39, 22, 3) + oval(11, 31, 2.5) +
    oval(20, 39, 3.5) + oval(36, 37, 4),
  ]],
  Earth: [["#2f7fc4", oval(24, 24, 19)], [
    "#63b267",
    "M12 11q8-6 13-3l-4 7-6 4 5 5 6 3-3 11-5-3-2-9-8-6zM33 10q9 6 9 16l-6 6-2-9-5-4z",
  ]],
  Meteor: [["#7b6f6a", "M8 20l9-12 16 1 9 13-4 15-15 5-13-8z"], [
    "#574d4a",
    oval(19, 20, 4) + oval(31, 29, 5) + oval(19, 33, 2.5),
  ]],
  Moon: [["#8794b3", "M27 5a19 19 0 1 0 16 26A16 16 0 0 1 27 5"]],
  Nova: [["#b2479b", star(8, 23, 9)], ["#fbe1f3", star(4, 12, 4)]],
  Rocket: [["#d6483b", "M17 25 9 38l10-3h10l10 3-8-13z"], [GOLD, "M20 35h8l-4 11z"], [
    "#b9c3cf",
    "M24 2c10 9 9 23 6 33H18C15 25 14 11 24 2",
  ], ["#28679b", oval(24, 18, 4)]],
  Saturn: [["#d9a55b", oval(24, 24, 13)], ["#8b5e34", "M12 22C-6 34 8 36 26 28S52 12 34 16", 3]],
  Star: [[GOLD, star(5, 21, 9)]],
  Sun: [["#ee7f22", star(12, 23, 15)], ["#fbc93d", oval(24, 24, 12.5)]],
};

const shape = ([colour, d, width]) =>
  svg(
    "path",
    width ? { d, fill: "none", stroke: colour, "stroke-width": width } : { d, fill: colour },
  );

export const symbol = (name) =>
  svg(
    "svg.symbol",
    { viewBox: "0 0 48 48", role: "img", "aria-label": displayName("symbol", name) },
    SHAPES[name]?.map(shape) ?? svg("text", { x: 24, y: 30, "text-anchor": "middle" }, name),
  );
