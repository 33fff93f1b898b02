// Putting a position on a canvas. `cells` and `marks` have a character for each square, by rows.

import { drawMark, drawPiece, stroke } from "./shapes.js";

const ZERO = "0".charCodeAt(0);
const MARKS = { b: "birth", d: "death", c: "change" };
const FADED = 0.3; // how much is left of a piece that is about to die
const SMALLEST_SHAPE = 7; // pixels; below this a square is only a colour

const small = new OffscreenCanvas(1, 1).getContext("2d"); // a pixel a square

export const stateAt = (cells, at) => cells.charCodeAt(at) - ZERO;
export const stateLetter = (state) => String.fromCharCode(ZERO + state);

export function paint(context, position, style, side, margin) {
  context.fillStyle = style.ground;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.save();
  context.translate(margin, margin);
  if (margin) numberSquares(context, position.size, style, side);
  (side < SMALLEST_SHAPE ? paintPixels : paintShapes)(context, position, style, side);
  context.restore();
}

function paintShapes(context, { size: [rows, columns], cells, marks, latest = [] }, style, side) {
  const centre = (at) => [((at % columns) + 0.5) * side, (Math.floor(at / columns) + 0.5) * side];
  context.fillStyle = style.lines;
  for (let row = 0; row <= rows; row++)
    context.fillRect(0, Math.round(row * side), columns * side, 1);
  for (let column = 0; column <= columns; column++)
    context.fillRect(Math.round(column * side), 0, 1, rows * side);
  for (let at = 0; at < cells.length; at++) {
    const [state, mark] = [stateAt(cells, at), MARKS[marks?.[at]]];
    context.globalAlpha = mark === "death" && !style.markHalo ? FADED : 1;
    if (state) drawPiece(context, ...centre(at), side / 2, style.pieces[state]);
    context.globalAlpha = 1;
    if (mark) drawMark(context, ...centre(at), side / 2, mark, style.marks[mark], style.markHalo);
  }
  for (const [row, column] of latest) {
    const at = row * columns + column;
    context.beginPath();
    context.arc(...centre(at), side / 5, 0, 2 * Math.PI);
    stroke(context, style.pieces[stateAt(cells, at)].contrast, side / 12);
  }
}

function paintPixels(context, { size: [rows, columns], cells, marks }, style, side) {
  if (small.canvas.width !== columns || small.canvas.height !== rows) {
    Object.assign(small.canvas, { width: columns, height: rows });
  }
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const states = style.pieces.map((piece, state) => pixel(state ? piece.colour : style.ground));
  const marked = Object.fromEntries(
    Object.entries(MARKS).map(([key, mark]) => [key, pixel(style.marks[mark])]),
  );
  for (let at = 0; at < pixels.length; at++)
    pixels[at] = (marks && marked[marks[at]]) || states[stateAt(cells, at)];
  small.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(small.canvas, 0, 0, columns * side, rows * side);
}

function numberSquares(context, [rows, columns], style, side) {
  const lettering = { fillStyle: style.numbers, textAlign: "center", textBaseline: "middle" };
  Object.assign(context, lettering, { font: `bold ${side * 0.52}px Lato, system-ui, sans-serif` });
  for (let n = 1; n <= rows; n++) context.fillText(n, -side / 2, (n - 0.5) * side);
  for (let n = 1; n <= columns; n++) context.fillText(n, (n - 0.5) * side, -side / 2);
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
