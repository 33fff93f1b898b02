// Under `serve --write`: saving to the file, and following what other editors do to it.
// The stored `given` is the file as the page last saw it on the disk.

import { byId } from "./dom.js";
import { ask, pause } from "./engine.js";
import { downloadSource } from "./files.js";
import { onOtherTab, load, store } from "./storage.js";
import { notify } from "./notice.js";
import { amend, history, enqueueChange, isSameFile, onChange, replace, source } from "./source.js";
import { say } from "./i18n.js";

const POLL_INTERVAL = 700; // milliseconds
const clash = byId("clash");
let onDisk;
let readError = ""; // why the file could not be read
let hasDraft = false; // a cell has typing that is not yet in the source
let answerClash = () => {};

export function setUp(given) {
  onDisk = load("given", given);
  onOtherTab("given", (seen) => {
    onDisk = seen;
    clash.close(); // the other tab has settled it
    show();
  });
  onChange(show);
  byId("save").hidden = byId("saved").hidden = false;
  byId("save").onclick = () => enqueueChange(save);
  byId("download-mine").onclick = () => downloadSource(source);
  clash.onclose = () => answerClash(clash.returnValue);
  clash.oncancel = (event) => event.preventDefault();
  show();
  watch();
}

const isOpen = () => source.path === onDisk.path;

export function noteDraft(isNow) {
  if (hasDraft === isNow) return;
  hasDraft = isNow;
  if (onDisk) show();
}

function show() {
  const isSaved = isSameFile(source, onDisk) && !readError && !hasDraft;
  byId("save").title = onDisk.path;
  byId("save").disabled = !isOpen() || isSaved;
  byId("saved").textContent =
    readError || say(!isOpen() ? "another_file" : isSaved ? "saved" : "unsaved");
}

function setOnDisk(given) {
  store("given", (onDisk = given));
}

/** While another file is open, a change on the disk waits, so that it still clashes later. */
async function watch() {
  for (; ; await pause(POLL_INTERVAL)) if (isOpen()) await poll();
}

async function poll() {
  const before = onDisk;
  const { given, refusal } = await ask("file", { stamp: onDisk.stamp ?? "" }).catch((error) => ({
    refusal: error.message,
  }));
  readError = refusal ?? "";
  if (given) await enqueueChange(() => before === onDisk && isOpen() && follow(given));
  // Undo may bring back a text with older feeders too.
  if (isOpen() && `${source.others}` !== `${onDisk.others}`) amend({ others: onDisk.others });
  show();
}

async function save() {
  if (!isOpen()) return;
  const saving = source;
  const { isSaved, given } = await ask("save", { ...saving, stamp: onDisk.stamp ?? "" });
  if (!isSaved) return follow(given);
  setOnDisk(given);
  readError = "";
  amend(saving === source ? { ...given, choice: source.choice } : {});
}

/** Undo brings back the version that is replaced. */
async function follow(given) {
  if (given.path !== onDisk.path) {
    setOnDisk(given);
    replace(given);
    return notify(say("served_another"));
  }
  const theirs = { ...given, choice: source.choice };
  const needsChoice = !isSameFile(given, onDisk) && !isSameFile(given, source);
  const choice =
    needsChoice && (isSameFile(source, onDisk) ? "theirs" : await askAboutClash(theirs));
  if (choice === null) return;
  setOnDisk(given);
  if (choice === "mine") history.push(theirs);
  // A text takes the line ends that the file has now. A workbook's bytes hold the user's edits.
  const { original } = source.workbook ? source : given;
  if (choice !== "theirs") return amend({ original });
  replace(theirs);
  notify(say("followed"));
}

/** "mine" or "theirs", or null if the question was closed without an answer. */
async function askAboutClash(theirs) {
  byId("download-theirs").onclick = () => downloadSource(theirs);
  clash.returnValue = "";
  clash.showModal();
  return (await new Promise((resolve) => (answerClash = resolve))) || null;
}
