// The Game view. The page holds only the saved game, and the engine says what comes of each move.

import { Board } from "./board.js";
import { PopulationChart } from "./population-chart.js";
import { byId } from "./dom.js";
import { ask, coalesced, createQueue, newSeed } from "./engine.js";
import { chooseFile, download } from "./files.js";
import { gameStyle } from "./board-styles.js";
import { onOtherTab, load, store, persistent } from "./storage.js";
import { dismiss, notify } from "./notice.js";
import { stateAt } from "./painting.js";
import { say } from "./i18n.js";

const PAUSES = { generation: 150, computer: 350 }; // milliseconds, so that the room can follow
const PAUSE_FOR_OTHER_TAB = 2000; // that tab advances the game, unless it has been closed
const [stepwise, replay, newGameDialog] = [
  persistent(byId("stepwise")),
  byId("replay"),
  byId("new-game-dialog"),
];
const chart = new PopulationChart(byId("game-populations"), byId("game-chart"));
const enqueue = createQueue();
const board = new Board(byId("game-board"), {
  style: gameStyle,
  numbered: true,
  onPoint: announce,
  onPress: place,
});
let view = null;
let timer;
let isHeld = false; // the pointer is down on the Replay slider

export function setUp() {
  chart.label([say("black"), say("white")], gameStyle());
  byId("new-game").onclick = () => {
    newGameDialog.returnValue = ""; // as Escape leaves it
    newGameDialog.showModal();
  };
  newGameDialog.onclose = () => newGameDialog.returnValue && act("new", chosenOptions());
  byId("next").onclick = () => act("advance");
  byId("undo-move").onclick = () => act("undo");
  byId("save-game").onclick = () => download("immigration.json", view?.record ?? load("game"));
  byId("open-game").onclick = () =>
    chooseFile(async (file) =>
      act("look", { record: await file.text(), marked: stepwise.checked || undefined }),
    );
  byId("to-present").onclick = () => act("look");
  stepwise.onchange = replay.oninput = coalesced(() => {
    const isBack = replay.valueAsNumber < Number(replay.max);
    return act("look", isBack ? { at: replay.valueAsNumber } : {});
  });
  // The game waits while the slider is held. Else its end would move away from under the pointer.
  replay.onpointerdown = () => (isHeld = true);
  for (const release of ["pointerup", "pointercancel"])
    addEventListener(release, () => {
      if (!isHeld) return;
      isHeld = false;
      enqueue(() => view && show());
    });
  onOtherTab("game", follow);
}

/** A stored game that the engine refuses stays stored, and Save still gives it. */
export function enter() {
  const record = load("game") ?? view?.record;
  return record ? act("look", { record }) : act("new", chosenOptions());
}

function follow(record) {
  if (byId("game-view").hidden) return;
  enqueue(async () => {
    view = await ask("game", { action: "look", record });
    stepwise.checked = view.isStepwise;
    notify(say("other_tab"));
    show(PAUSE_FOR_OTHER_TAB);
  });
}

export const leave = () => clearTimeout(timer);

function chosenOptions() {
  const { side, limit, wrap, ...choices } = Object.fromEntries(
    new FormData(newGameDialog.firstElementChild),
  );
  const seed = newSeed();
  return { ...choices, size: [+side, +side], limit: +limit, edges: wrap ? "wrap" : "dead", seed };
}

function place(square) {
  if (view && view.awaits !== "replay") act("place", { square });
}

function act(action, fields = {}) {
  return enqueue(async () => {
    const before = view?.record;
    view = await ask("game", { action, record: before, marked: stepwise.checked, ...fields });
    if (action !== "advance") dismiss();
    if ("marked" in fields) store("stepwise", (stepwise.checked = view.isStepwise));
    if (view.record !== before) store("game", view.record);
    show();
  });
}

/** Generations and the computer's moves follow by themselves, after a pause. */
function scheduleAdvance(pause = PAUSES[view.awaits]) {
  const [seen, waits] = [view, view.awaits === "generation" && stepwise.checked];
  clearTimeout(timer);
  if (waits || !(view.awaits in PAUSES) || byId("game-view").hidden) return;
  timer = setTimeout(async () => {
    await enqueue(() => {}); // an undo, or a new game, may be on its way
    if (seen === view && !isHeld) act("advance");
  }, pause);
}

function show(pause) {
  const isPast = view.awaits === "replay";
  const words = isPast ? { headline: say("past"), detail: say("past_detail") } : view;
  if (!isHeld && !isPast) Object.assign(replay, { max: view.last, value: view.last });
  byId("game-view").classList.toggle("past", isPast);
  byId("to-present").hidden = !isPast;
  scheduleAdvance(pause);
  board.show(view);
  chart.show(view.history);
  announce(board.cursor);
  byId("standing").classList.toggle("over", view.isOver);
  byId("turn").dataset.player = isPast ? "" : view.player;
  // A screen reader says these whenever they are set.
  for (const part of ["headline", "detail"])
    if (byId(part).textContent !== words[part]) byId(part).textContent = words[part];
  byId("game-generation").textContent = view.generation;
  byId("next").disabled = !(stepwise.checked && view.awaits === "generation");
  byId("undo-move").disabled = !view.canUndo;
}

/** For a screen reader: where the cursor is, and what is there. */
function announce(square) {
  const [row, column] = square ?? [];
  const piece =
    square && ["empty", "black", "white"][stateAt(view.cells, row * view.size[1] + column)];
  byId("square").textContent = square ? `${row + 1},${column + 1}: ${say(piece)}` : "";
}
