// The grid being watched. The page holds its cells; the engine makes every change but drawing.

import { ask } from "./engine.js";
import { History } from "./history.js";
import { load, store } from "./storage.js";
import { stateAt, stateLetter } from "./painting.js";
import { source } from "./source.js";

const LONGEST_CHART = 300; // generations

const fingerprint = (position) =>
  position && `${position.generation} ${position.size} ${position.cells}`;

export class Grid {
  history = new History("grid-", 400_000);
  ahead = []; // the coming generations, until anything but a step happens
  hasStepped = false;

  /** `settings()` gives the edges, and whether marks are wanted. */
  constructor(settings) {
    this.settings = settings;
    this.load();
  }

  /** A position has its size, cells, generation, seed and marks, and perhaps what was `drawn`. */
  load() {
    this.position = load("grid");
    this.populations = load("history", []);
    [this.stored, this.ahead, this.hasStepped] = [fingerprint(this.position), [], false];
  }

  /** Saves only if the grid has changed here, or an idle tab would undo another's work. */
  save() {
    if (!this.isUnstored) return;
    this.stored = fingerprint(this.position);
    store("history", this.populations);
    store("grid", this.position);
  }

  get isUnstored() {
    return this.stored !== fingerprint(this.position);
  }

  request(fields) {
    const { size, cells, generation, seed } = this.position ?? {};
    return { ...source, size, cells, generation, seed, ...this.settings(), ...fields };
  }

  /** Has the engine `step` or `sprinkle`, or start on `clear`, `random` or `pattern`. */
  async change(action, fields = {}) {
    const isStep = action === "step";
    const known = isStep && this.ahead.shift();
    const frame = known || (await ask("grid", this.request({ action, ...fields })));
    if (!(isStep && this.hasStepped)) this.checkpoint(); // a whole run is one step to undo
    this.hasStepped = isStep;
    this.setFrame(frame, isStep);
  }

  /**
   * Shows the grid at this size, in the table's present states. Either may hide a part of what was
   * drawn, so that is kept until the next change, and each refresh starts from it.
   */
  async refresh(to = this.position.size) {
    const { size, cells, drawn = { size, cells } } = this.position;
    this.setFrame(await ask("grid", this.request({ action: "resize", ...drawn, to })));
    if (drawn.cells !== this.position.cells) this.position.drawn = drawn;
  }

  setFrame({ populations, ahead = this.ahead, ...position }, isStep = false) {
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
  restore(direction) {
    this.position = this.history[direction](this.position);
    [this.populations, this.hasStepped] = [[], false];
    return this.refresh();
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
