// Files pass through the browser's own dialogs. The server opens none.

import { byId, element } from "./dom.js";
import { ask, isOffline } from "./engine.js";
import { notify } from "./notice.js";

export function chooseFile(then) {
  const chooser = byId("chooser");
  chooser.value = "";
  chooser.onchange = () => then(chooser.files[0]);
  chooser.click();
}

export function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The engine gives a text its own line ends and encoding back. Without it, the text is saved. */
export async function downloadSource(source) {
  if (source.workbook) return download(source.workbook, fromBase64(source.original));
  try {
    if (!isOffline()) {
      const { file, content } = await ask("download", source);
      return download(file, fromBase64(content));
    }
  } catch (error) {
    notify(error.message);
  }
  download(source.file, source.text);
}
