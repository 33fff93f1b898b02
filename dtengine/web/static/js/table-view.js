// The Table view: a file's decisions, the chosen one drawn, and what is wrong with it.

import { CellEditor } from "./cell-editor.js";
import { afterClick, byId, withCode } from "./dom.js";
import { Drawing } from "./drawing.js";
import * as editor from "./editor.js";
import { ask, coalesced } from "./engine.js";
import * as fileBar from "./file-bar.js";
import { showReport } from "./findings.js";
import { dismiss, notify } from "./notice.js";
import { noteDraft } from "./served-file.js";
import { amend, enqueueChange, isSameFile, onChange, replace, source, type } from "./source.js";
import * as tryInput from "./try-input.js";
import { say } from "./i18n.js";

const PAUSE_IN_TYPING = 150; // milliseconds
const FOR_MACHINES = /\.(dmn|xml|json)$/i; // their text is hidden until it is asked for
const LARGE = 4000; // characters
const showsText = byId("show-text");
const drawing = new Drawing(byId("drawing"));
const cells = new CellEditor(drawing, {
  onCell: editCell,
  onDraft: noteDraft,
  onGap: addGap,
  onRowHead: ({ line }) => line && showsText.checked && editor.goTo(line),
  onChoose: (row) => {
    byId("copy-row").disabled = byId("delete-row").disabled = !(row?.number && cells.isEditable);
  },
});
let drawn = null; // the source whose rows the drawing has
let shownFile = null;
let timer;

export function setUp(start) {
  fileBar.setUp(start);
  tryInput.setUp((rules) => drawing.light(rules));
  editor.onTyping(type);
  onChange(enter);
  showsText.onchange = showText;
  for (const how of ["complete", "simplify"])
    byId(how).onclick = () => enqueueChange(() => change(how));
  for (const action of ["copy", "delete"])
    byId(`${action}-row`).onclick = () => editRows({ action, row: cells.chosen[0] });
  byId("edit-copy").onclick = () => enqueueChange(editCopy);
}

export function enter() {
  const file = source.workbook || source.file;
  if (file !== shownFile) startFile(file);
  showText();
  // The verdict on the old text must not pass for one on the new.
  byId("table-view").ariaBusy = byId("report").ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(check, document.activeElement === byId("text") ? PAUSE_IN_TYPING : 0);
}

function startFile(file) {
  shownFile = file;
  byId("file").textContent = shownFile;
  showsText.disabled = Boolean(source.workbook);
  showsText.checked = !source.workbook && !FOR_MACHINES.test(shownFile);
  byId("table-view").classList.toggle("large", !showsText.checked || source.text.length > LARGE);
  byId("try").open = !showsText.checked;
  cells.choose(null);
  drawing.clear();
}

function showText() {
  byId("source").hidden = !showsText.checked;
  if (showsText.checked) editor.show(source.text);
}

const check = coalesced(async () => {
  const checked = source;
  const view = await ask("check", checked).catch((error) => unchecked(error.message));
  await afterClick();
  if (checked !== source) return;
  byId("table-view").ariaBusy = byId("report").ariaBusy = "false";
  byId("file").textContent = view.file ?? shownFile;
  showReport(view, { goTo, try: tryInput.fill, choose });
  editor.flag(view.findings);
  showTable(view);
  tryInput.show(view.inputs ?? []);
});

function unchecked(reason) {
  return {
    verdict: { tone: "warning", text: say("unchecked"), facts: "" },
    findings: [],
    remarks: [reason],
  };
}

/** While a table cannot be read, its last drawing stays, faded. */
function showTable({ table, names, choice, readOnly }) {
  cells.isEditable = Boolean(table) && !readOnly;
  byId("drawing").classList.toggle("stale", !table);
  byId("drawing").classList.toggle("editable", cells.isEditable);
  byId("complete").disabled = byId("simplify").disabled = !cells.isEditable;
  byId("table-name").textContent = names?.[choice] ?? "";
  byId("hit").textContent = table?.headings.length ? table.hit : "";
  byId("read-only").hidden = !readOnly;
  byId("read-only").firstChild.replaceChildren(...withCode(readOnly ?? ""));
  byId("edit-copy").hidden = !table?.headings.length;
  const before = drawing.lines;
  if (table) drawing.show(table, cells.isEditable);
  else cells.mark();
  const isOwnEdit = drawn && isSameFile(drawn, source);
  if (table && !isOwnEdit) cells.follow(before);
  drawn = table ? source : null;
}

function choose(choice) {
  enqueueChange(() => {
    cells.choose(null);
    drawing.clear();
    amend({ choice });
  });
}

/** To a finding's row. If it cannot be mended there, the text is shown. */
function goTo({ line, rules = [] }) {
  if (rules.length) cells.choose([rules[0], 0]);
  if (line && !(rules.length && cells.isEditable)) showsText.checked = true;
  showText();
  if (line && showsText.checked) editor.goTo(line);
}

/** Has the engine change the file, unless the user has changed it in the meantime. */
async function change(route, fields = {}, before = source) {
  const isCurrent = () => before && isSameFile(before, source) && before.choice === source.choice;
  if (!isCurrent()) throw new Error(say("overtaken"));
  const { message, row, ...changed } = await ask(route, { ...source, ...fields });
  if (!isCurrent()) throw new Error(say("overtaken"));
  if (!isSameFile(changed, source)) replace(changed, route === "edit");
  if (message) notify(message);
  else if (!cells.showsRefusal()) dismiss();
  return row;
}

/** The rows keep their numbers, so the next cell can be edited before the table is redrawn. */
function editCell(entry) {
  const edit = async () => {
    const { at, typed, isLost } = entry;
    await change("edit", { action: "cell", cell: at, typed }, isLost ? null : drawn);
    drawn = source;
    drawing.retype(at, typed);
    check();
  };
  return enqueueChange(() => edit().catch((error) => error.message));
}

function editRows(fields) {
  const seen = drawing.lines;
  return enqueueChange(() => change("edit", fields, seen === drawing.lines ? drawn : null));
}

async function addGap(gap) {
  const row = await editRows({ action: "gap", cells: gap });
  if (!row) return;
  await check();
  cells.choose([row, drawing.width]);
  cells.open();
}

/** The copy is dojo text, and has a name of its own. */
async function editCopy() {
  const { file, content, message } = await ask("convert", { ...source, to: "dojo" });
  replace({ ...(await ask("open", { file, content })), choice: source.choice });
  notify([say("copied"), message].filter(Boolean).join("\n"));
}
