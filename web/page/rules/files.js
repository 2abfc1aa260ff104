// Rule texts from files, and to them.

import { button } from "page/controls.js";
import { download, fileButton, titleOf } from "page/documents/files.js";
import { say } from "page/words/index.js";

/** Any longer text could pass the limit of a request, once it is written as JSON. */
const MOST_BYTES = 500_000;

/** @param {File} file */
async function textOf(file) {
  const refusal = new Error(say("notRules", { name: file.name, size: MOST_BYTES / 1000 }));
  if (file.size > MOST_BYTES) throw refusal;
  const text = await file.text();
  if (/[\0\uFFFD]/.test(text)) throw refusal;
  return text.replace(/\r\n?/g, "\n");
}

/**
 * @param {HTMLElement} zone Where a file can be dropped.
 * @param {import("page/work.js").Work} work
 * @param {import("page/documents/bar.js").DocumentBar} bar
 */
export function fileButtons(zone, work, bar) {
  const open = (/** @type {File} */ file) =>
    work.start(
      () => textOf(file),
      (rules) => bar.openBeside({ name: titleOf(file), rules }),
    );
  const save = () => {
    const { name = "", rules = "" } = bar.document.content;
    download(name, "py", rules);
  };
  return [fileButton(zone, open), button("saveFile", save)];
}
