// The grid being watched. The page holds its cells; the engine works out every change but a pen's.

import { ask } from "./engine.js";
import { recall, remember } from "./memory.js";
import { stateAt, stateLetter } from "./painting.js";
import { source } from "./source.js";

const LONGEST_HISTORY = 300; // generations

export class Grid {
  /** `settings()` gives the edges, and whether marks are wanted. */
  constructor(settings) {
    this.settings = settings;
    this.position = recall("grid"); // size, cells, generation, seed, marks
    this.history = recall("history", []);
    this.ahead = []; // the coming generations, until anything but a step happens
  }

  question(fields) {
    return { ...source, ...this.position, marks: null, ...this.settings(), ...fields };
  }

  /** Has the engine `look`, `step`, `sprinkle` or `resize`, or start on `clear`, `random` or `pattern`. */
  async change(action, fields = {}) {
    const known = action === "step" && this.ahead.shift();
    const { populations, ahead, ...position } =
      known || (await ask("grid", this.question({ action, ...fields })));
    if (!known) this.ahead = ahead;
    const earlier = action === "step" ? this.history : this.history.slice(0, -1);
    const goesOn = position.generation > 0 && earlier[0]?.length === populations.length;
    this.history = [...(goesOn ? earlier.slice(-LONGEST_HISTORY) : []), populations];
    this.position = position;
  }

  keep() {
    remember("grid", this.position);
    remember("history", this.history);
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
      cells: cells.slice(0, at) + stateLetter(state) + cells.slice(at + 1),
    };
  }
}
