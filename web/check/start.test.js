// Starting without a connection or without graphics.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SITE, SMALL, visit } from "./harness.js";
import { scratch } from "./native.js";

visit("it opens offline, and picks up a new release", { device: SMALL }, async (user) => {
  const { host } = user;
  const release = () => user.evaluate(() => document.querySelector("script[type=module]")?.getAttribute("src") ?? "");
  // Firefox's driver reloads past the service worker.
  const open = () => user.goTo().then(() => user.started());
  await user.started();
  await user.until(() => navigator.serviceWorker.controller !== null);
  host.isUp = false;
  await open();

  const [next, name] = [join(scratch, "next"), readdirSync(SITE).find((name) => name.startsWith("app-")) ?? ""];
  cpSync(SITE, next, { recursive: true });
  renameSync(join(next, name), join(next, "app-0"));
  for (const file of ["index.html", "worker.js"]) writeFileSync(join(next, file), readFileSync(join(SITE, file), "utf8").replaceAll(name, "app-0"));
  [host.isUp, host.folder] = [true, next];
  await open();
  assert.equal(await release(), "app-0/main.js");
  await user.until(async () => (await caches.keys()).every((cache) => cache.endsWith("app-0")));
  host.isUp = false;
  await open();
  assert.equal(await release(), "app-0/main.js");
});

const withoutWebGl = () => void (HTMLCanvasElement.prototype.getContext = () => null);
visit("without WebGL2 it says so", { before: withoutWebGl }, async (user) => {
  await user.sees("needs WebGL2");
});

visit("when the graphics are lost it says so, and has saved", { device: SMALL }, async (user) => {
  await user.started();
  const title = await user.driver.getTitle();
  await user.evaluate(() => document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext());
  await user.sees("taken the graphics away");
  await user.pressButton("Reload");
  await user.started();
  // In WebKit the renderer has failed behind that message, on its next frame.
  user.host.faults.length = 0;
  assert.equal(await user.driver.getTitle(), title);
});
