// A list that is drawn again and again, without disturbing whoever is typing in it or making pictures flicker.

export class KeyedList {
  #rows = new Map();

  /** `make(item)` gives a row: an `element`, and `update(item)`. */
  constructor(element, keyOf, make) {
    Object.assign(this, { element, keyOf, make });
  }

  show(items) {
    this.#rows = new Map(
      items.map((item) => [this.keyOf(item), this.#rows.get(this.keyOf(item)) ?? this.make(item)]),
    );
    const rows = [...this.#rows.values()];
    rows.forEach((row, index) => row.update(items[index]));
    const wanted = rows.map((row) => row.element);
    for (const child of [...this.element.children]) if (!wanted.includes(child)) child.remove();
    wanted.forEach((element, index) => {
      // An element that is moved loses the focus, so the others make way for that one.
      const hasFocus = element.contains(document.activeElement);
      while (this.element.children[index] !== element) {
        const other = this.element.children[index] ?? null;
        if (hasFocus) this.element.append(other);
        else this.element.insertBefore(element, other);
      }
    });
  }
}

export function showPicture(image, source) {
  image.hidden = !source;
  if (source && image.getAttribute("src") !== source) image.src = source;
}
