// The colours and shapes of the two boards.

import { themed } from "./dom.js";

const SHAPES = ["disc", "diamond", "tile", "triangle"];
const ON_WHITE = { death: "#d01818", birth: "#1150d6", change: "#875200" };

/** A state with no colour takes the page's. On the page's background, others are tinted. */
export function gridStyle(states) {
  const hasGround = Boolean(states[0].colour);
  const tinted = (colour) =>
    colour ? `color-mix(in oklab, ${colour}, ${themed("tint")})` : themed("accent");
  const piece = ({ colour, isGrey }, state) => ({
    shape: states.length > 2 ? SHAPES[(state + SHAPES.length - 1) % SHAPES.length] : "tile",
    colour: colour && (hasGround || isGrey) ? colour : tinted(colour),
    outline: isGrey && "#777",
    line: isGrey ? themed("ink") : tinted(colour),
  });
  return {
    ground: states[0].colour || themed("card"),
    lines: "#8884",
    cursor: themed("ink"),
    halo: themed("card"),
    markHalo: hasGround && themed("white"),
    marks: hasGround
      ? ON_WHITE
      : { death: themed("death"), birth: themed("birth"), change: themed("ink") },
    pieces: states.map(piece),
  };
}

export function gameStyle() {
  const [black, white] = [themed("black"), themed("white")];
  const stone = (colour, contrast) => ({
    shape: "disc",
    colour,
    contrast,
    line: colour,
    outline: black,
  });
  return {
    ground: themed("wood"),
    lines: themed("wood-line"),
    numbers: black,
    cursor: black,
    halo: white,
    markHalo: white,
    marks: ON_WHITE,
    pieces: [{}, stone(black, white), stone(white, black)],
  };
}
