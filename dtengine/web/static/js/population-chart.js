// Each population: its size now, and its line on the chart.

import { element, svg } from "./dom.js";
import { drawPiece } from "./shapes.js";

const DASHES = ["none", "7 5", "2 4", "12 4 2 4"];
const SHORTEST_CHART = 30; // generations

export class PopulationChart {
  constructor(figures, chart) {
    Object.assign(this, { figures, chart });
    chart.setAttribute("preserveAspectRatio", "none");
  }

  /** One population for each of the style's pieces but the empty one. */
  label(names, style) {
    this.lineStyles = names.map((_, at) => ({
      stroke: style.pieces[at + 1].line,
      "stroke-dasharray": DASHES[at % DASHES.length],
    }));
    this.counts = names.map(() => element("b"));
    const key = (at) =>
      names.length > 1 &&
      svg("svg", {}, svg("line", { x2: "100%", y1: "50%", y2: "50%", ...this.lineStyles[at] }));
    const figure = (name, at) =>
      element("p", {}, this.counts[at], element("span", {}, sample(style, at + 1), name, key(at)));
    this.figures.replaceChildren(...names.map(figure));
  }

  /** `history` has the size of each population, for each generation up to now. */
  show(history) {
    const highest = Math.max(10, ...history.flat());
    const points = (at) => history.map((sizes, when) => `${when},${highest - sizes[at]}`).join(" ");
    this.counts.forEach((count, at) => (count.textContent = history.at(-1)[at]));
    this.chart.setAttribute(
      "viewBox",
      `0 0 ${Math.max(SHORTEST_CHART, history.length - 1)} ${highest}`,
    );
    this.chart.replaceChildren(
      ...this.lineStyles.map((line, at) => svg("polyline", { points: points(at), ...line })),
    );
  }
}

function sample(style, state) {
  const canvas = element("canvas", { width: 64, height: 64 });
  drawPiece(canvas.getContext("2d"), 32, 32, 32, {
    ...style.pieces[state],
    outline: style.pieces[state].outline && "#888",
  });
  return canvas;
}
