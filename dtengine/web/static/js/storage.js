// The browser's local storage. It survives a reload, and all tabs share it.

import { notify } from "./notice.js";
import { say } from "./i18n.js";

const unstored = new Set(); // the keys whose last value did not fit

export function load(key, otherwise = null) {
  try {
    const kept = JSON.parse(localStorage.getItem(`dtengine.${key}`));
    return kept?.format === 1 ? kept.value : otherwise;
  } catch {
    return otherwise;
  }
}

export function store(key, value) {
  try {
    localStorage.setItem(`dtengine.${key}`, JSON.stringify({ format: 1, value }));
    unstored.delete(key);
  } catch {
    unstored.add(key);
    notify(say("forgetful"));
  }
}

/** Calls the listener when another tab has stored something new under this key. */
export function onOtherTab(key, listener) {
  addEventListener("storage", (event) => {
    if (event.key === `dtengine.${key}` && load(key) !== null) listener(load(key));
  });
}

/** Has the browser ask before the page is left, while that would lose something. */
export function confirmLeaving(wouldLose) {
  addEventListener("beforeunload", (event) => wouldLose() && event.preventDefault());
}

/** Keeps a control's setting. */
export function persistent(control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control[property] = load(control.id, control[property]);
  control.addEventListener("change", () => store(control.id, control[property]));
  return control;
}

confirmLeaving(() => unstored.size > 0);
// A page that the Back button restores has missed what other tabs did.
addEventListener("pageshow", (event) => event.persisted && location.reload());
