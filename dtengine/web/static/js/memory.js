// What survives a reload. It stays in this browser, and all its tabs share it.

import { notify } from "./notice.js";
import { say } from "./words.js";

const unkept = new Set(); // the keys whose last value found no room

export function recall(key, otherwise = null) {
  try {
    const kept = JSON.parse(localStorage.getItem(`dtengine.${key}`));
    return kept?.format === 1 ? kept.value : otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`dtengine.${key}`, JSON.stringify({ format: 1, value }));
    unkept.delete(key);
  } catch {
    unkept.add(key);
    notify(say("forgetful"));
  }
}

/** Calls the listener when another tab has stored something new under this key. */
export function onOtherTab(key, listener) {
  addEventListener("storage", (event) => {
    if (event.key === `dtengine.${key}` && recall(key) !== null) listener(recall(key));
  });
}

/** Has the browser ask before the page is left, while that would lose something. */
export function guard(wouldLose) {
  addEventListener("beforeunload", (event) => wouldLose() && event.preventDefault());
}

/** Keeps a control's setting. */
export function sticky(control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control[property] = recall(control.id, control[property]);
  control.addEventListener("change", () => remember(control.id, control[property]));
  return control;
}

guard(() => unkept.size > 0);
// A page that the Back button wakes has missed what other tabs did.
addEventListener("pageshow", (event) => event.persisted && location.reload());
