// The colours and shapes of the two boards.

import { themed } from "./dom.js";

const SHAPES = ["disc", "diamond", "tile", "triangle"];
const ON_WHITE = { death: "#d01818", birth: "#1150d6", change: "#875200" };

/** A state that has no colour of its own takes the page's. */
export function gridLook(states) {
  const piece = ({ colour, isGrey }, state) => ({
    shape: states.length > 2 ? SHAPES[(state + SHAPES.length - 1) % SHAPES.length] : "tile",
    colour: colour || themed("accent"),
    outline: isGrey && themed("soft"),
    line: isGrey ? themed("ink") : colour || themed("accent"),
  });
  return {
    ground: states[0].colour || themed("card"),
    lines: "#8884",
    cursor: themed("ink"),
    halo: themed("card"),
    marks: { death: themed("death"), birth: themed("birth"), change: themed("warning") },
    pieces: states.map(piece),
  };
}

export function gameLook() {
  const [black, white] = [themed("black"), themed("white")];
  const stone = (colour, contrast, line) => ({ shape: "disc", colour, contrast, line, outline: black });
  return {
    ground: themed("wood"),
    lines: themed("wood-line"),
    numbers: black,
    cursor: black,
    halo: white,
    marks: ON_WHITE,
    pieces: [{}, stone(black, white, themed("ink")), stone(white, black, themed("accent"))],
  };
}
