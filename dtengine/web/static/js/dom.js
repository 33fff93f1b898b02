// Making elements. Text only ever goes in as text: nothing on this page is parsed as HTML.

export const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** As `replaceChildren`, but a child that would be the same stays, and is not laid out again. */
export function update(parent, children) {
  for (const [at, child] of children.entries()) {
    const old = parent.children[at];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  }
  while (parent.children.length > children.length) parent.lastChild.remove();
}

/** A message's parts, with what stood between backticks as code. */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

/** Makes a <select> a menu: each choice is acted on, and it goes back to its title. */
export function menu(select, names, act) {
  select.append(...names.map((name) => new Option(name)));
  select.onchange = () => {
    const chosen = select.value;
    select.value = "";
    act(chosen);
  };
  // Where an arrow key would choose at once, only the first item could ever be reached.
  select.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow") || !select.showPicker) return;
    event.preventDefault();
    select.showPicker();
  };
}

export const themed = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const LONGEST_CLICK = 600; // milliseconds
let click = Promise.resolve();

addEventListener("pointerdown", () => {
  click = new Promise((resolve) => {
    addEventListener("click", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK);
  });
});

/** A click is lost if its element is replaced between the press and the release. */
export const afterClick = () => click;
