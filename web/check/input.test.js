// Keyboards of other systems and languages, input methods, and Safari's pinch.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SMALL, onlyChromium, visit } from "./harness.js";
import { emptyLink, facts } from "./native.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** @param {Visit} user @returns {Promise<void>} */
async function drawThreeCells(user) {
  await user.started();
  for (const x of [200, 250, 300]) await user.click(x, 70);
}

/** @param {KeyboardEventInit} key @returns {(KeyboardEventInit & { type: "keydown" | "keyup" })[]} */
const stroke = (key) => [{ type: "keydown", ...key }, { type: "keyup", ...key }];
/** @param {Visit} user @returns {Promise<number>} */
const population = async (user) => facts(await user.save()).population;
/** @param {Visit} user @returns {Promise<number>} */
const zoom = async (user) => Number(/"zoom":([\d.]+)/.exec(readFileSync(await user.save(), "utf8"))?.[1]);

const likeMac = () => void Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" });
visit("under Cmd, a key that never comes up works again", { link: emptyLink, before: likeMac, device: SMALL }, async (user) => {
  await drawThreeCells(user);
  /** @param {string} letters */
  const withCmd = async (letters) => {
    const cmd = { key: "Meta", code: "MetaLeft", location: 1 };
    const presses = [...letters].map((key) => ({ type: /** @type {const} */ ("keydown"), key, code: `Key${key.toUpperCase()}`, metaKey: true }));
    await user.sendKeyEvents({ type: "keydown", ...cmd, metaKey: true }, ...presses, { type: "keyup", ...cmd });
  };
  const save = async () => facts(await user.download(() => withCmd("s").then(() => user.press("Enter")))).population;
  assert.equal(await save(), 3);
  await withCmd("zz");
  assert.equal(await save(), 1);
});

visit("shortcuts work on Russian, French and German layouts, and AltGr is no Ctrl", { link: emptyLink, device: SMALL }, async (user) => {
  await drawThreeCells(user);
  const ctrl = { key: "Control", code: "ControlLeft", location: 1 };
  for (const [index, [key, code]] of [["я", "KeyZ"], ["z", "KeyW"], ["z", "KeyY"]].entries()) {
    await user.sendKeyEvents({ type: "keydown", ...ctrl, ctrlKey: true }, ...stroke({ key, code, ctrlKey: true }), { type: "keyup", ...ctrl });
    assert.equal(await population(user), 2 - index, `Ctrl+${key} at ${code}`);
  }

  // As browsers on Windows report it.
  const altGr = { key: "AltGraph", code: "AltRight", location: 2 };
  const held = { ctrlKey: true, altKey: true, modifierAltGraph: true };
  /** @param {string} key @param {string} code */
  const withAltGr = (key, code) =>
    user.sendKeyEvents(
      ...[{ type: /** @type {const} */ ("keydown"), ...ctrl, ctrlKey: true }, { type: /** @type {const} */ ("keydown"), ...altGr, ...held }],
      ...stroke({ key, code, ...held }),
      ...[{ type: /** @type {const} */ ("keyup"), ...ctrl }, { type: /** @type {const} */ ("keyup"), ...altGr }],
    );
  const before = await zoom(user);
  await withAltGr("€", "KeyE");
  await withAltGr("[", "Digit8");
  await user.frames(30);
  assert.ok((await zoom(user)) < before);

  await user.press("/");
  assert.ok((await withAltGr("ż", "KeyZ")).every(Boolean));
});

visit("text from an input method arrives whole", { link: emptyLink, skip: onlyChromium("an input method") }, async (user) => {
  await user.started();
  await user.use("Picture");
  await user.fill("Words", "H");
  await user.cdp("Input.imeSetComposition", { text: "´", selectionStart: 1, selectionEnd: 1 });
  await user.frames(4);
  await user.cdp("Input.insertText", { text: "é" });
  await user.type("llo");
  assert.equal((await user.control("Words")).value, "Héllo");
});

visit("Safari's pinch zooms", { link: emptyLink, device: SMALL }, async (user) => {
  await drawThreeCells(user);
  const before = await zoom(user);
  for (const [type, scale] of [["gesturestart", 1], ["gesturechange", 1.5], ["gesturechange", 2]]) {
    const send = (/** @type {string} */ type, /** @type {number} */ scale) =>
      document.querySelector("canvas")?.dispatchEvent(Object.assign(new Event(type, { cancelable: true }), { scale }));
    assert.equal(await user.evaluate(send, `${type}`, Number(scale)), false);
    await user.frames(4);
  }
  await user.frames(30);
  const ratio = (await zoom(user)) / before;
  assert.ok(Math.abs(ratio - 2) < 0.1, `${ratio}`);
});

visit("a screen reader finds, reads and presses the controls", { link: emptyLink }, async (user) => {
  await user.started();
  assert.deepEqual(await user.control("Density").then(({ role, value }) => [role, value]), ["slider", "15 %"]);
  await user.evaluate(() => /** @type {HTMLElement} */ (document.querySelector('#controls [aria-label="Step"]')).click());
  await user.frames(6);
  assert.equal(facts(await user.save()).generation, 1);
  await user.press("w");
  const focused = () => document.getElementById(document.activeElement?.getAttribute("aria-activedescendant") ?? "")?.ariaLabel;
  assert.equal(await user.evaluate(focused), "Cells");
});
