// What survives a reload. It stays in this browser: the server keeps nothing.

import { notify } from "./notice.js";
import { say } from "./words.js";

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
  } catch {
    notify(say("forgetful"));
  }
}

/** Keeps a control's setting. */
export function sticky(control) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control[property] = recall(control.id, control[property]);
  control.addEventListener("change", () => remember(control.id, control[property]));
  return control;
}
