// The verdicts on a file and its decisions, and each finding with its example.

import { byId, element, withCode } from "./dom.js";
import { say } from "./i18n.js";

/** `on` has what the buttons do: `goTo` a finding's place, `try` its example, `choose` a decision. */
export function showReport({ verdict, findings, remarks, whole, decisions = [], choice }, on) {
  const hasSeveral = decisions.length > 1;
  showVerdict(byId("verdict"), verdict, hasSeveral && decisions[choice].name);
  byId("whole").hidden = byId("decisions-card").hidden = !hasSeveral;
  if (hasSeveral) showVerdict(byId("whole"), whole);
  showDecisions(hasSeveral ? decisions : [], choice, on);
  // Advice that has just been given is not repeated.
  byId("findings").replaceChildren(
    ...findings.map((each, at) =>
      finding({ ...each, help: each.help !== findings[at - 1]?.help && each.help }, on),
    ),
    ...remarks.map((remark) => element("li", {}, element("small", {}, ...withCode(remark)))),
  );
}

function showVerdict(holder, { tone, text, facts }, name) {
  holder.className = `verdict ${tone}`;
  holder.replaceChildren(element("b", {}, name && `${name}: `, text), element("span", {}, facts));
}

function showDecisions(decisions, choice, on) {
  const list = byId("decisions");
  const hadFocus = list.contains(document.activeElement);
  const entry = ({ name, verdict, feeders }, at) =>
    element(
      "button",
      { className: verdict.tone, ariaCurrent: `${at === choice}`, onclick: () => on.choose(at) },
      element("b", {}, name),
      element("span", {}, verdict.text),
      feeders && element("small", {}, feeders),
    );
  list.replaceChildren(...decisions.map(entry));
  if (hadFocus) list.children[choice]?.focus({ preventScroll: true });
}

function finding(found, on) {
  const { tone, label, message, example, inputs, feeds = [], picture, help, place } = found;
  const button = (text, onclick) => element("button", { className: "quiet", onclick }, text);
  const words = element(
    "div",
    {},
    element("p", {}, label && element("b", {}, label), ...withCode(message)),
    example && element("p", { className: "example" }, example),
    ...[...feeds, help].map((line) => line && element("small", {}, ...withCode(line))),
  );
  return element(
    "li",
    { className: tone },
    picture && neighbourhood(picture),
    words,
    inputs && button(say("try_it"), () => on.try(inputs)),
    place && button(place, () => on.goTo(found)),
  );
}

function neighbourhood(squares) {
  const square = ({ kind, symbol }) => element("span", { className: kind }, symbol);
  return element(
    "span",
    { className: "neighbourhood", ariaHidden: "true" },
    ...squares.map(square),
  );
}
