// What is done to the file as a whole: New, Open, Download, Print, Undo and Redo.

import { byId, menu } from "./dom.js";
import { ask, isOffline } from "./engine.js";
import { chooseFile, download, downloadSource, fromBase64, toBase64 } from "./files.js";
import { notify } from "./notice.js";
import * as servedFile from "./served-file.js";
import { history, enqueueChange, onChange, redo, replace, source, undo } from "./source.js";
import { say } from "./i18n.js";

const SHORTCUTS = { z: "undo-text", Z: "redo-text", y: "redo-text", s: "save" };

export function setUp({ formats, examples, given }) {
  menu(byId("examples"), examples, (name) => start("example", { name }));
  menu(byId("new"), formats, (to) => start("new", { to }));
  byId("open-table").onclick = () =>
    chooseFile(async (file) => start("open", { file: file.name, content: await toBase64(file) }));
  byId("download").append(new Option(say("as_it_is"), "typed"));
  // An edit may still be on its way. With no engine, the text is saved without waiting for it.
  menu(byId("download"), formats, (to) => {
    if (to !== "typed") enqueueChange(() => convert(to));
    else if (isOffline()) downloadSource(source);
    else enqueueChange(() => downloadSource(source));
  });
  byId("print").onclick = () => print();
  byId("undo-text").onclick = () => enqueueChange(undo);
  byId("redo-text").onclick = () => enqueueChange(redo);
  addEventListener("keydown", shortcut);
  // The browser's own history knows only of typing, so its menu gets ours too.
  byId("text").onbeforeinput = (event) => {
    const step = { historyUndo: undo, historyRedo: redo }[event.inputType];
    if (!step) return;
    event.preventDefault();
    enqueueChange(step);
  };
  onChange(show);
  show();
  if (given.path) servedFile.setUp(given);
}

/** Starts on the file that the engine gives. */
function start(route, fields) {
  return enqueueChange(async () => {
    const { message, ...opened } = await ask(route, fields);
    replace(opened);
  });
}

function show() {
  byId("undo-text").disabled = !history.earlier.length;
  byId("redo-text").disabled = !history.later.length;
}

/** A small box, such as a cell's, keeps the browser's own undo. */
function shortcut(event) {
  const key = event.key.toLowerCase();
  const button = byId(SHORTCUTS[event.shiftKey ? key.toUpperCase() : key]);
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !button?.checkVisibility()) return;
  if (key !== "s" && event.target.matches("input:not([type])")) return;
  event.preventDefault();
  if (byId("clash").open) return; // it would be done after the answer, to either version
  if (event.target === byId("cell")) byId("drawing").focus(); // which enters what was typed
  button.onclick();
}

async function convert(to) {
  const { file, content, message } = await ask("convert", { ...source, to });
  download(file, fromBase64(content));
  if (message) notify(message);
}
