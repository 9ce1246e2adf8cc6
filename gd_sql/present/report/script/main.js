// Shows the view that the address names.
import { followAddress, remember } from "./address.js";
import { byId } from "./dom.js";
import { setUpFilters } from "./filters.js";
import { setUpGrid, showGrid } from "./grid.js";
import { setUpList, showList } from "./list.js";
import { setUpTables, unfoldForPrint } from "./tables.js";
import { setUpViewer, showViewer } from "./viewer.js";

const views = [...document.querySelectorAll(".view")];
let shownPlace = null;

function reveal(view, target) {
  for (const each of views) each.hidden = each !== view;
  for (const tab of byId("views").querySelectorAll("a")) {
    tab.setAttribute("aria-current", tab.hash === `#${view.id}` ? "page" : "false");
  }
  if (target.matches("details")) target.open = true;
}

async function show({ place, params }) {
  const target = byId(place)?.closest(".view") ? byId(place) : views[0];
  const view = target.closest(".view");
  const [isFirst, hasMoved] = [shownPlace === null, place !== shownPlace];
  shownPlace = place;
  if (hasMoved) reveal(view, target);
  if (view.id === "tasks") showGrid(params);
  if (view.id === "conversations") await showList(params);
  if (hasMoved) {
    if (!isFirst) target.focus({ preventScroll: true });
    if (history.state?.scroll === undefined && target !== view) target.scrollIntoView();
    else scrollTo(0, history.state?.scroll ?? 0);
  }
  await showViewer(params);
  // The browser tests wait for this to know that the address has been drawn.
  document.body.dataset.shown = location.hash;
}

// The browser would restore the scroll position before the view is drawn.
history.scrollRestoration = "manual";
addEventListener("beforeunload", () => remember({ scroll: scrollY }));
setUpFilters();
setUpList();
setUpGrid();
setUpViewer();
setUpTables();
unfoldForPrint();
followAddress(show);
