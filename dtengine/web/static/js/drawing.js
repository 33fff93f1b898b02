// A table, drawn as a table, in the largest type that fits.

import { element } from "./dom.js";

const SCALES = [1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85, 0.8];

export class Drawing {
  constructor(holder, onRow = () => {}) {
    Object.assign(this, { holder, onRow, rows: [] });
    new ResizeObserver(() => this.fit()).observe(holder, { box: "border-box" });
  }

  show({ headings, output, sections }) {
    this.rows = [];
    const heads = headings.map((heading) => element("th", { scope: "col" }, heading));
    const last = element("th", { scope: "col", className: "action" }, output);
    const head = element("thead", {}, element("tr", {}, element("th"), ...heads, last));
    const bodies = sections.map((section) => this.section(section, headings.length + 2));
    this.holder.replaceChildren(element("table", {}, head, ...bodies));
    this.holder.style.setProperty("--rows", this.rows.length + 2);
    this.fit();
  }

  /** Lights up the rows with these numbers. `otherwise` is number 0. */
  light(numbers) {
    for (const [number, row] of this.rows) row.classList.toggle("lit", numbers.includes(number));
    this.holder.querySelector(".lit")?.scrollIntoView({ block: "nearest" });
  }

  section({ title, rows }, colSpan) {
    const heading =
      title && element("tr", {}, element("th", { scope: "rowgroup", colSpan }, title));
    return element("tbody", {}, heading, ...rows.map((row) => this.row(row)));
  }

  row({ number, line, cells, action, note, tone }) {
    const row = element(
      "tr",
      { className: tone, onclick: () => line && this.onRow(line) },
      element("th", { scope: "row" }, number && `${number}`),
      ...cells.map((cell) => element("td", { className: cell === "-" ? "any" : "" }, cell)),
      element("td", { className: "action" }, action, note && element("small", {}, note)),
    );
    this.rows.push([number, row]);
    return row;
  }

  fit() {
    const { holder } = this;
    for (const scale of this.rows.length > 40 ? SCALES.slice(-1) : SCALES) {
      holder.style.setProperty("--fit", scale);
      if (holder.scrollHeight <= holder.clientHeight && holder.scrollWidth <= holder.clientWidth)
        return;
    }
  }
}
