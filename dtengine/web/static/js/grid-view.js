// The Grid view: draw, step and play the table that is being edited.

import { Board } from "./board.js";
import { Census } from "./census.js";
import { byId, element, menu, prose } from "./dom.js";
import { Drawing } from "./drawing.js";
import { ask, coalesced, inOrder, pause } from "./engine.js";
import { Grid } from "./grid.js";
import { gridLook } from "./looks.js";
import { onOtherTab, sticky } from "./memory.js";
import { notify } from "./notice.js";
import { onChange, source } from "./source.js";
import { say } from "./words.js";

const SPEEDS = [1, 3, 8, 15, 30, 60]; // generations a second
const [marks, wrap, speed] = ["marks", "wrap", "speed"].map(byId).map(sticky);
const grid = new Grid(() => ({ edges: wrap.checked ? "wrap" : "dead", marked: marks.checked }));
const drawing = new Drawing(byId("grid-table"));
const census = new Census(byId("grid-populations"), byId("grid-chart"));
const enqueue = inOrder(() => setRunning(false));
const board = new Board(byId("grid-board"), {
  look: () => gridLook(states),
  onPoint: () => explain(),
  onPress: (square) => use(square, true),
  onDrag: (square) => byId("tool").value === "sprinkle" || use(square, false),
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
  byId("grid-size").onchange = () => look(chosenSize());
  marks.onchange = wrap.onchange = () => look().then(explain);
  for (const direction of ["undo", "redo"])
    byId(`${direction}-grid`).onclick = () => {
      setRunning(false);
      showAfter(() => grid.travel(direction));
    };
  onOtherTab("grid", follow);
  addEventListener("schemechange", () => states.length && showAfresh());
  addEventListener("pagehide", () => grid.keep());
}

export function enter() {
  setRunning(false);
  enqueue(async () => {
    const world = await ask("world", source).catch((error) => ({ refusal: error.message }));
    refuse(world.refusal);
    if (world.refusal) return;
    if (grid.position) await grid.look();
    else await grid.change("random", { size: chosenSize(), seed: newSeed() });
    states = world.states;
    drawing.show(world.table);
    showAfresh();
  });
}

export const leave = () => setRunning(false);

const newSeed = () => Math.floor(Math.random() * 2 ** 32);
const chosenSize = () => byId("grid-size").value.split(",").map(Number);

/** Takes up the other tab's grid. Where this one had run on, Undo brings that back. */
function follow() {
  run = null;
  enqueue(() => {
    if (grid.isUnkept) grid.checkpoint();
    grid.recall();
    if (byId("grid-view").hidden) return;
    notify(say("other_tab"));
    enter();
  });
}

function refuse(reason) {
  byId("grid-refusal").hidden = !reason;
  byId("grid-refusal").firstChild.replaceChildren(...prose(reason ?? ""));
  for (const part of document.querySelectorAll("#grid-view :is(.frame, #transport, .side)"))
    part.inert = Boolean(reason);
}

/** With new states, or new colours. */
function showAfresh() {
  const [tool, living] = [byId("tool"), states.slice(1)];
  const chosen = tool.value;
  tool.replaceChildren(
    ...living.map(({ pen }, at) => new Option(pen, at + 1)),
    new Option(say("sprinkle"), "sprinkle"),
  );
  tool.value = [...tool.options].some(({ value }) => value === chosen) ? chosen : "1";
  census.label(
    living.map(({ name }) => name),
    gridLook(states),
  );
  show();
}

function show() {
  board.show(grid.position);
  census.show(grid.populations);
  byId("undo-grid").disabled = !grid.history.earlier.length;
  byId("redo-grid").disabled = !grid.history.later.length;
  byId("grid-generation").textContent = grid.position.generation;
  if (`${chosenSize()}` !== `${grid.position.size}`)
    byId("grid-size").value = `${grid.position.size}`;
  if (!run) grid.keep();
  if (!run || board.cursor) explain();
}

function showAfter(job) {
  return enqueue(async () => {
    await job();
    show();
  });
}

const change = (action, fields) => showAfter(() => grid.change(action, fields));
const look = (size) => showAfter(() => grid.look(size));

function stopAnd(action) {
  setRunning(false);
  change(action);
}

/** A stroke that begins on the pen's own state rubs out. */
function use(square, beginsStroke) {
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

const recount = coalesced(() => look());

const explain = coalesced(async () => {
  const square = board.cursor;
  const why = square && (await ask("why", grid.question({ square })));
  byId("why").ariaLive = run ? "off" : "polite";
  const [first, second] = why
    ? [why.cell, why.fate]
    : [say("point"), marks.checked && say("marks_key")];
  byId("why").replaceChildren(first, element("b", {}, second));
  drawing.light(why?.rules ?? []);
});

function setRunning(running) {
  if (run && !running) grid.keep();
  run = running ? {} : null;
  byId("run").textContent = say(running ? "pause" : "play");
  if (running) play(run);
}

async function play(token) {
  while (run === token) {
    await Promise.all([change("step"), pause(1000 / SPEEDS[speed.value])]);
  }
}
