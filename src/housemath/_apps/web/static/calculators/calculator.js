// The frame of every calculator: a form, and the library's answer beside it.

import { remember } from "../address.js";
import { fill, h, latest, reveal } from "../dom.js";
import { registry } from "../files.js";
import { form, valuesOf } from "../forms.js";
import { heading, refusal, waiting } from "../parts.js";
import { askPython } from "../python.js";
import { askServer } from "../server.js";
import { t } from "../words.js";

const ask = registry.served ? askServer : askPython;
const LONGEST = 400; // A longer list is drawn, and not listed.

/**
 * `example` fills the form at first, `fields(values)` builds it, `question(values)` says what to
 * ask the library, and `show(result, chart, values)` sets out the answer. One without
 * an example waits to be asked. `extra()` goes under its button, which says `verb`.
 */
export const calculator = ({ example, fields, question, show, verb = "calculate", extra }) =>
(
  linked,
  { page, leaving },
) => {
  const answer = h(".panel.stack.answer", { "aria-live": "polite" });
  const run = latest(
    async (signal, values) => {
      fill(answer, waiting(registry.served ? "working" : "working.here"));
      const asked = { ...(await question(values, sheet)), chart: true, longest: LONGEST };
      return { ...(await ask(asked, AbortSignal.any([signal, leaving]))), values };
    },
    ({ result, chart, values }) => fill(answer, show(result, chart, values)),
    (error) => leaving.aborted || fill(answer, refusal(error)),
  );
  const submit = (values, button) => {
    if (example) remember(values);
    run({ ...values, pressed: button?.name }).then(() => leaving.aborted || reveal(answer));
  };
  const first = Object.keys(linked).length ? linked : (example ?? {});
  const sheet = form(
    ".panel.stack",
    submit,
    fields(first),
    h("button.primary", t(verb)),
    extra?.(),
  );
  if (example) run(valuesOf(sheet));
  else fill(answer, h("p.empty", t(`page.${page}.start`)));
  return [heading(`page.${page}`), h(".split", sheet, answer)];
};
