// The text box. A hidden copy behind it wraps in the same way, and numbers the lines.

import { byId, element } from "./dom.js";

const [text, gutter] = [byId("text"), byId("gutter")];
let lines = [];

export function onTyping(listener) {
  text.oninput = () => listener(text.value);
  text.onscroll = align;
  new ResizeObserver(align).observe(text);
}

/** Changes only the part that differs, so that a long text stays quick, and keeps its place. */
export function show(content) {
  if (text.value !== content) {
    const [start, oldEnd, newEnd] = difference(text.value, content);
    text.setRangeText(content.slice(start, newEnd), start, oldEnd, "end");
  }
  const before = lines;
  lines = content.split("\n");
  const [start, oldEnd, newEnd] = difference(before, lines);
  const [range, added] = [new Range(), new DocumentFragment()];
  for (const line of lines.slice(start, newEnd)) added.append(element("div", {}, line));
  range.setStart(gutter, start);
  range.setEnd(gutter, oldEnd);
  range.deleteContents();
  range.insertNode(added);
}

export function flag(findings) {
  for (const line of gutter.querySelectorAll("[class]")) line.removeAttribute("class");
  for (const { line, tone } of findings.toReversed())
    gutter.children[line - 1]?.setAttribute("class", tone);
}

/** Puts the caret at the end of a line, and that line in view. */
export function goTo(line) {
  const end = lines.slice(0, line).join("\n").length;
  text.focus();
  text.setSelectionRange(end, end);
  text.scrollTop = (gutter.children[line - 1]?.offsetTop ?? 0) - text.clientHeight / 2;
}

function align() {
  gutter.style.width = `${text.clientWidth}px`;
  gutter.style.translate = `0 ${-text.scrollTop}px`;
}

/** Where two texts or lists begin to differ, and where that ends in each. */
function difference(one, other) {
  let [start, oneEnd, otherEnd] = [0, one.length, other.length];
  while (start < Math.min(oneEnd, otherEnd) && one[start] === other[start]) start++;
  while (start < Math.min(oneEnd, otherEnd) && one[oneEnd - 1] === other[otherEnd - 1])
    [oneEnd, otherEnd] = [oneEnd - 1, otherEnd - 1];
  return [start, oneEnd, otherEnd];
}
