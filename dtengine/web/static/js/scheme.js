// Light or dark: as the system is, until somebody chooses.

import { byId } from "./dom.js";
import { recall, remember } from "./memory.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function apply(scheme = recall("scheme", system.matches ? "dark" : "light")) {
  root.dataset.scheme = scheme;
  dispatchEvent(new Event("schemechange"));
}

export function setUpScheme() {
  system.onchange = () => apply();
  byId("scheme").onclick = () => {
    apply(root.dataset.scheme === "dark" ? "light" : "dark");
    remember("scheme", root.dataset.scheme);
  };
  apply();
}
