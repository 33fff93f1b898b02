// A board that fills its frame, and has a cursor for the mouse and the keyboard alike.

import { ARROWS } from "./dom.js";
import { paint } from "./painting.js";
import { stroke } from "./shapes.js";

const STRIDE = 5; // squares, with Shift

export class Board {
  cursor = null; // [row, column], from 0
  position = null;

  /** `style()` gives the colours. The listeners are given the square. */
  constructor(canvas, { style, numbered = false, onPoint, onPress, onDrag = () => {} }) {
    Object.assign(this, { canvas, style, numbered, onPoint, onPress, onDrag });
    new ResizeObserver(() => this.draw()).observe(canvas.parentElement);
    addEventListener("schemechange", () => this.draw());
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointerleave = canvas.onblur = () => this.point(null);
    canvas.onfocus = () =>
      canvas.matches(":focus-visible") && this.point(this.cursor ?? this.middle());
    canvas.onkeydown = (event) => this.key(event);
  }

  show(position) {
    this.position = position;
    if (this.cursor?.some((at, axis) => at >= position.size[axis])) this.cursor = null;
    this.draw();
  }

  draw() {
    const { canvas, position } = this;
    const frame = canvas.parentElement.getBoundingClientRect();
    if (!position || !frame.width) return;
    const border = this.numbered ? 1.5 : 0; // in squares: one for the numbers, and a half opposite
    const [rows, columns] = position.size.map((count) => count + border);
    this.side = devicePixelRatio * Math.min(frame.height / rows, frame.width / columns);
    this.margin = this.numbered ? this.side : 0;
    this.resize(Math.floor(columns * this.side), Math.floor(rows * this.side));
    const style = this.style();
    paint(canvas.getContext("2d", { alpha: false }), position, style, this.side, this.margin);
    if (this.cursor) this.drawCursor(style);
  }

  resize(width, height) {
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    this.canvas.style.width = `${width / devicePixelRatio}px`;
  }

  drawCursor(style) {
    const context = this.canvas.getContext("2d");
    const [top, left] = this.cursor.map((at) => this.margin + at * this.side);
    context.beginPath();
    context.roundRect(left - 1, top - 1, this.side + 3, this.side + 3, this.side / 6);
    stroke(context, style.halo, 5 * devicePixelRatio);
    stroke(context, style.cursor, 3 * devicePixelRatio);
  }

  point(square) {
    if (`${square}` === `${this.cursor}`) return;
    this.cursor = square;
    this.draw();
    this.onPoint(square);
  }

  /** A quick stroke skips squares, so those in between are filled in. */
  move(event) {
    const [from, to] = [this.cursor, this.squareUnder(event)];
    this.point(to);
    if (!from || !to || event.buttons !== 1) return;
    const steps = Math.max(...to.map((at, axis) => Math.abs(at - from[axis])));
    for (let step = 1; step <= steps; step++) {
      this.onDrag(from.map((at, axis) => Math.round(at + ((to[axis] - at) * step) / steps)));
    }
  }

  press(event) {
    this.point(this.squareUnder(event));
    if (this.cursor && event.button === 0) this.onPress(this.cursor);
  }

  key(event) {
    const [arrow, presses] = [ARROWS[event.key], event.key === "Enter" || event.key === " "];
    if (!this.position || !(arrow || presses)) return;
    event.preventDefault();
    const stride = event.shiftKey ? STRIDE : 1;
    const within = (at, axis) => Math.max(0, Math.min(at, this.position.size[axis] - 1));
    if (!this.cursor) this.point(this.middle());
    else if (arrow)
      this.point(this.cursor.map((at, axis) => within(at + stride * arrow[axis], axis)));
    else this.onPress(this.cursor);
  }

  middle() {
    return this.position?.size.map((count) => Math.floor(count / 2)) ?? null;
  }

  squareUnder({ offsetX, offsetY }) {
    const square = [offsetY, offsetX].map((at) =>
      Math.floor((at * devicePixelRatio - this.margin) / this.side),
    );
    return this.position && square.every((at, axis) => at >= 0 && at < this.position.size[axis])
      ? square
      : null;
  }
}
