// Files from the user's disk, and to it.

import { button } from "page/controls.js";
import { create, html } from "page/dom.js";

/**
 * A button that opens a file. One that is dropped on `zone` opens too.
 * @param {HTMLElement} zone
 * @param {(file: File) => unknown} open
 */
export function fileButton(zone, open) {
  const input = create(html("input", { type: "file", hidden: true }));
  input.addEventListener("change", () => {
    if (input.files[0]) open(input.files[0]);
    input.value = "";
  });
  zone.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  zone.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
  return [input, button("openFile", () => input.click())];
}

/** @param {File} file */
export function titleOf({ name }) {
  return name.replace(/\.\w+$/, "");
}

/**
 * @param {string} title
 * @param {string} extension
 * @param {string | { base64: string }} contents Text, or a file that the solver made.
 */
export function download(title, extension, contents) {
  const part =
    typeof contents === "string"
      ? contents
      : Uint8Array.from(atob(contents.base64), (byte) => byte.charCodeAt(0));
  const words = title.replaceAll("'", "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["grundy"];
  // Python cannot import a name with a hyphen.
  const name = words.join(extension === "py" ? "_" : "-");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  link.download = `${name.toLowerCase().slice(0, 60)}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
