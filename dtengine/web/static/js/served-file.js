// Under `serve --write`: saving to the file, and following what other editors do to it.
// The stored `given` is the file as the page last saw it on the disk.

import { byId } from "./dom.js";
import { ask, pause } from "./engine.js";
import { downloadSource } from "./files.js";
import { onOtherTab, recall, remember } from "./memory.js";
import { notify } from "./notice.js";
import { amend, history, inTurn, isSameFile, onChange, replace, source } from "./source.js";
import { say } from "./words.js";

const PAUSE_BETWEEN_LOOKS = 700; // milliseconds
const clash = byId("clash");
let known;
let trouble = ""; // why the file could not be read
let hasDraft = false; // a cell has typing that is not yet in the source
let answerClash = () => {};

export function setUp(given) {
  known = recall("given", given);
  onOtherTab("given", (seen) => {
    known = seen;
    clash.close(); // the other tab has settled it
    show();
  });
  onChange(show);
  byId("save").hidden = byId("saved").hidden = false;
  byId("save").onclick = () => inTurn(save);
  byId("download-mine").onclick = () => downloadSource(source);
  clash.onclose = () => answerClash(clash.returnValue);
  clash.oncancel = (event) => event.preventDefault();
  show();
  watch();
}

const isOpen = () => source.path === known.path;

export function noteDraft(isNow) {
  if (hasDraft !== (hasDraft = isNow) && known) show();
}

function show() {
  const isSaved = isSameFile(source, known) && !trouble && !hasDraft;
  byId("save").title = known.path;
  byId("save").disabled = !isOpen() || isSaved;
  byId("saved").textContent =
    trouble || say(!isOpen() ? "another_file" : isSaved ? "saved" : "unsaved");
}

function know(given) {
  remember("given", (known = given));
}

/** While another file is open, a change on the disk waits, so that it still clashes later. */
async function watch() {
  for (; ; await pause(PAUSE_BETWEEN_LOOKS)) if (isOpen()) await look();
}

async function look() {
  const before = known;
  const { given, refusal } = await ask("file", { stamp: known.stamp ?? "" }).catch((error) => ({
    refusal: error.message,
  }));
  trouble = refusal ?? "";
  if (given) await inTurn(() => before === known && isOpen() && follow(given));
  // Undo may bring back a text with older feeders too.
  if (isOpen() && `${source.others}` !== `${known.others}`) amend({ others: known.others });
  show();
}

async function save() {
  if (!isOpen()) return;
  const saving = source;
  const { isSaved, given } = await ask("save", { ...saving, stamp: known.stamp ?? "" });
  if (!isSaved) return follow(given);
  know(given);
  trouble = "";
  amend(saving === source ? { ...given, choice: source.choice } : {});
}

/** Whichever version gives way is one Undo away. */
async function follow(given) {
  if (given.path !== known.path) {
    know(given);
    replace(given);
    return notify(say("served_another"));
  }
  const theirs = { ...given, choice: source.choice };
  const needsChoice = !isSameFile(given, known) && !isSameFile(given, source);
  const choice = needsChoice && (isSameFile(source, known) ? "theirs" : await asked(theirs));
  if (choice === null) return;
  know(given);
  if (choice === "mine") history.push(theirs);
  // A text takes the line ends that the file has now. A workbook's bytes are the work itself.
  const { original } = source.workbook ? source : given;
  if (choice !== "theirs") return amend({ original });
  replace(theirs);
  notify(say("followed"));
}

/** "mine" or "theirs", or null if the question was closed without an answer. */
async function asked(theirs) {
  byId("download-theirs").onclick = () => downloadSource(theirs);
  clash.returnValue = "";
  clash.showModal();
  return (await new Promise((resolve) => (answerClash = resolve))) || null;
}
