// Pieces and marks. Each has a shape of its own, so that none is told by colour alone.
// All are drawn about (x, y), in a square whose half side is `half`.

const polygon = (pen, x, y, reach, corners, turn) => {
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
};

const SHAPES = {
  tile: (pen, x, y, half) =>
    pen.roundRect(x - 0.86 * half, y - 0.86 * half, 1.72 * half, 1.72 * half, half / 4),
  disc: (pen, x, y, half) => pen.arc(x, y, 0.86 * half, 0, 2 * Math.PI),
  diamond: (pen, x, y, half) => polygon(pen, x, y, 0.98 * half, 4, 0),
  triangle: (pen, x, y, half) => polygon(pen, x, y + half / 5, half, 3, 0),
};

export function drawPiece(pen, x, y, half, { shape, colour, outline }) {
  pen.beginPath();
  SHAPES[shape](pen, x, y, half);
  pen.fillStyle = colour;
  pen.fill();
  if (outline) stroke(pen, outline, Math.max(1, half / 12));
}

/** A cross on what dies, a plus where there is a birth, and a ring on what changes state. */
export function drawMark(pen, x, y, half, mark, colour, halo) {
  const arm = half * (mark === "death" ? 0.42 : 0.52);
  const strokes = {
    death: [
      [arm, arm],
      [arm, -arm],
    ],
    birth: [
      [arm, 0],
      [0, arm],
    ],
  }[mark];
  pen.beginPath();
  for (const [across, down] of strokes ?? []) {
    pen.moveTo(x - across, y - down);
    pen.lineTo(x + across, y + down);
  }
  if (!strokes) pen.arc(x, y, half * 0.4, 0, 2 * Math.PI);
  if (halo) stroke(pen, halo, half * 0.5);
  stroke(pen, colour, half * 0.28);
}

export function stroke(pen, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" }).stroke();
}
