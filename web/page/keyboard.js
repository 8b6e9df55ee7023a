// Shares the keys between the app and the browser, and brings up a phone's keyboard for the app's text fields.

import { canvas } from "./screen.js";

/** A phone has a keyboard only for a real field, so this unseen one stands in. */
const field = /** @type {HTMLInputElement} */ (document.getElementById("field"));
/** The field always begins with this, so that Backspace has something to take. */
const FILLER = "\u200B".repeat(8);
const EDITING_KEYS = ["Enter", "Escape", "Tab", "Delete", "Home", "End", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
let [typing, overField, byTouch] = [false, false, false];
/** What the app has been told that the field holds. */
let told = FILLER;

/** @returns {boolean} */
export function isTyping() {
  return typing;
}

/** @returns {void} */
function raise() {
  field.value = told = FILLER;
  field.focus({ preventScroll: true });
}

/** @param {boolean} isTyping @param {boolean} isOverField @returns {void} */
export function followField(isTyping, isOverField) {
  const changed = typing !== isTyping;
  [typing, overField] = [isTyping, isOverField];
  // Later, since the app is in the middle of a frame.
  if (changed && typing && byTouch) queueMicrotask(raise);
  if (changed && !typing && document.activeElement === field) queueMicrotask(() => canvas.focus());
}

/** Keyboards that guess words rewrite what is there, so the difference is what counts.
 * @param {import("./screen.js").App} app
 * @returns {void} */
function passOn(app) {
  const [before, now] = [[...told], [...field.value]];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  before.slice(same).forEach(() => app.type_key("Backspace"));
  if (same < now.length) app.type_text(now.slice(same).join(""));
  if (!field.value.startsWith(FILLER)) field.value = FILLER;
  told = field.value;
}

/** @param {KeyboardEvent} event @param {import("./screen.js").App} app @returns {void} */
function share(event, app) {
  const command = event.ctrlKey || event.metaKey;
  const isZoom = command && ["+", "=", "-", "0"].includes(event.key);
  if (event.target === field) {
    if (EDITING_KEYS.includes(event.key) && !event.isComposing) {
      event.preventDefault();
      app.type_key(event.key);
    }
  } else if (event.target !== canvas) {
    return;
  } else if (isZoom || (command && event.key.toLowerCase() === "v") || (event.altKey && event.key.length > 1)) {
    // Zooming, pasting and going back are the browser's.
    event.stopPropagation();
  } else if (app.is_shortcut(event.key, command, event.shiftKey) || event.key === "Tab" || (!command && event.key.length === 1)) {
    event.preventDefault();
  }
}

/** @param {import("./screen.js").App} app @returns {void} */
export function attach(app) {
  window.addEventListener("keydown", (event) => share(event, app), true);
  field.addEventListener("input", () => passOn(app));
  window.addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"), true);
  // Safari raises the keyboard only within a touch. The click that would follow would take the focus back.
  canvas.addEventListener("touchend", (event) => {
    if (event.cancelable) event.preventDefault();
    if (typing || overField) raise();
    else canvas.focus();
  });
  // To the app, the field is a part of its window.
  window.addEventListener("blur", (event) => event.relatedTarget === field && event.stopPropagation(), true);
}
