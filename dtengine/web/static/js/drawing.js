// A table, drawn as a table, in the largest type that fits.
// Of a long table, only the rows near the view are in the page, so that it stays quick.

import { element, update } from "./dom.js";
import { say } from "./i18n.js";

export const OTHERWISE = 0; // its row number

const SCALES = [1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85];
const MANY = 40; // lines, past which the type is always the smallest
const LONG = 120; // lines
const WINDOW = 90; // lines of a long table that are in the page
const WRAPPED = 28; // characters, from which a cell may take several lines

const textElement = (tag, text) =>
  element(tag, text.length > WRAPPED ? { className: "wrapped", title: text } : {}, text);

export class Drawing {
  lines = []; // each is a row, or the title of a section
  lit = [];
  scaleAt = 0; // an index into SCALES
  onDraw = () => {};

  constructor(holder) {
    this.holder = holder;
    this.table = holder.appendChild(element("table", {}, element("thead"), element("tbody")));
    new ResizeObserver(() => this.fit()).observe(holder, { box: "border-box" });
    holder.onscroll = () => this.isLong && this.firstInWindow() !== this.first && this.draw();
    addEventListener("beforeprint", () => this.print(true));
    addEventListener("afterprint", () => this.print(false));
  }

  /** A check or a scroll may redraw the table while it is being printed, and must not cut it. */
  print(isPrinting) {
    this.isPrinting = isPrinting;
    this.draw();
  }

  /** If `isEditable`, there is a row for `otherwise` even where the table has none. */
  show({ headings, outputs, sections }, isEditable = false) {
    Object.assign(this, { headings, outputs, width: headings.length });
    const isOtherwise = (row) => row.number === OTHERWISE;
    this.lines = sections.flatMap(({ title, rows }) =>
      title && !rows.some(isOtherwise) ? [{ title }, ...rows] : rows,
    );
    if (isEditable && !this.lines.some(isOtherwise)) {
      const [cells, outcomes] = [headings, outputs].map((columns) => columns.map(() => ""));
      this.lines.push({ number: OTHERWISE, cells, outcomes, tone: "unset" });
    }
    this.isLong = this.lines.length > LONG;
    this.holder.classList.toggle("long", this.isLong);
    this.holder.style.setProperty("--rows", Math.min(this.lines.length, LONG) + 2);
    this.draw();
    this.fit();
  }

  clear() {
    Object.assign(this, { lines: [], headings: null, isLong: false });
    for (const part of this.table.children) part.replaceChildren();
  }

  /** Lights up the rows with these numbers, and brings the first into view. */
  light(numbers) {
    const isNew = `${numbers}` !== `${this.lit}`;
    this.lit = numbers;
    for (const row of this.table.querySelectorAll("[data-at]"))
      row.classList.toggle("lit", numbers.includes(this.lines[row.dataset.at].number));
    if (isNew && numbers.length) this.reveal(numbers[0]);
  }

  row = (number) => this.lines.find((line) => line.number === number);

  /** Shows a typed text until the engine sends the new table. */
  retype([number, column], text) {
    const { cells, outcomes } = this.row(number);
    if (column < this.width) cells[column] = text;
    else outcomes[column - this.width] = text;
  }

  /** The element of a cell, if it is in the page. The outputs follow the conditions. */
  cell(number, column) {
    const at = this.lines.indexOf(this.row(number));
    return this.table.querySelector(`[data-at="${at}"] [data-column="${column}"]`);
  }

  /** Scrolls the table alone. `scrollIntoView` would move the page too, under the pointer. */
  reveal(number, column) {
    const { holder } = this;
    const at = this.lines.indexOf(this.row(number));
    const find = () => this.table.querySelector(`[data-at="${at}"]`);
    if (at < 0) return;
    if (!find()) {
      holder.scrollTop = at * this.lineHeight();
      this.draw();
    }
    const cell = this.cell(number, column);
    const [box, view] = [cell ?? find(), holder].map((each) => each.getBoundingClientRect());
    const top = view.top + this.table.tHead.offsetHeight;
    const [bottom, right] = [view.top + holder.clientHeight, view.left + holder.clientWidth];
    holder.scrollTop += Math.min(box.top - top, Math.max(0, box.bottom - bottom));
    if (cell) holder.scrollLeft += Math.min(box.left - view.left, Math.max(0, box.right - right));
  }

  draw() {
    if (!this.headings) return;
    const isCut = this.isLong && !this.isPrinting;
    const first = (this.first = isCut ? this.firstInWindow() : 0);
    const shown = this.lines.slice(first, isCut ? first + WINDOW : undefined);
    const rows = shown.map((line, at) => this.line(line, first + at));
    const below = this.lines.length - first - shown.length;
    const body = isCut ? [this.widest(), this.space(first), ...rows, this.space(below)] : rows;
    update(this.table.tHead, [this.head()]);
    update(this.table.tBodies[0], body);
    this.onDraw();
  }

  head() {
    const heading = (className) => (text) => element("th", { scope: "col", className }, text);
    const heads = [...this.headings.map(heading("")), ...this.outputs.map(heading("action"))];
    return element("tr", {}, element("th"), ...heads);
  }

  line({ title, number, cells, outcomes, note, tone, isGap }, at) {
    const colSpan = this.width + this.outputs.length + 1;
    if (title) return element("tr", {}, element("th", { scope: "rowgroup", colSpan }, title));
    const parts = [...cells, ...outcomes].map((text, column) => {
      const kind = column >= this.width ? "action" : text === "-" ? "any" : "";
      const cell = element("td", { className: kind }, textElement("span", text));
      cell.dataset.column = column;
      return cell;
    });
    if (note) parts.at(-1).append(textElement("small", note));
    if (number === OTHERWISE && this.width) {
      const label = element("td", { className: "label", colSpan: this.width }, say("otherwise"));
      parts.splice(0, this.width, label);
    }
    const head = element("th", { scope: "row" }, number && `${number}`);
    const row = element("tr", { className: tone }, head, ...parts);
    row.classList.toggle("lit", this.lit.includes(number));
    row.classList.toggle("gap", Boolean(isGap));
    if (at !== undefined) row.dataset.at = at;
    return row;
  }

  /** A hidden row with each column's longest text, so that scrolling changes no width. */
  widest() {
    const rows = this.lines.filter((line) => !line.title);
    const longest = (text) => rows.map(text).reduce((a, b) => (b.length > a.length ? b : a));
    return this.line({
      number: rows.length,
      cells: this.headings.map((_, at) => longest((row) => row.cells[at])),
      outcomes: this.outputs.map((_, at) => longest((row) => row.outcomes[at])),
      tone: "widest",
    });
  }

  space(lines) {
    const row = element("tr", { ariaHidden: "true" });
    row.style.height = `${lines * this.lineHeight()}px`;
    return row;
  }

  /** As `.long tr` has it in table.css. */
  lineHeight = () => 2 * parseFloat(getComputedStyle(document.documentElement).fontSize);

  firstInWindow() {
    const third = WINDOW / 3;
    const top = Math.floor(this.holder.scrollTop / this.lineHeight() / third) * third;
    return Math.max(0, Math.min(top - third / 2, this.lines.length - WINDOW));
  }

  /** Each scale that is tried costs a layout, so the search starts at the present one. */
  fit() {
    const { holder, table } = this;
    const fits = (at) => {
      holder.style.setProperty("--fit", SCALES[at]);
      return table.offsetHeight <= holder.clientHeight && table.offsetWidth <= holder.clientWidth;
    };
    const smallest = SCALES.length - 1;
    const largest = this.lines.length > MANY ? smallest : 0;
    let at = Math.max(this.scaleAt, largest);
    holder.classList.remove("tight");
    while (at > largest && fits(at) && fits(at - 1)) at--;
    while (!fits(at) && at < smallest) at++;
    this.scaleAt = at;
    holder.classList.toggle("tight", !this.isLong && table.offsetWidth > holder.clientWidth);
    this.onDraw();
  }
}
