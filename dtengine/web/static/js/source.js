// The file being worked on, as `Source` in web/sources.py describes it, and its history.

import { createQueue } from "./engine.js";
import { History } from "./history.js";
import { onOtherTab, load, store } from "./storage.js";
import { notify } from "./notice.js";
import { say } from "./i18n.js";

const PAUSE_BETWEEN_STEPS = 1000; // milliseconds without typing, after which Undo has a new step
const listeners = [];
let typedAt = -Infinity;
let isOwn = false; // the last change was made in this tab

export const history = new History("", 1_000_000);
export const enqueueChange = createQueue(); // for all that changes the source, other than typing
export const onChange = (listener) => listeners.push(listener);
export let source = load("source");

export const isSameFile = (one, other) =>
  one.text === other.text && (!one.workbook || one.original === other.original);

/** A change that is not in the undo history, such as choosing another decision. */
export function amend(changes) {
  source = { ...source, ...changes };
  store("source", source);
  for (const listener of listeners) listener();
}

export function type(text) {
  if (performance.now() - typedAt > PAUSE_BETWEEN_STEPS) history.push(source, Boolean(text));
  else if (!text) history.push(source);
  [typedAt, isOwn] = [performance.now(), true];
  amend({ text });
}

/** Puts another source in its place, as one step. */
export function replace(other, isMinor = false) {
  if (source) history.push(source, isMinor);
  setSource(other);
}

export const undo = () => setSource(history.undo(source));
export const redo = () => setSource(history.redo(source));

function setSource(other) {
  [source, typedAt, isOwn] = [other, -Infinity, true];
  amend({});
}

/** Edits are kept for as long as the server is given the same table. */
export function begin(given) {
  const before = load("given");
  if (source && given.path && given.path === before?.path) return; // served-file.js takes over
  store("given", given);
  const isSame = before?.file === given.file && before.choice === given.choice;
  if (!source || !isSame || !isSameFile(before, given)) replace(given);
  else if (source.file === given.file && (!given.workbook || source.text === given.text))
    amend({ ...given, ...source, others: given.others, path: given.path });
}

// Tabs follow each other, so that an edit in one is always made on top of the other's.
onOtherTab("source", (theirs) => {
  if (isSameFile(source, theirs) && source.path === theirs.path) return;
  const isKept = [...history.earlier, ...history.later].some((step) => isSameFile(step, source));
  if (isOwn && !isKept) history.push(source); // both tabs changed it at once
  const choice = theirs.file === source.file ? source.choice : theirs.choice;
  [source, typedAt, isOwn] = [{ ...theirs, choice }, -Infinity, false];
  notify(say("other_tab"));
  for (const listener of listeners) listener();
});
