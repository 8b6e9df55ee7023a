// Shares the keys between the app and the browser, and types into the app's text fields.

import { canvas } from "./screen.js";

/** Input methods, dead keys and a phone's keyboard work only on a real field, so this unseen one stands in. */
const field = /** @type {HTMLInputElement} */ (document.getElementById("field"));
/** The field always begins with this, so that Backspace has something to take. */
const FILLER = "\u200B".repeat(8);
const EDITING_KEYS = ["Enter", "Escape", "Tab", "Delete", "Home", "End", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
/** With Ctrl or Cmd: select all, copy, cut, redo, undo, and delete a word. */
const EDITING_SHORTCUTS = ["a", "c", "x", "y", "z", "Backspace"];
const MODIFIERS = ["Control", "Shift", "Alt", "Meta"];
/** What a key says of itself while an input method has it. */
const COMPOSING_KEY_CODE = 229;
/** A finger that has moved farther than this, in pixels, has swiped and not tapped. */
const TAP_SLOP = 10;
let [typing, overField, byTouch] = [false, false, false];
/** What the app has been told that the field holds. */
let told = FILLER;

/** @returns {boolean} */
export function isTyping() {
  return typing;
}

/** @returns {void} */
function empty() {
  field.value = told = FILLER;
}

/** @returns {void} */
function focusField() {
  if (document.activeElement !== field) empty();
  field.focus({ preventScroll: true });
}

/**
 * @param {boolean} isTyping
 * @param {boolean} isOverField
 * @param {boolean} isNumber
 * @param {number} x Where the text cursor is, for an input method to put its candidates there.
 * @param {number} y
 * @returns {void}
 */
export function followField(isTyping, isOverField, isNumber, x, y) {
  const changed = typing !== isTyping;
  [typing, overField] = [isTyping, isOverField];
  field.inputMode = isNumber ? "decimal" : "text";
  // A phone would scroll the page to a field that its keyboard covers.
  field.style.translate = byTouch ? "" : `${x}px ${y}px`;
  // Later, since the app is in the middle of a frame.
  if (changed && typing) queueMicrotask(focusField);
  if (changed && !typing && document.activeElement === field) queueMicrotask(() => canvas.focus());
}

/** Keyboards that guess or compose words rewrite what is there, so the difference is what counts.
 * @param {import("./screen.js").App} app
 * @returns {void} */
function passOnText(app) {
  const [before, now] = [[...told], [...field.value]];
  let same = 0;
  while (same < before.length && before[same] === now[same]) same++;
  before.slice(same).forEach(() => app.type_key("Backspace", false, false, false, false));
  const text = now.slice(same).join("");
  // In many countries the number pad has a comma, and no point.
  if (text) app.type_text(byTouch && field.inputMode === "decimal" ? text.replace(",", ".") : text);
  if (!field.value.startsWith(FILLER)) field.value = FILLER;
  told = field.value;
}

/** On Windows, AltGr also counts as Ctrl. @param {KeyboardEvent} event @returns {boolean} */
function holdsCommand(event) {
  return event.metaKey || (event.ctrlKey && !event.altKey && !event.getModifierState("AltGraph"));
}

/** A letter of another script stands for the Latin one in its place. @param {KeyboardEvent} event @returns {string} */
function latinKey({ key, code }) {
  if (key.length > 1) return key;
  return (/\p{L}/u.test(key) && !/\p{sc=Latin}/u.test(key) ? code.replace("Key", "") : key).toLowerCase();
}

/** @param {KeyboardEvent} event @param {import("./screen.js").App} app @returns {void} */
function pressInField(event, app) {
  if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
  const key = latinKey(event);
  const isShortcut = holdsCommand(event) ? EDITING_SHORTCUTS.includes(key) : event.altKey && key === "Backspace";
  if (isShortcut || EDITING_KEYS.includes(key)) {
    event.preventDefault();
    app.type_key(key, event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    // The app's cursor is no longer behind what was typed.
    empty();
  } else if (holdsCommand(event) && key !== "v" && app.is_shortcut(key, true, event.shiftKey)) {
    // Ctrl+S would save the page.
    event.preventDefault();
  }
}

/** @param {KeyboardEvent} event @param {import("./screen.js").App} app @returns {void} */
function pressOnCanvas(event, app) {
  const [key, command] = [latinKey(event), holdsCommand(event)];
  const isZoom = command && ["+", "=", "-", "0"].includes(key);
  if (isZoom || (command && key === "v") || (event.altKey && key.length > 1 && !key.startsWith("Alt") && !MODIFIERS.includes(key))) {
    // Zooming, pasting and going back are the browser's.
    event.stopPropagation();
  } else if (app.is_shortcut(key, command, event.shiftKey) || key === "Tab" || (!command && event.key.length === 1)) {
    event.preventDefault();
  }
}

/** The app counts presses and releases to know which modifiers are held, so it must see all of them.
 * @param {string} type
 * @param {string} key
 * @returns {void} */
function passOnModifier(type, key) {
  if (MODIFIERS.includes(key)) canvas.dispatchEvent(new KeyboardEvent(type, { key, code: `${key}Left`, location: 1 }));
}

/** Safari raises its keyboard only within a touch. @returns {void} */
function attachTaps() {
  let start = { clientX: 0, clientY: 0 };
  canvas.addEventListener("touchstart", (event) => (start = event.changedTouches[0]), { passive: true });
  canvas.addEventListener("touchend", (event) => {
    // The click that would follow would take the focus back.
    if (event.cancelable) event.preventDefault();
    const end = event.changedTouches[0];
    const isTap = Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY) < TAP_SLOP;
    if (typing || (overField && isTap)) focusField();
    else canvas.focus();
  });
}

/** @param {import("./screen.js").App} app @returns {void} */
export function attach(app) {
  window.addEventListener("keydown", (event) => event.target === canvas && pressOnCanvas(event, app), true);
  field.addEventListener("keydown", (event) => (passOnModifier(event.type, event.key), pressInField(event, app)));
  field.addEventListener("keyup", (event) => passOnModifier(event.type, event.key));
  field.addEventListener("blur", (event) => event.relatedTarget || MODIFIERS.forEach((key) => passOnModifier("keyup", key)));
  field.addEventListener("input", () => passOnText(app));
  window.addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"), true);
  // A click into a field that has the focus already gives that to the canvas.
  canvas.addEventListener("click", () => typing && focusField());
  attachTaps();
  // To the app, the field is a part of its window.
  window.addEventListener("blur", (event) => event.relatedTarget === field && event.stopPropagation(), true);
}
