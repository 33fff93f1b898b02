// Putting a position on a canvas. `cells` and `marks` have a character for each square, by rows.

import { drawMark, drawPiece, stroke } from "./shapes.js";

const ZERO = "0".charCodeAt(0);
const MARKS = { b: "birth", d: "death", c: "change" };
const FADED = 0.3; // how much is left of a piece that is about to die
const SMALLEST_SHAPE = 7; // pixels; below this a square is only a colour

const small = new OffscreenCanvas(1, 1).getContext("2d"); // a pixel a square

export const stateAt = (cells, at) => cells.charCodeAt(at) - ZERO;
export const stateLetter = (state) => String.fromCharCode(ZERO + state);

export function paint(pen, position, look, side, margin) {
  pen.fillStyle = look.ground;
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.save();
  pen.translate(margin, margin);
  if (margin) numberSquares(pen, position.size, look, side);
  (side < SMALLEST_SHAPE ? paintPixels : paintShapes)(pen, position, look, side);
  pen.restore();
}

function paintShapes(pen, { size: [rows, columns], cells, marks, latest = [] }, look, side) {
  const centre = (at) => [((at % columns) + 0.5) * side, (Math.floor(at / columns) + 0.5) * side];
  pen.fillStyle = look.lines;
  for (let row = 0; row <= rows; row++) pen.fillRect(0, Math.round(row * side), columns * side, 1);
  for (let column = 0; column <= columns; column++)
    pen.fillRect(Math.round(column * side), 0, 1, rows * side);
  for (let at = 0; at < cells.length; at++) {
    const [state, mark] = [stateAt(cells, at), MARKS[marks?.[at]]];
    pen.globalAlpha = mark === "death" && !look.markHalo ? FADED : 1;
    if (state) drawPiece(pen, ...centre(at), side / 2, look.pieces[state]);
    pen.globalAlpha = 1;
    if (mark) drawMark(pen, ...centre(at), side / 2, mark, look.marks[mark], look.markHalo);
  }
  for (const [row, column] of latest) {
    const at = row * columns + column;
    pen.beginPath();
    pen.arc(...centre(at), side / 5, 0, 2 * Math.PI);
    stroke(pen, look.pieces[stateAt(cells, at)].contrast, side / 12);
  }
}

function paintPixels(pen, { size: [rows, columns], cells, marks }, look, side) {
  if (small.canvas.width !== columns || small.canvas.height !== rows) {
    Object.assign(small.canvas, { width: columns, height: rows });
  }
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const states = look.pieces.map((piece, state) => pixel(state ? piece.colour : look.ground));
  const marked = Object.fromEntries(
    Object.entries(MARKS).map(([key, mark]) => [key, pixel(look.marks[mark])]),
  );
  for (let at = 0; at < pixels.length; at++)
    pixels[at] = (marks && marked[marks[at]]) || states[stateAt(cells, at)];
  small.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(small.canvas, 0, 0, columns * side, rows * side);
}

function numberSquares(pen, [rows, columns], look, side) {
  const style = { fillStyle: look.numbers, textAlign: "center", textBaseline: "middle" };
  Object.assign(pen, style, { font: `bold ${side * 0.52}px Lato, system-ui, sans-serif` });
  for (let n = 1; n <= rows; n++) pen.fillText(n, -side / 2, (n - 0.5) * side);
  for (let n = 1; n <= columns; n++) pen.fillText(n, (n - 0.5) * side, -side / 2);
}

const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

const knownPixels = new Map();

/** Any CSS colour, as the four bytes of an image's pixel. */
function pixel(colour) {
  if (!knownPixels.has(colour)) {
    swatch.fillStyle = colour;
    swatch.fillRect(0, 0, 1, 1);
    knownPixels.set(colour, new Uint32Array(swatch.getImageData(0, 0, 1, 1).data.buffer)[0]);
  }
  return knownPixels.get(colour);
}
