// The Game view. The page holds only the saved game, and the engine says what comes of each move.

import { Board } from "./board.js";
import { Census } from "./census.js";
import { byId } from "./dom.js";
import { ask, coalesced, inOrder } from "./engine.js";
import { chooseFile, download } from "./files.js";
import { gameLook } from "./looks.js";
import { recall, remember, sticky } from "./memory.js";
import { dismiss } from "./notice.js";
import { stateAt } from "./painting.js";
import { say } from "./words.js";

const PAUSES = { generation: 150, computer: 350 }; // milliseconds, so that the room can follow
const [stepwise, replay, agreement] = [sticky(byId("stepwise")), byId("replay"), byId("agreement")];
const census = new Census(byId("game-populations"), byId("game-chart"));
const enqueue = inOrder();
const board = new Board(byId("game-board"), {
  look: gameLook,
  numbered: true,
  onPoint: announce,
  onPress: place,
});
let view = null;
let timer;

export function setUp() {
  census.label([say("black"), say("white")], gameLook());
  byId("new-game").onclick = () => {
    agreement.returnValue = ""; // as Escape leaves it
    agreement.showModal();
  };
  agreement.onclose = () => agreement.returnValue && act("new", agreed());
  byId("next").onclick = () => act("advance");
  byId("undo-move").onclick = () => act("undo");
  byId("save-game").onclick = () => download("immigration.json", view.record);
  byId("open-game").onclick = () =>
    chooseFile(async (file) => act("look", { record: await file.text() }));
  stepwise.onchange = replay.oninput = coalesced(() => {
    const isBack = replay.valueAsNumber < Number(replay.max);
    return act("look", isBack ? { at: replay.valueAsNumber } : {});
  });
}

export async function enter() {
  if (recall("game")) await act("look", { record: recall("game") });
  if (!view) act("new", agreed());
}

export const leave = () => clearTimeout(timer);

function agreed() {
  const { side, limit, wrap, ...choices } = Object.fromEntries(
    new FormData(agreement.firstElementChild),
  );
  const seed = Math.floor(Math.random() * 2 ** 32);
  return { ...choices, size: [+side, +side], limit: +limit, edges: wrap ? "wrap" : "dead", seed };
}

function place(square) {
  if (view.awaits !== "replay") act("place", { square });
}

function act(action, fields = {}) {
  return enqueue(async () => {
    view = await ask("game", { action, record: view?.record, marked: stepwise.checked, ...fields });
    if (action !== "advance") dismiss();
    if (action !== "look" || fields.record)
      Object.assign(replay, { max: view.last, value: view.last });
    remember("game", view.record);
    show();
    carryOn();
  });
}

/** What needs nobody's hand happens by itself. */
function carryOn() {
  const [seen, waits] = [view, view.awaits === "generation" && stepwise.checked];
  clearTimeout(timer);
  if (waits || !(view.awaits in PAUSES) || byId("game-view").hidden) return;
  timer = setTimeout(async () => {
    await enqueue(() => {}); // an undo, or a new game, may be on its way
    if (seen === view) act("advance");
  }, PAUSES[view.awaits]);
}

function show() {
  board.show(view);
  census.show(view.history);
  announce(board.cursor);
  byId("standing").classList.toggle("over", view.isOver);
  byId("turn").dataset.player = view.player;
  // A screen reader says these whenever they are set.
  for (const part of ["headline", "detail"])
    if (byId(part).textContent !== view[part]) byId(part).textContent = view[part];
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
