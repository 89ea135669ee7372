// Builds elements. Strings always become text nodes, so a name can never turn into markup.

const LENS = "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5L21 21";
const SPEAKER = "M3 9h4l5-4v14l-5-4H3z";
const ICONS = {
  camera: "M3 8h4l2-3h6l2 3h4v12H3zM12 10a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  gallery: "M3 4h18v16H3zM3 17l6-6 5 5 3-3 4 4M16 8.5h.01",
  film: "M3 6h13v12H3zM16 10l5-3v10l-5-3",
  sound: `${SPEAKER}M16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9l6 6M22 9l-6 6`,
  home: "M3 11l9-8 9 8M5 10v10h5v-6h4v6h5V10",
  menu: "M4 6h16M4 12h16M4 18h16",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-4",
  good: "M4 13l5 5L20 7",
  bad: "M6 6l12 12M18 6L6 18",
  unsure: "M8 8.5a4 4 0 1 1 6 3.4c-1.3.8-2 1.5-2 3.1M12 19.5h.01",
  win: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  join: "M5 16a2 2 0 1 0 0 4 2 2 0 0 0 0-4M19 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M6 16c2-7 10-1 12-8",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  search: LENS,
  closer: `${LENS}M8 10.5h5M10.5 8v5`,
  further: `${LENS}M8 10.5h5`,
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6.5a6 6 0 0 1 12 0c0 3.5-3 4.5-3 6.5z",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  print: "M7 9V3h10v6M7 17H3V9h18v8h-4M7 14h10v7H7z",
  wait: "M12 3a9 9 0 1 1-9 9",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replaces an element's children. Arrays are flattened, and whatever is falsy is left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );

export const button = (label, onclick, { symbol, kind, disabled } = {}) =>
  h(
    "button",
    { type: "button", class: kind, onclick, disabled },
    symbol && icon(symbol),
    h("span", {}, label),
  );

export const row = (...buttons) => h("div", { class: "row" }, buttons);

export const cornerLink = (label, symbol, href) => h("a", { class: "corner", href }, icon(symbol), label);

export const cornerButton = (label, symbol, onclick, disabled) =>
  h("button", { type: "button", class: "corner", onclick, disabled }, icon(symbol), label);

/** Scrolls a sideways strip so that its current chip is in the middle. */
export function revealCurrent(strip) {
  const current = strip.querySelector("[aria-current]");
  if (current) strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
}

/** The large message above the picture. Its `tone` picks a colour and a symbol. */
export class Card {
  element = h("section", { class: "card", role: "status" });

  show({ tone, symbol, title, text, note, progress }) {
    this.element.className = `card ${tone}`;
    put(
      this.element,
      h("h1", {}, h("span", { class: "badge" }, icon(symbol ?? tone)), h("span", {}, title)),
      text && h("p", {}, text),
      note && h("p", { class: "note" }, note),
      progress !== undefined && h("progress", { max: 1, value: progress, "aria-label": title }),
    );
  }
}
