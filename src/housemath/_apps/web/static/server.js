// The local server: the house's API and the calculators. A refusal is thrown as it came.

import { h } from "./dom.js";
import { decimal, t } from "./words.js";

let token;

async function send(path, options) {
  const gone = () => Promise.reject({ code: "no_server" });
  const reply = await fetch(new URL(`api/${path}`, import.meta.url), options).catch(gone);
  const body = await reply.json().catch(gone);
  if (!reply.ok) throw body;
  return body;
}

function post(path, body, signal) {
  const attempt = async () => {
    token ??= (await send("session")).token;
    const headers = { "Content-Type": "application/json", "X-Housemath-Token": token };
    return send(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  };
  return attempt().catch((error) => {
    if (error.code !== "bad_token") throw error;
    token = null; // The server was restarted.
    return attempt();
  });
}

/** Work that was left behind on other pages takes a moment to end, so `busy` is waited out. */
export async function askServer({ name, ...question }, signal) {
  for (let patience = 5;; patience--) {
    try {
      return await post(`calculate/${name}`, question, signal);
    } catch (error) {
      if (error.code !== "busy" || !patience) throw error;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}

let turn = Promise.resolve();

/** For the tables' questions: one at a time, leaving out those that are overtaken. */
export function askInTurn(question, signal) {
  const answer = turn.then(() => {
    signal?.throwIfAborted();
    return askServer(question);
  });
  turn = answer.catch(() => {});
  return answer;
}

let unanswered;

export const house = {
  status: () => send("house/status").then(showBalance),
  history: (query) => send(`house/history?${new URLSearchParams(query)}`),
  quote: (terms, signal) => post("house/quote", terms, signal),
  act: (action, step) => post("house/act", { action, step }),
  rotate: (client) => post("house/rotate", { client }),
  refill: () => post("house/refill").then(showBalance),

  /** A bet whose reply was lost keeps its key, so that trying again cannot play it twice. */
  async bet(terms) {
    const text = JSON.stringify(terms);
    if (unanswered?.text !== text) unanswered = { text, key: crypto.randomUUID() };
    const round = await post("house/bet", { ...terms, key: unanswered.key });
    unanswered = null;
    return round;
  },
};

let balance;
const shown = h("b", { id: "balance" });

export function showBalance(reply) {
  balance = reply.balance;
  shown.textContent = balance ? decimal(balance) : "…";
  return reply;
}

export function wallet() {
  showBalance({ balance });
  if (!balance) house.status().catch(() => {}); // A page that needs the house says why it failed.
  return h("p.wallet", shown, " ", t("chips"));
}
