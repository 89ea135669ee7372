// The dialog that prints the kit, for one table or for a class.

import { download } from "./api.js";
import { h, row } from "./dom.js";
import { field, fillIn, tickBox } from "./forms.js";

const MAX_STARTING_DOTS = 50;
const MAX_SHEETS = 500;
const MAX_SHEET_NUMBER = 9999;

const count = (value, max) => h("input", { type: "number", min: 1, max, value, required: true });

export function offerKit(sheetCount = 1) {
  const [sheets, first, dots] = [
    count(sheetCount, MAX_SHEETS),
    count(1, MAX_SHEET_NUMBER),
    count(3, MAX_STARTING_DOTS),
  ];
  const rules = h("input", { type: "checkbox", checked: true });
  const on = (paper, label) => ({
    label,
    run: () => {
      const query = new URLSearchParams({
        paper,
        starting_dots: dots.valueAsNumber,
        sheets: sheets.valueAsNumber,
        first_number: first.valueAsNumber,
        rules: rules.checked,
      });
      return download(`kit.pdf?${query}`);
    },
  });
  return fillIn(
    "Print the kit",
    [
      h("p", {}, "One numbered sheet for each game. Print single-sided at 100% scale. Plain paper works too."),
      row(field("Sheets", sheets), field("First number", first), field("Starting dots", dots)),
      tickBox("Rules page", "After each sheet, with a degree record", rules),
    ],
    [on("a4", "A4 paper"), on("letter", "Letter paper")],
  );
}
