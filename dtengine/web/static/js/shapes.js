// Pieces and marks. Each has a shape of its own, so that colour is never the only difference.
// All are drawn about (x, y), in a square whose half side is `half`.

const polygon = (context, x, y, reach, corners, turn) => {
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (turn + corner / corners);
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.closePath();
};

const SHAPES = {
  tile: (context, x, y, half) =>
    context.roundRect(x - 0.86 * half, y - 0.86 * half, 1.72 * half, 1.72 * half, half / 4),
  disc: (context, x, y, half) => context.arc(x, y, 0.86 * half, 0, 2 * Math.PI),
  diamond: (context, x, y, half) => polygon(context, x, y, 0.98 * half, 4, 0),
  triangle: (context, x, y, half) => polygon(context, x, y + half / 5, half, 3, 0),
};

export function drawPiece(context, x, y, half, { shape, colour, outline }) {
  context.beginPath();
  SHAPES[shape](context, x, y, half);
  context.fillStyle = colour;
  context.fill();
  if (outline) stroke(context, outline, Math.max(1, half / 12));
}

/** A cross on what dies, a plus where there is a birth, and a ring on what changes state. */
export function drawMark(context, x, y, half, mark, colour, halo) {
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
  context.beginPath();
  for (const [across, down] of strokes ?? []) {
    context.moveTo(x - across, y - down);
    context.lineTo(x + across, y + down);
  }
  if (!strokes) context.arc(x, y, half * 0.4, 0, 2 * Math.PI);
  if (halo) stroke(context, halo, half * 0.5);
  stroke(context, colour, half * 0.28);
}

export function stroke(context, colour, width) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" }).stroke();
}
