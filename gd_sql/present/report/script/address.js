// All that the reader has chosen lives in the address, as #view?name=value&...

const listeners = [];
let drawnFor = null;

export function current() {
  const [place, ...query] = location.hash.slice(1).split("?");
  return { place, params: new URLSearchParams(query.join("?")) };
}

/** The current address with some parameters set, or removed where the value is empty. */
export function changed(changes) {
  const { place, params } = current();
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return `#${place}${params.size ? `?${params}` : ""}`;
}

/** Changes the address in place, so that Back leaves the view rather than undo a keystroke. */
export function amend(changes) {
  history.replaceState(history.state, "", changed(changes));
  announce();
}

/** Keeps a fact with this entry of the history, for when the reader comes back to it. */
export function remember(facts) {
  history.replaceState({ ...history.state, ...facts }, "");
}

export function visit(address, facts = null) {
  remember({ scroll: scrollY });
  history.pushState(facts, "", address);
  announce();
}

function announce() {
  if (drawnFor === location.hash) return;
  drawnFor = location.hash;
  for (const listener of listeners) listener(current());
}

/** With one of these keys held, a click is the browser's: it opens a new tab or window. */
export const opensElsewhere = (click) => click.ctrlKey || click.metaKey || click.shiftKey;

function followLink(event) {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!address || event.defaultPrevented || opensElsewhere(event)) return;
  event.preventDefault();
  if (address !== location.hash) visit(address);
  else document.getElementById(current().place)?.scrollIntoView();
}

export function followAddress(...newListeners) {
  listeners.push(...newListeners);
  addEventListener("hashchange", announce);
  addEventListener("click", followLink);
  announce();
}
