// The Table view: the text, the table that it draws, and what is wrong with it.

import { byId, menu } from "./dom.js";
import { Drawing } from "./drawing.js";
import * as editor from "./editor.js";
import { ask, coalesced, inOrder } from "./engine.js";
import { chooseFile, download, fromBase64, toBase64 } from "./files.js";
import { showReport } from "./findings.js";
import { notify } from "./notice.js";
import { canUndo, edit, onChange, replace, source, undo } from "./source.js";
import { say } from "./words.js";

const PAUSE_IN_TYPING = 150; // milliseconds
const drawing = new Drawing(byId("drawing"), editor.goTo);
const enqueue = inOrder();
let timer;

export function setUp({ formats }) {
  editor.onTyping((text) => edit({ text }));
  onChange(enter);
  byId("undo-text").onclick = undo;
  byId("choice").onchange = ({ target }) => edit({ choice: target.selectedIndex });
  byId("complete").onclick = () => enqueue(() => rewrite("complete"));
  byId("simplify").onclick = () => enqueue(() => rewrite("simplify"));
  byId("open-table").onclick = () => chooseFile((file) => enqueue(() => open(file)));
  byId("download").append(new Option(say("as_typed"), "typed"));
  menu(byId("download"), formats, (to) => enqueue(() => save(to)));
}

export function enter() {
  byId("file").textContent = source.file;
  byId("undo-text").disabled = !canUndo();
  editor.show(source.text);
  byId("report").ariaBusy = "true"; // the verdict on the old text must not pass for one on the new
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_IN_TYPING);
}

const check = coalesced(async () => {
  const checked = source;
  const view = await ask("check", checked).catch((error) => unchecked(error.message));
  if (checked !== source) return;
  byId("report").ariaBusy = "false";
  showReport(view, editor.goTo);
  editor.flag(view.findings);
  byId("drawing").classList.toggle("stale", !view.table);
  byId("complete").disabled = byId("simplify").disabled = !view.table;
  if (view.table) showTable(view);
});

function unchecked(reason) {
  return {
    verdict: { tone: "warning", text: say("unchecked"), facts: "" },
    findings: [],
    remarks: [reason],
  };
}

function showTable({ table, names, choice }) {
  drawing.show(table);
  byId("table-name").textContent = names.length < 2 ? names[choice] : "";
  byId("choice").replaceChildren(
    ...names.map((name, at) => new Option(name, at, false, at === choice)),
  );
  byId("choice").hidden = names.length < 2;
}

async function rewrite(how) {
  const before = source;
  const { text, message } = await ask(how, before);
  if (before !== source) return notify(say("overtaken"));
  replace({ text });
  notify(message);
}

async function open(file) {
  const { message, ...opened } = await ask("open", {
    file: file.name,
    content: await toBase64(file),
  });
  replace(opened);
  if (message) notify(message);
}

async function save(to) {
  if (to === "typed") return download(source.file, source.text);
  const { file, content, message } = await ask("convert", { ...source, to });
  download(file, fromBase64(content));
  if (message) notify(message);
}
