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

  await user.touch([[150, 100], [210, 100]], [[120, 100], [240, 100]], [[90, 100], [270, 100]]);
  const file = await user.save();
  assert.equal(facts(file).population, drawn.population);
  assert.ok(Number(/"zoom":([\d.]+)/.exec(readFileSync(file, "utf8"))?.[1]) > 20);

  await user.use("Search…");
  await user.until(() => document.activeElement?.id === "field");
  await user.cdp("Input.insertText", { text: "pulsax" });
  await user.press("Backspace", "r", "Enter");
  await user.seesTitle("Pulsar");
  await user.until(() => document.activeElement?.id === "app");

  await user.use("Picture from a file…");
  await user.pressButton("Choose a picture");
  await user.chooseFile(PICTURE);
  await user.seesTitle("cat");
});

visit("a cancelled touch ends its stroke", { link: emptyLink, device: PHONE }, async (user) => {
  await user.started();
  await user.cdp("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 100, y: 200 }] });
  await user.frames(4);
  await user.cdp("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 140, y: 200 }] });
  await user.frames(4);
  await user.cdp("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  await user.frames(4);
  const { population } = facts(await user.save());
  await user.tap(260, 100);
  assert.equal(facts(await user.save()).population, population + 1);
  await user.use("Step");
  assert.equal(facts(await user.save()).generation, 1);
});

visit("a swipe from a slider scrolls, and a number's field has the number pad and stays above it", { link: emptyLink, device: PHONE }, async (user) => {
  await user.started();
  await user.use("Settings");
  let slider = await user.control("Density");
  for (let swipes = 0; swipes < 12 && slider.y > 540; swipes++) {
    await user.touch([[4, 560]], [[4, 540]], [[4, 490]], [[4, 490]], [[4, 490]]);
    slider = await user.control("Density");
  }
  const { x, y } = slider;
  await user.touch([[x, y]], [[x + 4, y - 20]], [[x + 12, y - 60]], [[x + 12, y - 60]]);
  const after = await user.control("Density");
  assert.ok(after.y < y - 30, `from ${y} to ${after.y}`);
  assert.equal(after.value, slider.value);
  assert.equal(facts(await user.save()).population, 0);

  await user.use("Go to generation…");
  await user.until(() => document.activeElement?.getAttribute("inputmode") === "decimal");
  await user.cdp("Emulation.setDeviceMetricsOverride", { width: 360, height: 290, mobile: true, deviceScaleFactor: 2 });
  await user.frames(12);
  const field = await user.control("Generation");
  assert.ok(field.top >= 0 && field.bottom <= 290, JSON.stringify(field));
});
