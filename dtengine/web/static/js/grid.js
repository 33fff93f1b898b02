// The grid being watched. The page holds its cells; the engine works out every change but a pen's.

import { ask } from "./engine.js";
import { History } from "./history.js";
import { recall, remember } from "./memory.js";
import { stateAt, stateLetter } from "./painting.js";
import { source } from "./source.js";

const LONGEST_CHART = 300; // generations

const essence = (position) =>
  position && `${position.generation} ${position.size} ${position.cells}`;

export class Grid {
  history = new History("grid-", 400_000);
  ahead = []; // the coming generations, until anything but a step happens
  hasStepped = false;

  /** `settings()` gives the edges, and whether marks are wanted. */
  constructor(settings) {
    this.settings = settings;
    this.recall();
  }

  /** A position has its size, cells, generation, seed and marks, and perhaps what was `drawn`. */
  recall() {
    this.position = recall("grid");
    this.populations = recall("history", []);
    [this.kept, this.ahead, this.hasStepped] = [essence(this.position), [], false];
  }

  /** Only what has changed here, or an idle tab would undo another's work. */
  keep() {
    if (!this.isUnkept) return;
    this.kept = essence(this.position);
    remember("history", this.populations);
    remember("grid", this.position);
  }

  get isUnkept() {
    return this.kept !== essence(this.position);
  }

  question(fields) {
    const { size, cells, generation, seed } = this.position ?? {};
    return { ...source, size, cells, generation, seed, ...this.settings(), ...fields };
  }

  /** Has the engine `step` or `sprinkle`, or start on `clear`, `random` or `pattern`. */
  async change(action, fields = {}) {
    const isStep = action === "step";
    const known = isStep && this.ahead.shift();
    const frame = known || (await ask("grid", this.question({ action, ...fields })));
    if (!(isStep && this.hasStepped)) this.checkpoint(); // a whole run is one step to undo
    this.hasStepped = isStep;
    this.take(frame, isStep);
  }

  /**
   * Shows the grid at this size, in the table's present states. Either may hide a part of what was
   * drawn, so that is kept until the next change, and each look starts from it.
   */
  async look(to = this.position.size) {
    const { size, cells, drawn = { size, cells } } = this.position;
    this.take(await ask("grid", this.question({ action: "resize", ...drawn, to })));
    if (drawn.cells !== this.position.cells) this.position.drawn = drawn;
  }

  take({ populations, ahead = this.ahead, ...position }, isStep = false) {
    const earlier = isStep ? this.populations : this.populations.slice(0, -1);
    const goesOn = position.generation > 0 && earlier[0]?.length === populations.length;
    this.populations = [...(goesOn ? earlier.slice(-LONGEST_CHART) : []), populations];
    Object.assign(this, { position, ahead });
  }

  checkpoint() {
    if (this.position) this.history.push({ ...this.position, marks: null });
    this.hasStepped = false;
  }

  /** `direction` is "undo" or "redo". */
  travel(direction) {
    this.position = this.history[direction](this.position);
    [this.populations, this.hasStepped] = [[], false];
    return this.look();
  }

  state([row, column]) {
    return stateAt(this.position.cells, row * this.position.size[1] + column);
  }

  set([row, column], state) {
    const { cells, size } = this.position;
    this.ahead = [];
    const at = row * size[1] + column;
    this.position = {
      ...this.position,
      drawn: undefined,
      cells: cells.slice(0, at) + stateLetter(state) + cells.slice(at + 1),
    };
  }
}
