// A plain file host on localhost, and Chromium pointed at it.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { chromium } from "playwright-core";

/** No type for `.wasm`, as on many hosts. @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };
const SUB_PATH = "/some/where/";

/**
 * Serves a folder under a sub-path. While it runs, it can be cut off, or given another folder.
 * @param {string} folder
 * @returns {Promise<{ url: string, folder: string, isUp: boolean, close: () => void }>}
 */
export async function serve(folder) {
  const host = { url: "", folder, isUp: true, close: () => (server.closeAllConnections(), void server.close()) };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", host.url).pathname;
    if (!host.isUp) return void request.destroy();
    const name = path.slice(SUB_PATH.length) || "index.html";
    const bytes = path.startsWith(SUB_PATH) && (await readFile(join(host.folder, name)).catch(() => false));
    response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(bytes || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  host.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${SUB_PATH}`;
  return host;
}

/** `CHROMIUM` names the browser, if it is not `chromium` on the path.
 * @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"];
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...camera] });
}

/** Waits for the first frame. @param {import("playwright-core").Page} page @returns {Promise<void>} */
export async function started(page) {
  await page.locator("#cover").waitFor({ state: "hidden", timeout: 120_000 });
  await frames(page, 6);
}

/** Lets frames go by, however slowly they are drawn.
 * @param {import("playwright-core").Page} page
 * @param {number} count
 * @returns {Promise<void>} */
export function frames(page, count) {
  return page.evaluate(async (count) => {
    while (count-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

/**
 * Runs a link on an engine in the page, and says what came of it.
 * @param {import("playwright-core").Page} page
 * @param {[link: string, engine: string, generations: number]} work
 * @returns {Promise<{ population: number, kernel: string, seconds: number }>}
 */
export function measure(page, ...work) {
  return page.evaluate(async (work) => {
    const main = /** @type {HTMLScriptElement} */ (document.querySelector("script[type=module]"));
    return JSON.parse((await import(new URL("vivarium.js", main.src).href)).measure(...work));
  }, work);
}

/** What a user does with the page. The app is one canvas, so its controls are found by their places. */
export class Visit {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string[]} keys @returns {Promise<void>} */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await frames(this.page, 4);
    }
  }

  /** @param {number} x @param {number} y @returns {Promise<void>} */
  async click(x, y) {
    await this.page.mouse.move(x, y);
    await frames(this.page, 2);
    await this.page.mouse.click(x, y);
    await frames(this.page, 4);
  }

  /** Replaces the text of a field. @param {number} x @param {number} y @param {string} text @returns {Promise<void>} */
  async fill(x, y, text) {
    await this.click(x, y);
    await this.press("Control+a");
    await this.page.keyboard.type(text);
    await frames(this.page, 4);
  }

  /** Puts fingers down, moves them, and lifts them. @param {number[][][]} places @returns {Promise<void>} */
  async touch(...places) {
    const screen = await this.page.context().newCDPSession(this.page);
    for (const [step, fingers] of [...places, []].entries()) {
      const type = step === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
      await frames(this.page, 4);
    }
  }

  /** @param {string} name @returns {Promise<void>} */
  async seesTitle(name) {
    await this.page.waitForFunction((name) => document.title === `${name} – Vivarium`, name);
    await frames(this.page, 4);
  }

  /** @param {string} words @returns {Promise<void>} */
  async isTold(words) {
    await this.page.locator("#notices", { hasText: words }).waitFor({ state: "attached" });
  }

  /** @returns {Promise<boolean>} */
  async seesMotion() {
    const look = () => frames(this.page, 8).then(() => this.page.screenshot({ clip: { x: 100, y: 100, width: 400, height: 300 } }));
    return !(await look()).equals(await look());
  }

  /** @param {() => Promise<void>} steps @returns {Promise<string>} the path of what they download */
  async download(steps) {
    const [download] = await Promise.all([this.page.waitForEvent("download", { timeout: 120_000 }), steps()]);
    const path = join(dirname(await download.path()), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** @returns {Promise<string>} */
  save() {
    return this.download(() => this.press("Control+s", "Enter"));
  }

  /** At 1280 x 720. @param {string} name @returns {Promise<string>} */
  async export(name) {
    const path = await this.download(async () => {
      await this.press("Control+e");
      await this.fill(600, 616, name);
      await this.click(1050, 654);
    });
    if (!path.endsWith(name.includes("%") ? ".zip" : name)) throw new Error(`asked for ${name}, and got ${path}`);
    return path;
  }
}
