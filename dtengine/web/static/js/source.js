// The table being worked on: a file's name, its text, and which of its tables is meant.

import { recall, remember } from "./memory.js";

const MOST_UNDONE = 10;
const listeners = [];
let earlier = recall("earlier", []);

export let source = recall("source");

export const onChange = (listener) => listeners.push(listener);
export const canUndo = () => earlier.length > 0;

export function edit(changes) {
  source = { ...source, ...changes };
  remember("source", source);
  for (const listener of listeners) listener();
}

/** An edit that was not typed, so that the browser's own undo cannot take it back. */
export function replace(changes) {
  if (source) remember("earlier", (earlier = [...earlier, source].slice(-MOST_UNDONE)));
  edit(changes);
}

export function undo() {
  const last = earlier.pop();
  remember("earlier", earlier);
  edit(last);
}

/** Edits are kept for as long as the server is given the same table. */
export function begin(given) {
  if (source && JSON.stringify(given) === JSON.stringify(recall("given"))) return;
  remember("given", given);
  replace(given);
}
