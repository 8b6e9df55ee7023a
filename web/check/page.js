// Drives the built page in Chromium, and judges it by its downloads and by the native program. Needs ffmpeg and unzip.
//
//     VIVARIUM=target/release/vivarium SITE=target/site node web/check/page.js

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Visit, frames, launch, measure, serve, started } from "./harness.js";

const { VIVARIUM = "vivarium", SITE = "target/site" } = process.env;
const PHONE = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
const SMALL = { viewport: { width: 400, height: 500 } };
const PICTURE = fileURLToPath(new URL("../../assets/pictures/cat.jpg", import.meta.url));
const [host, browser] = await Promise.all([serve(SITE), launch()]);
const scratch = mkdtempSync(join(tmpdir(), "vivarium-"));
after(async () => (await browser.close(), host.close(), rmSync(scratch, { recursive: true })));

/** @param {string} program @param {string[]} words @returns {string} */
const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
/** @param {string} words @returns {string} */
const linkTo = (words) => run(VIVARIUM, "link", ...words.split(" "), "--base", host.url).trim();
/** Position, generation, rule, grid and cells. @param {string[]} source @returns {string} */
const cellsOf = (...source) => run(VIVARIUM, "run", ...source, "-o", "-").replace(/^#[CNO] .*\n/gm, "");
/** @param {string} file @returns {any} */
const facts = (file) => JSON.parse(run(VIVARIUM, "run", file, "--json"));
/** The same link to a scene that stands still. @param {string} words @returns {string} */
function pausedLinkTo(words) {
  const file = join(scratch, "paused.rle");
  writeFileSync(file, run(VIVARIUM, "run", ...words.split(" "), "-o", "-").replace("\n", '\n#C vivarium-scene 1 {"paused":true}\n'));
  return linkTo(file);
}

/**
 * One visit from a fresh profile, which must log no error and ask no other host for anything.
 * @param {string} name
 * @param {{ url?: () => string, device?: import("playwright-core").BrowserContextOptions, before?: () => void }} setting
 * @param {(visit: Visit) => Promise<void>} steps
 * @returns {void}
 */
function visit(name, { url = () => host.url, device = {}, before = () => {} }, steps) {
  test(name, async () => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...device });
    /** @type {string[]} */
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => request.url().startsWith(host.url) || faults.push(request.url()));
    await context.addInitScript(before);
    try {
      const page = await context.newPage();
      // Playwright begins to intercept choosers some time after the first listener comes, and may miss a quick one.
      page.on("filechooser", () => {});
      await page.goto(url());
      await steps(new Visit(page));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

visit("a soup moves, a picture becomes videos, and a reload brings it back", {}, async (user) => {
  const { page } = user;
  await started(page);
  assert.ok(await user.seesMotion());
  await user.press("Enter");
  assert.ok(!(await user.seesMotion()));

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.press("Control+o")]);
  await chooser.setFiles(PICTURE);
  await user.seesTitle("cat");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));

  await user.press("Control+e");
  await user.fill(1045, 293, "0.4\n");
  await user.press("Escape");
  const probe = ["-v", "error", "-count_frames", "-show_entries", "stream=codec_name,nb_read_frames", "-of", "csv=p=0"];
  assert.equal(run("ffprobe", ...probe, await user.export("cat.mp4")).trim(), "h264,12");
  /** @param {string} file */
  const pixels = (file) => run("ffmpeg", "-v", "error", "-i", file, "-pix_fmt", "rgb24", "-f", "md5", "-");
  const asGifOfPicture = ["--duration", "0.4", "--fps", "12.5", "--hold", "0.08", "--ease", "0.16", "--cell-size", "1"];
  run(VIVARIUM, "render", PICTURE, ...asGifOfPicture, "-o", join(scratch, "cat.gif"));
  assert.equal(pixels(await user.export("cat.gif")), pixels(join(scratch, "cat.gif")));
  const zip = await user.export("cat-%d.png");
  assert.match(run("unzip", "-t", zip), /cat-0.png +OK\s.*cat-1.png +OK\s[^]*cat-11.png +OK\sNo errors/);
  // The card Dissolve.
  await user.press("Control+e");
  await user.click(374, 140);
  await user.press("Escape");
  assert.equal(run("ffprobe", ...probe, await user.export("dissolve.gif")).trim(), "gif,8");

  await user.press("Space");
  await page.reload();
  await started(page);
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE, "-g", "1"));
  // Its first generation is back too, and so is the picture, to start from again.
  await user.press("r");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));
  await user.press("Delete", "i");
  await user.seesTitle("cat");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));
});

visit("links give the native cells, and lose nothing", { url: () => pausedLinkTo("gosper-glider-gun -g 45") }, async (user) => {
  const { page } = user;
  await started(page);
  await user.seesTitle("Gosper glider gun");
  assert.equal(page.url(), host.url);
  const gun = cellsOf("gosper-glider-gun", "-g", "45");
  assert.equal(cellsOf(await user.save()), gun);
  await user.press("Shift+S");
  assert.equal(cellsOf(await page.evaluate(() => navigator.clipboard.readText())), gun);
  await user.press("Escape", "Control+c");
  await user.isTold("Copied 47 live cells");

  await page.goto(linkTo("acorn").slice(0, -12));
  await user.isTold("cut short");
  assert.equal(cellsOf(await user.save()), gun);

  // It is on its way for good, and the page still answers.
  const soup = "soup --seed 5 --size 300x200 --rule B34/S34";
  await page.reload();
  await started(page);
  await page.goto(linkTo(`${soup} -g 1e30`));
  await user.seesTitle("Soup 5");
  await user.press("Escape", "Space");
  const file = await user.save();
  const { generation } = facts(file);
  assert.ok(generation > 1);
  assert.equal(cellsOf(file), cellsOf(...soup.split(" "), "-g", `${generation}`));

  await page.reload();
  await started(page);
  // The first of the earlier scenes.
  await user.press("/");
  await page.keyboard.type("Earlier scenes");
  await frames(page, 4);
  await user.press("Enter");
  await frames(page, 6);
  await user.press("Tab", "Enter");
  await user.seesTitle("Gosper glider gun");
  assert.equal(cellsOf(await user.save()), gun);

  for (const rule of ["B3/S23", "B36/S125", "345/2/4", "B2-a/S12", "B013568/S01"]) {
    const link = linkTo(`soup --seed 2 --size 333x211 --density 40% --boundary infinite --rule ${rule}`);
    const { population } = JSON.parse(run(VIVARIUM, "run", link, "-g", "100", "--json"));
    for (const engine of ["dense", "tiles", "hashlife"]) {
      const result = await measure(page, link, engine, 100);
      assert.deepEqual([result.population, result.kernel], [population, "simd128"], `${rule} on ${engine}`);
    }
  }
});

const EMPTY = () => pausedLinkTo("soup --size 30x30 --density 0 --seed 1");
// As in a browser that cannot switch stacks, and opens its picker only within a tap.
const likeSafari = () => {
  ["promising", "Suspending"].forEach((name) => Reflect.deleteProperty(WebAssembly, name));
  Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
};
visit("on a phone one finger draws, two zoom, and a field has the keyboard", { url: EMPTY, device: PHONE, before: likeSafari }, async (user) => {
  const { page } = user;
  await started(page);
  assert.deepEqual(await page.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")?.getAttribute(side))), ["720", "1280"]);
  await user.touch([[100, 200]], [[180, 200]], [[260, 200]]);
  const drawn = facts(await user.save());
  assert.ok(drawn.population > 10 && drawn.bounds[3] === 1, JSON.stringify(drawn));

  await user.touch([[150, 250], [210, 250]], [[120, 250], [240, 250]], [[90, 250], [270, 250]]);
  const file = await user.save();
  assert.equal(facts(file).population, drawn.population);
  assert.ok(Number(/"zoom":([\d.]+)/.exec(readFileSync(file, "utf8"))?.[1]) > 20);

  await page.touchscreen.tap(330, 24);
  await frames(page, 6);
  assert.equal(await page.evaluate(() => document.activeElement?.id), "field");
  await page.keyboard.insertText("pulsax");
  await user.press("Backspace", "r", "Enter");
  await user.seesTitle("Pulsar");
  assert.equal(await page.evaluate(() => document.activeElement?.id), "app");

  await user.press("Control+o");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Choose a file").tap()]);
  await chooser.setFiles(PICTURE);
  await user.seesTitle("cat");
});

// The second request is refused.
const watchCamera = () => {
  // The blank page that comes first has no camera.
  if (!navigator.mediaDevices) return;
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  /** @type {Promise<MediaStream>[]} */
  const requests = [];
  Reflect.set(window, "cameraRequests", requests);
  navigator.mediaDevices.getUserMedia = (wanted) => {
    requests.push(requests.length === 1 ? Promise.reject(new DOMException("", "NotAllowedError")) : ask(wanted));
    return requests[requests.length - 1];
  };
};
visit("the camera is asked for only by its command, feeds the cells, and goes off", { url: EMPTY, before: watchCamera }, async (user) => {
  const { page } = user;
  const tracks = () =>
    page.evaluate(() => {
      /** @type {Promise<MediaStream>[]} */
      const requests = Reflect.get(window, "cameraRequests");
      return Promise.all(requests.map((request) => request.then((stream) => stream.getTracks().map((track) => track.readyState).join(), () => "refused")));
    });
  const chooseCamera = async () => {
    await user.press("/");
    await page.keyboard.type("Camera");
    await frames(page, 4);
    await user.press("Enter");
  };
  const stopButton = page.getByText("Turn the camera off");
  await started(page);
  assert.deepEqual(await tracks(), []);

  await chooseCamera();
  await user.seesTitle("Camera");
  assert.deepEqual(await tracks(), ["live"]);
  // Where frames are drawn in software, the feed gets few turns.
  let saved = facts(await user.save());
  for (let tries = 0; tries < 30 && saved.generation <= 10; tries++) {
    await frames(page, 30);
    saved = facts(await user.save());
  }
  const { population, generation } = saved;
  let hasMoved = false;
  for (let tries = 0; tries < 30 && !hasMoved; tries++) hasMoved = await user.seesMotion();
  assert.ok(hasMoved);
  // Left to the rule, a dithered picture would not keep a fifth of its 400 x 300 cells.
  assert.ok(generation > 10 && population > 24_000, `${population} cells at generation ${generation}`);
  await stopButton.click();
  assert.deepEqual(await tracks(), ["ended"]);

  await chooseCamera();
  await user.isTold("camera was refused");
  await chooseCamera();
  await stopButton.waitFor();
  await frames(page, 30);
  await user.press("n");
  await stopButton.waitFor({ state: "hidden" });
  assert.deepEqual(await tracks(), ["ended", "refused", "ended"]);
});

visit("it opens offline, and picks up a new release", { device: SMALL }, async ({ page }) => {
  const release = () => page.evaluate(() => document.querySelector("script")?.getAttribute("src") ?? "");
  await started(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  host.isUp = false;
  await page.reload();
  await started(page);

  const [next, name] = [join(scratch, "next"), readdirSync(SITE).find((name) => name.startsWith("app-")) ?? ""];
  cpSync(SITE, next, { recursive: true });
  renameSync(join(next, name), join(next, "app-0"));
  for (const file of ["index.html", "worker.js"]) writeFileSync(join(next, file), readFileSync(join(SITE, file), "utf8").replaceAll(name, "app-0"));
  [host.isUp, host.folder] = [true, next];
  await page.reload();
  await started(page);
  assert.equal(await release(), "app-0/main.js");
  while (!(await page.evaluate(async () => (await caches.keys()).every((cache) => cache.endsWith("app-0"))))) await page.waitForTimeout(200);
  host.isUp = false;
  await page.reload();
  await started(page);
  assert.equal(await release(), "app-0/main.js");
  [host.isUp, host.folder] = [true, SITE];
});

const blocked = () => void Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } });
const full = () => {
  for (let [size, key] = [1 << 23, 0]; size >= 1; key++) {
    try {
      localStorage.setItem(`${key}`, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
};
for (const before of [blocked, full]) {
  visit(`a ${before.name} store is reported, and pasting and dropping work`, { before, device: SMALL }, async (user) => {
    await started(user.page);
    await user.isTold(`storage is ${before.name}`);
    await user.page.evaluate((link) => navigator.clipboard.writeText(link), linkTo("acorn"));
    await user.press("Control+v");
    await user.seesTitle("Acorn");
    await user.page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["3o!"], "dropped.rle"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await user.seesTitle("dropped");
  });
}

visit("an SVG is drawn by the browser, and gives the native cells", {}, async (user) => {
  const file = join(scratch, "logo.svg");
  writeFileSync(file, '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><path d="M1 1h3v2H1z" fill="#fff"/></svg>');
  await started(user.page);
  await user.press("Enter");
  const [chooser] = await Promise.all([user.page.waitForEvent("filechooser"), user.press("Control+o")]);
  await chooser.setFiles(file);
  await user.seesTitle("logo");
  assert.equal(cellsOf(await user.save()), cellsOf(file));
});

const withoutLocks = () => void Object.defineProperty(navigator, "locks", { value: undefined });
for (const before of [() => {}, withoutLocks]) {
  visit(`a second tab leaves the autosave alone ${before.name}`, { url: () => pausedLinkTo("acorn"), before, device: SMALL }, async (user) => {
    await started(user.page);
    await user.seesTitle("Acorn");
    await user.page.waitForFunction(() => localStorage.getItem("vivarium/autosave.rle"));
    const second = await user.page.context().newPage();
    await second.goto(pausedLinkTo("pulsar"));
    await started(second);
    await second.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes("earlier/")));
    // Deleting earlier scenes spares a scene whose slot is held.
    const isHeld = () =>
      user.page.evaluate(async () => {
        const main = /** @type {HTMLScriptElement} */ (document.querySelector("script[type=module]"));
        const storage = await import(new URL("storage.js", main.src).href);
        return storage.isSlotHeld(storage.names().find((/** @type {string} */ name) => name.startsWith("earlier/")).replace(/\.rle$/, ""));
      });
    await user.page.bringToFront();
    await user.click(24, 24);
    assert.ok(await isHeld());
    await second.close();
    await user.page.reload();
    await started(user.page);
    await user.seesTitle("Acorn");
  });
}

const withoutWebGl = () => void (HTMLCanvasElement.prototype.getContext = () => null);
visit("without WebGL2 it says so", { before: withoutWebGl }, async ({ page }) => {
  await page.getByText("needs WebGL2").waitFor();
});

visit("when the graphics are lost it says so, and has saved", { device: SMALL }, async ({ page }) => {
  await started(page);
  const title = await page.title();
  await page.evaluate(() => document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext());
  await page.getByText("taken the graphics away").waitFor();
  await Promise.all([page.waitForEvent("load"), page.getByText("Reload", { exact: true }).click()]);
  await started(page);
  assert.equal(await page.title(), title);
});
