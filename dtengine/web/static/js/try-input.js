// Trying an input: a field for each of the model's inputs, and the engine's answer.

import { byId, element, withCode } from "./dom.js";
import { ask, coalesced } from "./engine.js";
import { source } from "./source.js";
import { say } from "./i18n.js";

const [card, form, answer] = ["try", "inputs", "answer"].map(byId);
const typed = new Map(); // by the input's name, so that it outlasts an edit of the table
let fields = [];
let light;

/** `onAnswer` is given the numbers of the rows that decide. */
export function setUp(onAnswer) {
  light = onAnswer;
  card.ontoggle = decide;
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => {
    typed.set(target.name, target.value);
    decide();
  };
}

export function show(inputs) {
  const isSame = JSON.stringify(inputs) === JSON.stringify(fields);
  fields = inputs;
  if (!isSame) form.replaceChildren(...fields.map(field));
  decide();
}

/** An example may also give what is no field yet, such as a value that no feeder gives. */
export function fill(example) {
  typed.clear();
  for (const [name, text] of example) {
    typed.set(name, text);
    if (!fields.some((each) => each.name === name)) fields = [...fields, { name, choices: [] }];
  }
  form.replaceChildren(...fields.map(field));
  card.open = true;
  decide();
}

function field({ name, hint = "", choices }) {
  const value = typed.get(name) ?? "";
  const options = [...new Set(["", ...choices, value])].map((text) => new Option(text, text));
  const control = choices.length
    ? element("select", { name }, ...options)
    : element("input", { name, placeholder: hint, autocomplete: "off", spellcheck: false });
  control.value = value;
  return element("label", {}, element("span", {}, name), control);
}

const decide = coalesced(async () => {
  const inputs = fields.map(({ name }) => [name, typed.get(name) ?? ""]);
  const isAsked = card.open && inputs.some(([, text]) => text);
  answer.ariaBusy = "true";
  const view = isAsked
    ? await ask("try", { ...source, inputs }).catch((error) => ({ cause: error.message }))
    : { cause: say("fill_in") };
  const { tone = "", text = "", cause, feeds = [], rules = [] } = view;
  Object.assign(answer, { className: tone, ariaBusy: "false" });
  answer.replaceChildren(
    element("b", {}, ...withCode(text)),
    ...[cause, ...feeds].map((line) => element("small", {}, ...withCode(line))),
  );
  light(rules);
});
