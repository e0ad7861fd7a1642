// Files that come in by a button or by a drop, and files that go out as downloads.

import { html } from "./dom.js";
import { acting } from "./notice.js";
import { Refusal } from "./refusal.js";

/** @import { Api } from "./api.js" */

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Takes files that are dropped anywhere, and gives a maker of buttons that take them too.
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {(file: File) => unknown} onFile
 */
export function takeFiles(root, api, onFile) {
  const take = acting(async (/** @type {File} */ file, /** @type {boolean} */ isFolder) => {
    if (isFolder) throw new Refusal("folder");
    if (/^(image|audio|video)\//.test(file.type)) throw new Refusal("picture");
    if (file.size > (await api.status()).file_bytes) throw new Refusal("large");
    await onFile(file);
  });

  /** @param {DragEvent} event */
  function onDrag(event) {
    event.preventDefault();
    root.classList.toggle("dropping", event.type === "dragover");
    const { files, items } = (event.type === "drop" && event.dataTransfer) || {};
    if (files?.[0]) take(files[0], Boolean(items?.[0]?.webkitGetAsEntry()?.isDirectory));
  }

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, onDrag, { signal: api.signal });
  }
  return (/** @type {string} */ label) => {
    const input = html("input", { type: "file", class: "unseen" });
    input.addEventListener("change", () => {
      if (input.files?.[0]) take(input.files[0], false);
      // Otherwise the same file, once it is mended, would count as no change.
      input.value = "";
    });
    return html("label", { class: "button" }, label, input);
  };
}
