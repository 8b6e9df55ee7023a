// Files and text in and out: the picker, drops, the clipboard and downloads.

import { isTyping } from "./keyboard.js";
import { drawSvg, isSvg } from "./svg.js";

/** A larger file would not fit into memory beside what it holds. */
const LARGEST = 256 << 20;
/** Asked for these, an iPhone turns its photographs into JPEG. */
const PICTURES = "image/png,image/jpeg,image/gif,image/webp,image/bmp,image/tiff,image/svg+xml,.svgz,.pbm,.pgm,.ppm,.pam";
const chooser = /** @type {HTMLInputElement} */ (document.getElementById("chooser"));
/** @type {import("./screen.js").App} */
let app;

/** @param {File} file @param {boolean} asPicture @returns {void} */
function open(file, asPicture) {
  if (file.size > LARGEST) return app.report(`${file.name} is past the limit of 256M in a browser; the desktop app opens it`);
  const cause = isSvg(file) ? "the SVG is damaged, or past the limit of 64M of text" : "it is a folder, or it is gone";
  (isSvg(file) ? drawSvg(file) : file.arrayBuffer()).then(
    (bytes) => app.open_file(file.name, new Uint8Array(bytes), asPicture),
    () => app.report(`${file.name} cannot be read: ${cause}`),
  );
}

/** @param {DataTransfer | null} data @returns {void} */
function take(data) {
  const text = data?.getData("text/plain");
  if (data?.files[0]) open(data.files[0], false);
  else if (text?.trim()) app.open_text(text);
  else app.report("there is no picture and no pattern in that");
}

/** @param {import("./screen.js").App} loaded @returns {void} */
export function attach(loaded) {
  app = loaded;
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) open(chooser.files[0], chooser.accept !== "");
    chooser.value = "";
  });
  window.addEventListener("dragover", (event) => (event.preventDefault(), app.hover(true)));
  window.addEventListener("dragleave", () => app.hover(false));
  window.addEventListener("drop", (event) => (event.preventDefault(), app.hover(false), take(event.dataTransfer)));
  window.addEventListener("paste", (event) => {
    event.preventDefault();
    if (isTyping()) app.type_text(event.clipboardData?.getData("text/plain") ?? "");
    else take(event.clipboardData);
  });
}

/** The app hears of a click a frame late. Where the browser no longer counts that as the user's doing, as Safari
 * never does, a real button asks for one more.
 * @param {string} label
 * @param {() => void} action
 * @returns {void} */
function inGesture(label, action) {
  if (navigator.userActivation?.isActive && !navigator.vendor.startsWith("Apple")) return action();
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("ask"));
  const [confirm, cancel] = dialog.querySelectorAll("button");
  confirm.textContent = label;
  confirm.onclick = () => (dialog.close(), action());
  cancel.onclick = () => dialog.close();
  queueMicrotask(() => dialog.open || dialog.showModal());
}

/** @param {boolean} asPicture @returns {void} */
export function choose(asPicture) {
  chooser.accept = asPicture ? PICTURES : "";
  inGesture(asPicture ? "Choose a picture" : "Choose a file", () => chooser.click());
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes @returns {void} */
export function download(name, bytes) {
  // With a type that says more, some browsers would add their own extension.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The older way, which a plain http:// host still has. @param {string} text @returns {void} */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const fill = (event) => (event.preventDefault(), event.clipboardData?.setData("text/plain", text));
  window.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  if (isCopied) app.copied(text);
  else prompt("The browser keeps this page from the clipboard. Copy it from here:", text);
}

/** @param {string} text @returns {void} */
export function copy(text) {
  // Later, since the app is in the middle of a frame.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(text))
    .then(() => app.copied(text), () => inGesture("Copy", () => copyByCommand(text)));
}

/** @returns {void} */
export function paste() {
  inGesture("Paste", readClipboard);
}

/** @returns {Promise<void>} */
async function readClipboard() {
  try {
    const [item] = await navigator.clipboard.read();
    const data = new DataTransfer();
    if (item?.types.includes("image/png")) data.items.add(new File([await item.getType("image/png")], "Pasted.png"));
    if (item?.types.includes("text/plain")) data.setData("text/plain", await (await item.getType("text/plain")).text());
    take(data);
  } catch {
    app.report("the browser keeps this page from the clipboard; paste with the keyboard instead");
  }
}
