// Forms. A game's settings come from the registry, and their names start with "set.".

import { collapsible } from "./components.js";
import { gameNamed, registry } from "./data.js";
import { fill, h } from "./dom.js";
import { displayName, gameTitle, hasMessage, t } from "./i18n.js";

const AS_TYPED = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

const COUNT = { inputmode: "numeric" };
export const AMOUNT = { inputmode: "decimal" };
export const MONOSPACE = { class: "mono" };

function labelled(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** A text field, labelled by the message `field.KEY` and explained by `field.KEY.hint`. */
export function input(name, value, { key = name, ...attributes } = {}) {
  const hint = hasMessage(`field.${key}.hint`) && t(`field.${key}.hint`);
  return labelled(
    t(`field.${key}`),
    h("input", { name, value, ...AS_TYPED, ...attributes }),
    hint,
  );
}

/** A link's value that is not among the choices is added, so that no other is taken for it. */
const options = (choices, value, title) =>
  [...new Set([...choices, value ?? choices[0]])].map((choice) =>
    h("option", { value: choice, selected: choice === value }, title(choice))
  );

/** A list. Its choices are titled by the messages `NAME.CHOICE`, unless a function does that. */
export function select(name, value, choices, titleOf = (choice) => displayName(name, choice)) {
  const title = (choice) => (choice ? titleOf(choice) : t(`field.${name}.unset`));
  return labelled(t(`field.${name}`), h("select", { name }, options(choices, value, title)));
}

export const checkbox = (name, checked, attributes) =>
  h(
    "label.check",
    h("input", { type: "checkbox", name, checked, ...attributes }),
    t(`field.${name}`),
  );

export const row = (...fields) => h(".row", fields);

export function settingFields(game, values, except = [], maxVisible = 4) {
  const fields = game.settings
    .filter((setting) => !except.includes(setting.name))
    .map(({ name: key, choices, default: defaultValue }) => {
      const [name, title] = [`set.${key}`, (choice) => displayName("choice", choice)];
      const value = values[name] ?? `${defaultValue ?? ""}`;
      const control = choices.length
        ? h("select", { name }, options(choices, value, title))
        : h("input", { name, value, ...AS_TYPED });
      return labelled(displayName("setting", key), control);
    });
  if (fields.length > maxVisible) return collapsible(t("settings"), row(fields));
  return fields.length > 0 && row(fields);
}

/** A list of games, then the chosen one's own `fields(game, values)` and its settings. */
export function gameFields(games, values, fields) {
  const gameOwnFields = h(".stack");
  const draw = (name, current) => {
    const game = gameNamed(name);
    fill(gameOwnFields, fields(game, current), settingFields(game, current));
  };
  const names = games.map((game) => game.name);
  const first = names.includes(values.game) ? values.game : names[0];
  const onchange = ({ target }) => {
    const kept = Object.entries(valuesOf(target.form)).filter(([key]) => !/^(set\.|bet)/.test(key));
    draw(target.value, Object.fromEntries(kept));
  };
  draw(first, values);
  const list = h("select", { name: "game", onchange }, options(names, first, gameTitle));
  return [labelled(t("field.game"), list), gameOwnFields];
}

export const valuesOf = (form) => Object.fromEntries(new FormData(form));

export const settingsOf = (values) =>
  Object.fromEntries(
    Object.entries(values)
      .filter(([name, value]) => name.startsWith("set.") && value !== "")
      .map(([name, value]) => [name.slice(4), value]),
  );

/**
 * The form of one of the library's questions, built from the parameters that it declares.
 * `aliases` gives a field another name in the form and its links than in a request, and
 * `separator` stands between the values of a parameter that takes several.
 */
export function questionForm(question, { aliases = {}, separator } = {}) {
  const params = registry.questions[question].map((param) => ({
    ...param,
    fieldName: aliases[param.name] ?? param.name,
  }));

  /** A parameter's field. `title` names each choice of a list; the rest goes to `input`. */
  function field(name, values, { title, ...attributes } = {}) {
    const param = params.find((candidate) => candidate.name === name);
    const { fieldName, kind, choices, required } = param;
    const value = values[fieldName];
    if (kind === "switch") return checkbox(fieldName, Boolean(value));
    if (choices.length) {
      const unset = required || param.default ? [] : [""];
      return select(fieldName, value ?? param.default, [...unset, ...choices], title);
    }
    const keyboard = { count: COUNT, amount: AMOUNT }[kind];
    return input(fieldName, value, { required, ...keyboard, ...attributes });
  }

  function requestValue({ fieldName, kind, variadic }, values) {
    const value = values[fieldName];
    if (kind === "settings") return settingsOf(values);
    if (!value) return undefined;
    if (kind === "switch") return true;
    if (!variadic || !separator) return value;
    return value.split(separator.trim() || /\s+/).filter((part) => part.trim());
  }

  /** What to ask the library. Empty fields are left out. */
  const request = (values) => ({
    name: question,
    ...Object.fromEntries(params.map((param) => [param.name, requestValue(param, values)])),
  });

  const examples = params
    .filter(({ example }) => example !== null)
    .map(({ fieldName, example }) => [fieldName, [example].flat().join(separator)]);
  return { field, request, example: Object.fromEntries(examples) };
}

export function form(selector, submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(valuesOf(event.target), event.submitter);
  };
  return h(`form${selector}`, { onsubmit }, content);
}

/** Radio buttons, the first one chosen, titled by the messages `KIND.CHOICE`. */
export function radioGroup(name, all, kind) {
  const one = (value, i) =>
    h(
      "label",
      h("input", { type: "radio", name, value, checked: i === 0 }),
      h("span", displayName(kind, value)),
    );
  return h("fieldset.choices", h("legend", t(`field.${name}`)), h("", all.map(one)));
}
