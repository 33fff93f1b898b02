// A message that shows for as long as it takes to read.

import { byId, withCode } from "./dom.js";

let timer;

export function notify(text) {
  byId("notice").replaceChildren(...withCode(text));
  clearTimeout(timer);
  timer = setTimeout(dismiss, 2500 + 50 * text.length);
}

export function dismiss() {
  byId("notice").replaceChildren();
}
