// The frame of every calculator: a form, and the library's answer beside it.

import { remember } from "../address.js";
import { heading, refusal, waiting } from "../components.js";
import { registry } from "../data.js";
import { fill, h, latestOnly, scrollToAnswer } from "../dom.js";
import { form, questionForm, valuesOf } from "../forms.js";
import { asTyped, language, retyped, t } from "../i18n.js";
import { askPython } from "../python.js";
import { askServer } from "../server.js";

const ask = registry.served ? askServer : askPython;
const LONGEST = 400; // A longer list is drawn, and not listed.

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/**
 * The page of a calculator for one of the library's `question`s. It takes:
 *   fields(field, values)        the form's layout; `field(name, options)` builds a declared field
 *   show(result, chart, text)    the answer's elements; `text` has the translated sentences
 * It may also take:
 *   aliases, separator           as for `questionForm`
 *   example                      the first values, if not the declared examples; null to wait
 *   overrides(values, form)      values of the request that no single field gives
 *   verb, extra()                the message on its button, and elements under it
 */
export function calculator({ question, fields, show, overrides, verb, extra, ...options }) {
  const declared = questionForm(question, options);
  const { example = declared.example } = options;

  return ({ lang, ...linked }, { page, pageSignal }) => {
    const answer = h(".panel.stack.answer", { "aria-live": "polite" });
    const run = latestOnly(
      async (signal, values) => {
        fill(answer, waiting(registry.served ? "working" : "working.here"));
        const request = {
          longest: LONGEST,
          ...declared.request(values),
          ...(await overrides?.(values, formElement)),
          chart: true,
        };
        return ask(request, AbortSignal.any([signal, pageSignal]));
      },
      ({ result, chart, translated }) => fill(answer, show(result, chart, translated)),
      (error) => pageSignal.aborted || fill(answer, refusal(error)),
    );
    const submit = (values, button) => {
      if (example) remember({ ...values, lang: language });
      run({ ...values, pressed: button?.name }).then(() =>
        pageSignal.aborted || scrollToAnswer(answer)
      );
    };
    const initial = Object.keys(linked).length
      ? mapValues(linked, (text) => retyped(text, lang))
      : mapValues(example ?? {}, asTyped);
    const formElement = form(
      ".panel.stack",
      submit,
      fields((name, more) => declared.field(name, initial, more), initial),
      h("button.primary", t(verb ?? "calculate")),
      extra?.(),
    );
    if (example) run(valuesOf(formElement));
    else fill(answer, h("p.empty", t(`page.${page}.start`)));
    return [heading(`page.${page}`), h(".split", formElement, answer)];
  };
}
