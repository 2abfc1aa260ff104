// The values of a sum in binary columns. The solver gives the values and their total.

import { classes, html, range } from "page/dom.js";
import { valueText } from "page/marks.js";
import { say } from "page/words/index.js";

const MOST_COLUMNS = 10;

/**
 * @param {[name: string, value: Value][]} summands
 * @param {Value} total
 * @returns {Child}
 */
export function binaryColumns(summands, total) {
  const values = [total, ...summands.map(([, value]) => value)];
  const isSmall = (/** @type {Value} */ it) => typeof it === "number" && it < 2 ** MOST_COLUMNS;
  const width = Math.max(3, ...values.filter(isSmall).map((it) => Number(it).toString(2).length));
  const weights = range(width).map((column) => 2 ** (width - 1 - column));

  /** @param {[string, Value]} summand */
  function row([name, value]) {
    const bit = (/** @type {number} */ weight) => {
      const one = (Number(value) & weight) > 0;
      return html("td", { class: classes({ bit: true, one }) }, isSmall(value) && Number(one));
    };
    const text = value === null ? "?" : valueText({ outcome: "N", value });
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html("td", {}, text),
      weights.map(bit),
    );
  }

  const headings = ["", say("value"), ...weights].map((text) => html("th", { scope: "col" }, text));
  const table = html(
    "table",
    { class: "columns" },
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, summands.map(row)),
    html("tfoot", {}, row(["XOR", total])),
  );
  const advice = isSmall(total) && say(total === 0 ? "columnsEven" : "columnsOdd");
  return [table, html("p", { class: "aside" }, advice)];
}
