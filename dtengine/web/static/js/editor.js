// The text box, and the line numbers beside it.

import { byId, element } from "./dom.js";

const [text, gutter] = [byId("text"), byId("gutter")];
let tones = new Map();

export function onTyping(listener) {
  text.oninput = () => listener(text.value);
  text.onscroll = () => (gutter.scrollTop = text.scrollTop);
}

export function show(content) {
  if (text.value !== content) text.value = content;
  number();
}

export function flag(findings) {
  tones = new Map(findings.toReversed().map(({ line, tone }) => [line, tone]));
  number();
}

/** Puts the caret at the end of a line, and that line in view. */
export function goTo(line) {
  const end = text.value.split("\n", line).join("\n").length;
  text.focus();
  text.setSelectionRange(end, end);
  text.scrollTop =
    (line - 0.5) * parseFloat(getComputedStyle(text).lineHeight) - text.clientHeight / 2;
}

function number() {
  const lines = document.createDocumentFragment();
  text.value.split("\n").forEach((_, at) => {
    const tone = tones.get(at + 1);
    lines.append(element("div", tone ? { className: tone } : {}, `${at + 1}`));
  });
  gutter.replaceChildren(lines);
  gutter.scrollTop = text.scrollTop;
}
