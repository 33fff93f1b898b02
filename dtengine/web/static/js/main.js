// Starts the page, and shows the view that the address names.

import { byId } from "./dom.js";
import { ask } from "./engine.js";
import * as game from "./game-view.js";
import * as grid from "./grid-view.js";
import { store } from "./storage.js";
import { setUpScheme } from "./scheme.js";
import { begin } from "./source.js";
import * as table from "./table-view.js";
import { setLanguage } from "./i18n.js";

const VIEWS = { table, grid, game };

function route() {
  const wanted = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? "table";
  for (const [name, view] of Object.entries(VIEWS)) {
    byId(`${name}-view`).hidden = name !== wanted;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === wanted ? "page" : null;
    if (name !== wanted) view.leave?.();
  }
  byId("examples").hidden = wanted === "game";
  VIEWS[wanted].enter();
}

setUpScheme();
const start = await ask("start");
setLanguage(start.language, start.phrases);
begin(start.given);
for (const view of Object.values(VIEWS)) view.setUp(start);
byId("language").value = start.language;
byId("language").onchange = ({ target }) => {
  store("language", target.value);
  location.reload();
};
addEventListener("hashchange", route);
route();
