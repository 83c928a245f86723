// The methodology: how each number is known, and the published figures with their runs.

import { chart } from "../chart.js";
import { collapsible, heading, table } from "../components.js";
import { published } from "../data.js";
import { h } from "../dom.js";
import { betTitle, displayName, gameTitle, language, number, percent, t } from "../i18n.js";

const SHARES = /^(rtp|hit_rate|difference|ahead|lasted|equity|chance|broke|run_of_\d+|\w+_edge)$/;

function quantityTitle({ quantity }) {
  const [, length] = quantity.split("run_of_");
  return length ? t("report.run", { length }) : t(`report.quantity.${quantity}`);
}

function title({ section, game, subject }) {
  if (section === "mistakes") return displayName("choice", subject);
  if (section === "plans") return displayName("plan", subject);
  if (section === "poker") return subject;
  if (section === "streaks") return betTitle(subject);
  const plain = game.startsWith("slots/") || game === "blackjack" || subject === "all";
  return plain ? gameTitle(game) : `${gameTitle(game)} · ${betTitle(subject)}`;
}

function figures(caption, entries) {
  const write = (entry, value) => (SHARES.test(entry.quantity) ? percent : number)(value, 3);
  const columns = Object.entries({
    what: title,
    figure: quantityTitle,
    found: (entry) => write(entry, entry.figure.value),
    margin: (entry) => entry.margin !== null && `±${write(entry, entry.margin)}`,
    counted: (entry) => entry.counted && write(entry, entry.counted.value),
    verdict: (entry) => entry.holds !== null && t(entry.holds ? "report.holds" : "report.fails"),
    rounds: (entry) => number(entry.rounds),
    rules: (entry) => h("code", entry.fingerprint),
  }).filter(([, cell]) => entries.some(cell));
  const header = columns.map(([key]) => t(`report.column.${key}`));
  return table(
    caption,
    header,
    entries.map((entry) => columns.map(([, cell]) => cell(entry))),
    "ll",
  );
}

/** A check is a claim and its verdict, with its figures folded under it. */
function claim(caption, entries) {
  const holds = entries.every((entry) => entry.holds);
  const verdict = h(`b.${holds ? "holds" : "fails"}`, t(holds ? "report.holds" : "report.fails"));
  return collapsible([caption, " ", verdict], figures(t("report.table"), entries));
}

function section(report, name) {
  const caption = t(`report.section.${name}`);
  const entries = report.entries.filter((entry) => entry.section === name);
  if (report.report === "checks") return claim(caption, entries);
  const [rows, spec] = [figures(caption, entries), report.charts[language][name]];
  if (!spec) return rows;
  for (const row of spec.data.values) {
    const entry = report.entries[row.entry];
    row.name = name === "streaks" ? `${title(entry)}, ${quantityTitle(entry)}` : title(entry);
  }
  return h(".stack", chart(caption, spec), collapsible(t("report.table"), rows));
}

function reportPanel(name) {
  const report = published[name];
  const sections = new Set(report.entries.map((entry) => entry.section));
  const run = { date: report.date, server: report.server_seed, client: report.client_seed };
  return h(
    "section.panel.stack",
    h("h2", t(`report.name.${name}`)),
    h("p", t(`report.name.${name}.about`)),
    name !== "checks" && h("p.note", t("report.chart")),
    h(`.stack.${name}`, [...sections].map((key) => section(report, key))),
    h("p.note", t("report.run.about", run), " ", h("code", `housemath report ${name} --check`)),
  );
}

const prose = (key, list, points) =>
  h(
    "section.panel.stack",
    h("h2", t(`report.${key}`)),
    h(`${list}.points`, points.map((point) => h("li", t(`report.${key}.${point}`)))),
  );

export default () => [
  heading("page.method"),
  h(
    ".halves",
    prose("known", "ul", ["exact", "computed", "measured", "which"]),
    prose("made", "ol", ["commit", "client", "draw", "rule", "reveal"]),
  ),
  prose("never", "ul", ["money", "odds", "seed", "nudge", "rules"]),
  ["checks", "engine", "guides"].map(reportPanel),
];
