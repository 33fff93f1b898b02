// The light or dark scheme. It follows the system until the user chooses one.

import { byId } from "./dom.js";
import { load, store } from "./storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function apply(scheme = load("scheme", system.matches ? "dark" : "light")) {
  root.dataset.scheme = scheme;
  dispatchEvent(new Event("schemechange"));
}

export function setUpScheme() {
  system.onchange = () => apply();
  byId("scheme").onclick = () => {
    apply(root.dataset.scheme === "dark" ? "light" : "dark");
    store("scheme", root.dataset.scheme);
  };
  apply();
}
