// Unseen elements that stand for the canvas's controls, so that a screen reader can find, read and press them.
// `src/app/platform/web/controls.rs` is the other half.

import { canvas } from "./screen.js";

/**
 * @typedef {object} Control
 * @property {string} id
 * @property {string} role One of ARIA's, or "text".
 * @property {string | null} name
 * @property {string | null} value
 * @property {string | null} description
 * @property {boolean | null} isOn
 * @property {boolean | null} isExpanded
 * @property {boolean} isDisabled
 * @property {boolean} isLive
 * @property {boolean} hasFocus
 * @property {[number, number, number] | null} range
 * @property {[number, number, number, number]} place
 * @property {Control[]} children
 */

const ID_PREFIX = "control-";
/** The attribute that says whether a control is on, where that is not `aria-checked`. @type {Record<string, string>} */
const STATE_ATTRIBUTES = { button: "aria-pressed", tab: "aria-selected" };
const root = /** @type {HTMLElement} */ (document.getElementById("controls"));
const field = /** @type {HTMLElement} */ (document.getElementById("field"));
/** What each element was last made from, so that those that have not changed are left alone. @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** @param {Element} element @param {string} name @param {unknown} value @returns {void} */
function setAttribute(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
}

/** @param {HTMLElement} element @param {Control} control @returns {void} */
function describe(element, { role, name, value, description, isOn, isExpanded, isDisabled, isLive, range, place }) {
  const isText = role === "text";
  const holdsText = isText || role === "textbox" || role === "combobox";
  const attributes = {
    role: isText ? null : role,
    "aria-label": isText ? null : name,
    "aria-description": holdsText || role === "slider" ? description : [value, description].filter(Boolean).join(". ") || null,
    "aria-checked": null,
    "aria-pressed": null,
    "aria-selected": null,
    [STATE_ATTRIBUTES[role] ?? "aria-checked"]: isOn,
    "aria-expanded": isExpanded,
    "aria-disabled": isDisabled || null,
    "aria-live": isLive ? "polite" : null,
    "aria-valuemin": range?.[0],
    "aria-valuenow": range?.[1],
    "aria-valuemax": range?.[2],
    "aria-valuetext": role === "slider" ? value : null,
  };
  for (const [attribute, content] of Object.entries(attributes)) setAttribute(element, attribute, content);
  const text = holdsText ? (value ?? (isText ? name : "") ?? "") : "";
  if (role !== "dialog" && element.textContent !== text) element.textContent = text;
  const [left, top, width, height] = place.map((pixels) => `${pixels}px`);
  Object.assign(element.style, { left, top, width, height });
}

/** Brings an element's children up to date, and returns the control that has the focus, if it is among them.
 * @param {HTMLElement} parent
 * @param {Control[]} controls
 * @returns {Control | undefined} */
function update(parent, controls) {
  const ids = new Set(controls.map(({ id }) => ID_PREFIX + id));
  [...parent.children].filter((child) => !ids.has(child.id)).forEach((child) => child.remove());
  let focused;
  for (const [index, control] of controls.entries()) {
    const id = ID_PREFIX + control.id;
    const element = document.getElementById(id) ?? Object.assign(document.createElement("div"), { id });
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
    const state = JSON.stringify({ ...control, children: null });
    if (shown.get(element) !== state) describe(element, control);
    shown.set(element, state);
    focused = update(element, control.children) ?? (control.hasFocus ? control : focused);
  }
  return focused;
}

/** @param {string} json @returns {void} */
export function showControls(json) {
  /** @type {Control[]} */
  const controls = JSON.parse(json);
  // What lies behind a dialog cannot be used.
  const dialog = controls.findLast(({ role }) => role === "dialog");
  const focused = update(root, dialog ? controls.slice(controls.indexOf(dialog)) : controls);
  setAttribute(canvas, "aria-activedescendant", focused && ID_PREFIX + focused.id);
  setAttribute(field, "aria-label", focused?.role === "textbox" ? focused.name : "Text");
  setAttribute(field, "aria-describedby", focused && ID_PREFIX + focused.id);
}

/** Only a screen reader can click on these elements. @param {import("./screen.js").App} app @returns {void} */
export function attach(app) {
  root.addEventListener("click", ({ target }) => {
    const { id, role } = /** @type {HTMLElement} */ (target);
    canvas.focus();
    app.use_control(id.slice(ID_PREFIX.length), ["application", "slider", "textbox"].includes(role ?? ""));
  });
}
