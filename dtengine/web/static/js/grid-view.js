// The Grid view: draw, step and play the table that is being edited.

import { Board } from "./board.js";
import { PopulationChart } from "./population-chart.js";
import { byId, element, menu, withCode } from "./dom.js";
import { Drawing } from "./drawing.js";
import { ask, coalesced, createQueue, newSeed, pause } from "./engine.js";
import { Grid } from "./grid.js";
import { gridStyle } from "./board-styles.js";
import { onOtherTab, persistent } from "./storage.js";
import { notify } from "./notice.js";
import { onChange, source } from "./source.js";
import { say } from "./i18n.js";

const SPEEDS = [1, 3, 8, 15, 30, 60]; // generations a second
const [marks, wrap, speed] = ["marks", "wrap", "speed"].map(byId).map(persistent);
const grid = new Grid(() => ({ edges: wrap.checked ? "wrap" : "dead", marked: marks.checked }));
const drawing = new Drawing(byId("grid-table"));
const chart = new PopulationChart(byId("grid-populations"), byId("grid-chart"));
const enqueue = createQueue(() => setRunning(false));
const board = new Board(byId("grid-board"), {
  style: () => gridStyle(states),
  onPoint: () => explain(),
  onPress: (square) => applyTool(square, true),
  onDrag: (square) => byId("tool").value === "sprinkle" || applyTool(square, false),
});
let states = [];
let run = null; // a token for the present run, if the grid is playing
let ink = 0; // the state that a stroke of the pen leaves

export function setUp({ patterns }) {
  onChange(() => byId("grid-view").hidden || enter());
  menu(byId("patterns"), patterns, (name) => change("pattern", { name }));
  byId("run").onclick = () => setRunning(!run);
  byId("step").onclick = () => stopAnd("step");
  byId("random").onclick = () => change("random", { seed: newSeed() });
  byId("clear").onclick = () => stopAnd("clear");
  byId("grid-size").onchange = () => refresh(chosenSize());
  marks.onchange = wrap.onchange = () => refresh().then(explain);
  for (const direction of ["undo", "redo"])
    byId(`${direction}-grid`).onclick = () => {
      setRunning(false);
      showAfter(() => grid.restore(direction));
    };
  onOtherTab("grid", follow);
  addEventListener("schemechange", () => states.length && showStates());
  addEventListener("pagehide", () => grid.save());
}

export function enter() {
  setRunning(false);
  enqueue(async () => {
    const world = await ask("world", source).catch((error) => ({ refusal: error.message }));
    showRefusal(world.refusal);
    if (world.refusal) return;
    if (grid.position) await grid.refresh();
    else await grid.change("random", { size: chosenSize(), seed: newSeed() });
    states = world.states;
    drawing.show(world.table);
    showStates();
  });
}

export const leave = () => setRunning(false);

const chosenSize = () => byId("grid-size").value.split(",").map(Number);

/** Loads the other tab's grid. If this one had run further, Undo brings it back. */
function follow() {
  run = null;
  enqueue(() => {
    if (grid.isUnstored) grid.checkpoint();
    grid.load();
    if (byId("grid-view").hidden) return;
    notify(say("other_tab"));
    enter();
  });
}

function showRefusal(reason) {
  byId("grid-refusal").hidden = !reason;
  byId("grid-refusal").firstChild.replaceChildren(...withCode(reason ?? ""));
  for (const part of document.querySelectorAll("#grid-view :is(.frame, #transport, .side)"))
    part.inert = Boolean(reason);
}

/** Call this when the states or their colours change. */
function showStates() {
  const [tool, living] = [byId("tool"), states.slice(1)];
  const chosen = tool.value;
  tool.replaceChildren(
    ...living.map(({ pen }, at) => new Option(pen, at + 1)),
    new Option(say("sprinkle"), "sprinkle"),
  );
  tool.value = [...tool.options].some(({ value }) => value === chosen) ? chosen : "1";
  chart.label(
    living.map(({ name }) => name),
    gridStyle(states),
  );
  show();
}

function show() {
  board.show(grid.position);
  chart.show(grid.populations);
  byId("undo-grid").disabled = !grid.history.earlier.length;
  byId("redo-grid").disabled = !grid.history.later.length;
  byId("grid-generation").textContent = grid.position.generation;
  if (`${chosenSize()}` !== `${grid.position.size}`)
    byId("grid-size").value = `${grid.position.size}`;
  if (!run) grid.save();
  if (!run || board.cursor) explain();
}

function showAfter(job) {
  return enqueue(async () => {
    await job();
    show();
  });
}

const change = (action, fields) => showAfter(() => grid.change(action, fields));
const refresh = (size) => showAfter(() => grid.refresh(size));

function stopAnd(action) {
  setRunning(false);
  change(action);
}

/** A stroke that begins on the pen's own state erases. */
function applyTool(square, beginsStroke) {
  if (byId("tool").value === "sprinkle") return change("sprinkle", { square, chance: newSeed() });
  enqueue(() => {
    const pen = Number(byId("tool").value);
    if (beginsStroke) grid.checkpoint();
    if (beginsStroke) ink = grid.state(square) === pen ? 0 : pen;
    grid.set(square, ink);
    board.show(grid.position);
  });
  recount();
}

const recount = coalesced(() => refresh());

const explain = coalesced(async () => {
  const square = board.cursor;
  const why = square && (await ask("why", grid.request({ square })));
  byId("why").ariaLive = run ? "off" : "polite";
  const [first, second] = why
    ? [why.cell, why.fate]
    : [say("point"), marks.checked && say("marks_key")];
  byId("why").replaceChildren(first, element("b", {}, second));
  drawing.light(why?.rules ?? []);
});

function setRunning(running) {
  if (run && !running) grid.save();
  run = running ? {} : null;
  byId("run").textContent = say(running ? "pause" : "play");
  if (running) play(run);
}

async function play(token) {
  while (run === token) {
    await Promise.all([change("step"), pause(1000 / SPEEDS[speed.value])]);
  }
}
