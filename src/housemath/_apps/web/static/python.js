// The library, in this browser: Pyodide in a worker.

import { readJson } from "./data.js";
import { language, languageHeader } from "./i18n.js";

let loading;
const pending = new Map();
let lastId = 0;

async function start() {
  const { missing } = await readJson("pyodide/status.json", { headers: languageHeader() });
  if (missing) throw new Error(missing);
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "The worker did not start."));
    worker.onmessage = ({ data }) => {
      if (data.failed) reject(new Error(data.failed));
      else if (data.ready) resolve(worker);
      else pending.get(data.id)(JSON.parse(data.reply));
      pending.delete(data.id);
    };
  });
}

/** Starts loading, once. It takes some seconds, so the page does this ahead of need. */
export function loadPython() {
  loading ??= start().catch(({ message }) => Promise.reject({ code: "no_python", message }));
  return loading;
}

export async function askPython({ name, ...question }) {
  const worker = await loadPython();
  const reply = await new Promise((resolve) => {
    pending.set(++lastId, resolve);
    worker.postMessage({
      id: lastId,
      name,
      question: JSON.stringify({ ...question, lang: language }),
    });
  });
  if (reply.code) throw reply;
  return reply;
}
