// Undo and Redo. The steps outlast a reload, as far as there is room for them.

import { onOtherTab, load, store } from "./storage.js";

const MOST_STEPS = 100;

export class History {
  /** `room` is how many characters of the browser's storage each direction may take. */
  constructor(prefix, room) {
    Object.assign(this, { prefix, room });
    for (const side of ["earlier", "later"]) {
      this[side] = load(prefix + side, []);
      onOtherTab(prefix + side, (steps) => (this[side] = steps));
    }
  }

  /** Takes the state before a change. Minor steps are the first to be forgotten. */
  push(state, isMinor = false) {
    this.earlier.push({ ...state, isMinor });
    if (this.earlier.length > MOST_STEPS) {
      const oldestMinor = this.earlier.slice(0, MOST_STEPS / 2).findIndex((step) => step.isMinor);
      this.earlier.splice(Math.max(oldestMinor, 0), 1);
    }
    this.later = [];
    this.save();
  }

  undo = (present) => this.move(this.earlier, this.later, present);
  redo = (present) => this.move(this.later, this.earlier, present);

  move(from, to, present) {
    if (!from.length) return present;
    const { isMinor, ...state } = from.pop();
    to.push({ ...present, isMinor });
    this.save();
    return state;
  }

  save() {
    for (const side of ["earlier", "later"]) store(this.prefix + side, this.fitting(this[side]));
  }

  /** The nearest step, and then those that there is room for, minor ones last. */
  fitting(steps) {
    let room = this.room;
    const [nearest, ...others] = steps.toReversed();
    if (!nearest) return [];
    const byPriority = [nearest, ...others.toSorted((a, b) => !!a.isMinor - !!b.isMinor)];
    const kept = new Set(byPriority.filter((step) => room > 0 && (room -= size(step)) >= 0));
    return steps.filter((step) => step === nearest || kept.has(step));
  }
}

const sizes = new WeakMap();

function size(step) {
  if (!sizes.has(step)) sizes.set(step, JSON.stringify(step).length);
  return sizes.get(step);
}
