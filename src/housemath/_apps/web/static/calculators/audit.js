// A place to drop a history, and what its audit found.

import { chart } from "../chart.js";
import { collapsible, facts, libraryNote, numberFact, table } from "../components.js";
import { registry } from "../data.js";
import { h } from "../dom.js";
import { input, select } from "../forms.js";
import { decimal, displayName, gameTitle, number, percent, t, titles } from "../i18n.js";
import { calculator } from "./calculator.js";

const MAX_LISTED = 100;

const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject({ code: "unreadable", values: { name: file.name } });
    reader.readAsDataURL(file);
  });

function fields(field) {
  const onchange = ({ target }) => target.form.requestSubmit();
  return [
    input("history", null, { type: "file", multiple: true, required: true, onchange }),
    collapsible(
      t("audit.more"),
      input("seeds", null, { type: "file" }),
      select("game", "", ["", ...registry.games.map((game) => game.name)], gameTitle),
      field("decimal_mark"),
    ),
  ];
}

async function uploads(values, formElement) {
  if (values.pressed === "sample") return { sample: true, game: null, decimal_mark: null };
  const chosen = [...formElement.elements.history.files];
  // Before they are read, which for a huge file would stop the browser.
  if ([...chosen, values.seeds].reduce((sum, file) => sum + file.size, 0) > registry.upload) {
    throw { code: "too_large", values: { most: `${registry.upload}` } };
  }
  const files = {};
  for (const [i, file] of chosen.entries()) {
    // Two files may share a name, and neither may be lost.
    const name = Object.hasOwn(files, file.name) ? `${i + 1} ${file.name}` : file.name;
    files[name] = await base64(file);
  }
  const seeds = values.seeds.size > 0 && { seeds: await base64(values.seeds) };
  return { files, ...seeds };
}

function verdict(result, text) {
  const { mismatched, all_clear, unconfirmed_payouts, payouts_not_checked, without_commitment } =
    result;
  const [tone, key] = mismatched
    ? ["bad", "mismatch"]
    : all_clear
    ? ["good", "match"]
    : ["", "partly"];
  const payouts = unconfirmed_payouts ? { unconfirmed_payouts } : { payouts_not_checked };
  const caveats = Object.entries({ ...payouts, without_commitment }).filter(([, count]) => count);
  return [
    h(`p.notice.${tone}`, t(`audit.${key}`)),
    caveats.map(([name, count]) => h("p.note", t(`audit.${name}`, { count: number(count) }))),
    result.skipped.alarm &&
    h("p.notice.bad", t("audit.skipped", { count: number(result.skipped.rounds) })),
    (text.not_read ?? []).map(libraryNote),
  ];
}

function oddsCheck({ bets, alarm, detectable_edge: edge }) {
  if (alarm) return h("p.notice.bad", t("audit.alarm"));
  return bets > 0 && h("p", edge ? t("audit.quiet", { edge: percent(edge, 1) }) : t("audit.few"));
}

function totals(rows) {
  const header = [
    "audit.currency",
    "audit.bets",
    "history.staked",
    "figure.expected_loss",
    "history.loss",
  ];
  const expected = ({ expected_loss: loss, priced_bets: count, bets }) =>
    loss === null
      ? "–"
      : count < bets
      ? t("audit.on", { loss: decimal(loss), count: number(count) })
      : decimal(loss);
  const line = (
    total,
  ) => [
    total.currency ? displayName("currency", total.currency) : "–",
    number(total.bets),
    decimal(total.staked),
    expected(total),
    decimal(total.loss),
  ];
  return rows.length > 0 && table(t("history.cost"), titles(...header), rows.map(line));
}

function problems({ problems: all, mismatched }) {
  const header = ["audit.place", "field.nonce", "audit.problem", "audit.found", "audit.expected"];
  const line = (
    problem,
  ) => [
    `${problem.file}:${problem.line}`,
    problem.nonce,
    t(`audit.kind.${problem.kind}`),
    problem.found,
    problem.expected,
  ];
  const shown = all.slice(0, MAX_LISTED);
  const caption = t("audit.problems", { shown: shown.length, all: number(mismatched) });
  return shown.length > 0 && table(caption, titles(...header), shown.map(line), "lllll");
}

function show(result, spec, text) {
  const reason = (group, i) =>
    h("p.note", t("audit.reason", { ...group, ...text.not_checked[i], bets: number(group.bets) }));
  const misses = result.problems.slice(0, MAX_LISTED).map((problem, i) =>
    `${problem.file}:${problem.line}: ${text.problems[i].detail}`
  );
  const partChart = (part) => {
    const isBalance = part.data.values[0]?.line;
    const caption = isBalance ? part.title.text : t("audit.evidence");
    return chart(caption, { ...part, config: spec.config });
  };
  return [
    facts(
      ["bets", "verified", "mismatched", "unchecked", "paid_right"].map((key) =>
        numberFact(`audit.${key}`, result[key])
      ),
    ),
    verdict(result, text),
    problems(result),
    result.not_checked.slice(0, MAX_LISTED).map(reason),
    totals(result.totals),
    oddsCheck(result.evidence),
    spec?.vconcat.map(partChart),
    collapsible(
      t("audit.report"),
      [...text.verdict, ...misses, ...text.notes].map(libraryNote),
    ),
  ];
}

const view = calculator({
  question: "audit",
  example: null,
  fields,
  overrides: uploads,
  show,
  verb: "audit.run",
  extra: () => h("button", { name: "sample", formnovalidate: true }, t("audit.sample")),
});

/** The whole page takes a drop, or else the browser would open a file dropped beside the field. */
export function audit(_, context) {
  const whileHere = { signal: context.pageSignal };
  const ondrop = (event) => {
    if (event.target.name === "seeds") return;
    event.preventDefault();
    if (!event.dataTransfer.files.length) return;
    const field = document.querySelector("[name=history]");
    field.files = event.dataTransfer.files;
    field.form.requestSubmit();
  };
  addEventListener("dragover", (event) => event.preventDefault(), whileHere);
  addEventListener("drop", ondrop, whileHere);
  return view({}, context);
}
