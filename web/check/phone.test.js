// Touch, and a phone's keyboard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PHONE, visit } from "./harness.js";
import { PICTURE, emptyLink, facts } from "./native.js";

// As in a browser that cannot switch stacks, and opens its picker only within a tap.
const likeSafari = () => {
  ["promising", "Suspending"].forEach((name) => Reflect.deleteProperty(WebAssembly, name));
  Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
};
visit("on a phone one finger draws, two zoom, and a field has the keyboard", { link: emptyLink, device: PHONE, before: likeSafari }, async (user) => {
  await user.started();
  assert.deepEqual(await user.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")?.getAttribute(side))), ["720", "1280"]);
  await user.touch([[100, 200]], [[180, 200]], [[260, 200]]);
  const drawn = facts(await user.save());
  assert.ok(drawn.population > 10 && drawn.bounds[3] === 1, JSON.stringify(drawn));

  await user.touch([[150, 250], [210, 250]], [[120, 250], [240, 250]], [[90, 250], [270, 250]]);
  const file = await user.save();
  assert.equal(facts(file).population, drawn.population);
  assert.ok(Number(/"zoom":([\d.]+)/.exec(readFileSync(file, "utf8"))?.[1]) > 20);

  await user.tap(330, 24);
  assert.equal(await user.evaluate(() => document.activeElement?.id), "field");
  await user.cdp("Input.insertText", { text: "pulsax" });
  await user.press("Backspace", "r", "Enter");
  await user.seesTitle("Pulsar");
  assert.equal(await user.evaluate(() => document.activeElement?.id), "app");

  await user.press("Control+o");
  await user.pressButton("Choose a file");
  await user.chooseFile(PICTURE);
  await user.seesTitle("cat");
});
