// Typing in a drawn table. One input box lies over the chosen cell, so a redrawing loses nothing in it.

import { afterClick, ARROWS, byId } from "./dom.js";
import { OTHERWISE } from "./drawing.js";
import { pause } from "./engine.js";
import { confirmLeaving } from "./storage.js";
import { notify } from "./notice.js";
import { say } from "./i18n.js";

const ROOM = 12; // characters that the box has beyond the cell's text
const POLL_INTERVAL = 100; // milliseconds
const box = byId("cell");

const rowText = (row) => JSON.stringify([row?.cells, row?.outcomes]);

export class CellEditor {
  chosen = null; // a row's number, and a column
  isEditable = false;
  entered = new Set(); // what was typed, and the engine has not yet taken

  /** `onCell({ at, typed, isLost })` resolves to the reason, if the change is refused. */
  constructor(drawing, { onCell, onGap, onRowHead, onChoose, onDraft }) {
    Object.assign(this, { drawing, onCell, onGap, onRowHead, onChoose, onDraft });
    drawing.onDraw = () => this.mark();
    drawing.table.onclick = (event) => this.click(event);
    drawing.holder.onkeydown = (event) =>
      event.target === box ? this.keyInBox(event) : this.keyInTable(event);
    // The box keeps its focus while the user is in another window.
    box.onblur = () => document.activeElement !== box && box.value !== this.refused && this.close();
    box.oninput = () => onDraft(this.hasDraft());
    confirmLeaving(() => this.hasDraft());
  }

  isTyping = () => !box.hidden && box.value !== this.old;
  hasDraft = () => this.isTyping() || this.entered.size > 0;
  showsRefusal = () => !box.hidden && box.ariaInvalid === "true";

  /** Whether this cell can be typed in. */
  takesText(row, column) {
    const isOutcome = column >= this.drawing.width;
    if (!this.isEditable || row?.number === undefined) return false;
    return isOutcome ? row.section !== "impossible" : row.number !== OTHERWISE;
  }

  text([number, column]) {
    const row = this.drawing.row(number);
    const entry = [...this.entered].findLast(({ at }) => at[0] === number && at[1] === column);
    return entry?.typed ?? (row && [...row.cells, ...row.outcomes][column]);
  }

  paint(at) {
    this.drawing.cell(...at)?.firstChild.replaceChildren(this.text(at));
  }

  /** After a change from elsewhere, typing stays with its row. `before` has the earlier lines. */
  follow(before) {
    const typing = box.hidden ? [] : [{ at: this.chosen }];
    for (const draft of [...typing, ...this.entered]) {
      const [number, column] = draft.at;
      const wanted = rowText(before.find((line) => line.number === number));
      const isSame = (line) => line?.number !== undefined && rowText(line) === wanted;
      const row = [this.drawing.row(number), ...this.drawing.lines].find(isSame);
      if (row) draft.at = [row.number, column];
      else draft.isLost = true;
    }
    for (const { at, isLost } of typing) [this.chosen, this.isLost] = [at, this.isLost || isLost];
    this.entered.size ? this.drawing.draw() : this.mark();
  }

  click({ target }) {
    const row = this.drawing.lines[target.closest("[data-at]")?.dataset.at];
    const column = target.closest("[data-column]")?.dataset.column;
    if (!row) return;
    if (row.isGap) return this.isEditable && this.onGap(row.cells);
    const at = column === undefined ? (row.number ? 0 : this.drawing.width) : Number(column);
    this.choose([row.number, at]);
    if (target.closest("th")) this.onRowHead(row);
    else this.open();
  }

  choose(chosen) {
    if (box.value === this.refused) box.hidden = true;
    else this.close();
    this.chosen = chosen;
    if (chosen) this.drawing.reveal(...chosen);
    this.mark();
  }

  open(typed) {
    if (!this.chosen || !this.takesText(this.drawing.row(this.chosen[0]), this.chosen[1])) return;
    const { headings, outputs } = this.drawing;
    [this.old, this.refused, this.isLost] = [this.text(this.chosen), null, false];
    box.ariaLabel = `${[...headings, ...outputs][this.chosen[1]]}, ${this.chosen[0] || say("otherwise")}`;
    Object.assign(box, { hidden: false, value: typed ?? this.old, ariaInvalid: "false" });
    this.mark();
    box.focus({ preventScroll: true });
    if (typed === undefined) box.select();
  }

  /** What the engine refuses comes back to the box, once the user is done with other cells. */
  async close() {
    if (box.hidden) return;
    if (!this.isTyping()) return this.hide();
    const entry = { at: this.chosen, typed: box.value, isLost: this.isLost };
    this.entered.add(entry);
    this.hide();
    const reason = await this.onCell(entry);
    if (reason) await afterClick();
    if (reason && this.isTyping()) while (!box.hidden) await pause(POLL_INTERVAL).then(afterClick);
    this.entered.delete(entry);
    this.paint(entry.at);
    if (!reason) return this.mark();
    notify(reason);
    this.choose(entry.at);
    this.open(entry.typed);
    [this.refused, box.ariaInvalid] = [entry.typed, "true"];
  }

  hide() {
    const hadFocus = document.activeElement === box;
    box.hidden = true;
    if (hadFocus) this.drawing.holder.focus({ preventScroll: true });
    this.mark();
  }

  keyInBox(event) {
    const { key, shiftKey } = event;
    if (event.isComposing || !["Escape", "Enter", "Tab"].includes(key)) return;
    event.preventDefault();
    if (key === "Escape") return this.hide();
    this.close();
    if (key === "Tab" && this.step(shiftKey ? -1 : 1)) this.open();
  }

  /** To the next cell or the one before, in reading order. */
  step(way) {
    const last = this.drawing.width + this.drawing.outputs.length - 1;
    return this.move(0, way) || this.move(way, (way > 0 ? 0 : last) - this.chosen[1]);
  }

  keyInTable(event) {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) this.move(...ARROWS[key]);
    else if (key === "Enter" || key === "F2") this.open();
    else if (key.length === 1 && this.chosen) this.open(key);
    else return;
    event.preventDefault();
  }

  /** Says whether there was a cell to move to. */
  move(down, right) {
    const { lines, width, outputs } = this.drawing;
    const numbers = lines.map((line) => line.number).filter((number) => number !== undefined);
    const [from, column] = this.chosen ?? [];
    const number = this.chosen ? numbers[numbers.indexOf(from) + down] : numbers[0];
    const to = Math.max(this.chosen ? column + right : 0, number === OTHERWISE ? width : 0);
    if (number === undefined || to >= width + outputs.length) return false;
    this.choose([number, to]);
    return number !== from || to !== column;
  }

  mark() {
    const { holder, table } = this.drawing;
    const cell = this.chosen && this.drawing.cell(...this.chosen);
    table.querySelector("#chosen-cell")?.removeAttribute("id");
    this.onChoose(this.chosen && this.drawing.row(this.chosen[0]));
    this.onDraft(this.hasDraft());
    holder.classList.toggle("pending", this.entered.size > 0);
    for (const { at } of this.entered) this.paint(at);
    if (!cell) return;
    cell.id = "chosen-cell";
    if (box.hidden) return;
    const [at, origin] = [cell, table].map((each) => each.getBoundingClientRect());
    const wanted = 0.55 * parseFloat(getComputedStyle(box).fontSize) * (this.old.length + ROOM);
    const width = Math.min(Math.max(at.width, wanted), holder.clientWidth);
    const left = Math.min(at.left - origin.left, holder.scrollLeft + holder.clientWidth - width);
    const place = { left, top: at.top - origin.top, width, height: at.height };
    for (const [side, pixels] of Object.entries(place)) box.style[side] = `${pixels}px`;
  }
}
