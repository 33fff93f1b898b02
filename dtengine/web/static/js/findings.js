// The verdict on a table, and each finding with its example.

import { byId, element, prose } from "./dom.js";

export function showReport({ verdict, findings, remarks }, goTo) {
  byId("verdict").className = verdict.tone;
  byId("verdict").replaceChildren(
    element("b", {}, verdict.text),
    element("span", {}, verdict.facts),
  );
  // Advice that has just been given is not repeated.
  byId("findings").replaceChildren(
    ...findings.map((each, at) =>
      finding({ ...each, help: each.help !== findings[at - 1]?.help && each.help }, goTo),
    ),
    ...remarks.map((remark) => element("li", {}, element("small", {}, ...prose(remark)))),
  );
}

function finding({ tone, code, message, example, picture, help, line, place }, goTo) {
  const words = element(
    "div",
    {},
    element("p", {}, code && element("b", {}, code), ...prose(message)),
    example && element("p", { className: "example" }, example),
    help && element("small", {}, ...prose(help)),
  );
  const link = line && element("button", { className: "quiet", onclick: () => goTo(line) }, place);
  return element("li", { className: tone }, picture && neighbourhood(picture), words, link);
}

function neighbourhood(squares) {
  const square = ({ kind, symbol }) => element("span", { className: kind }, symbol);
  return element(
    "span",
    { className: "neighbourhood", ariaHidden: "true" },
    ...squares.map(square),
  );
}
