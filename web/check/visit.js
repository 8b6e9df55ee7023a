// What a user does with the page, in any of the browsers.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { By, Key } from "selenium-webdriver";
import { Command, Name } from "selenium-webdriver/lib/command.js";
import { BROWSER, CAN_DOWNLOAD } from "./browsers.js";
import { scratch } from "./native.js";

/** Only a hang takes so long. */
export const LIMIT_MS = 120_000;
/** WebDriver's codes, by the names that `KeyboardEvent.key` has. @type {Record<string, string>} */
const KEYS = {
  ...{ Control: Key.CONTROL, Shift: Key.SHIFT, Alt: Key.ALT, Meta: Key.META },
  ...{ Enter: Key.RETURN, Escape: Key.ESCAPE, Tab: Key.TAB, Space: " ", Backspace: Key.BACK_SPACE, Delete: Key.DELETE },
  ...{ ArrowLeft: Key.ARROW_LEFT, ArrowRight: Key.ARROW_RIGHT, ArrowUp: Key.ARROW_UP, ArrowDown: Key.ARROW_DOWN },
  ...{ Home: Key.HOME, End: Key.END, PageUp: Key.PAGE_UP, PageDown: Key.PAGE_DOWN },
};

/** The page's size in points. Only Chromium emulates a phone, with touch and two pixels a point.
 * @typedef {{ width: number, height: number, isPhone?: boolean }} Device */

/** A control as a screen reader finds it. `x` and `y` are its middle.
 * @typedef {{ x: number, y: number, top: number, bottom: number, role: string | null, value: string | null }} Control */

/** All that is done goes to the current tab. */
export class Visit {
  /**
   * @param {import("selenium-webdriver").WebDriver} driver
   * @param {import("./host.js").Host} host
   * @param {Device} device
   * @param {string} downloads
   */
  constructor(driver, host, device, downloads) {
    this.driver = driver;
    this.host = host;
    this.device = device;
    this.downloads = downloads;
  }

  /** Runs a function in the page. It is sent as text, and its arguments and result as JSON.
   * @template {unknown[]} A
   * @template R
   * @param {(...values: A) => R} code
   * @param {A} values
   * @returns {Promise<Awaited<R>>} */
  async evaluate(code, ...values) {
    // Without `eval`, Firefox would run it apart from the page's own globals and modules.
    const call = `(async () => JSON.stringify({ value: await (${code})(...${JSON.stringify(values)}) }))()`;
    // A page that is being left answers nothing.
    return JSON.parse((await this.driver.executeScript("return window.eval(arguments[0])", call)) ?? "{}").value;
  }

  /** A command of the DevTools protocol, which only Chromium has.
   * @param {string} method @param {object} parameters @returns {Promise<any>} */
  cdp(method, parameters = {}) {
    return /** @type {import("selenium-webdriver/chrome.js").Driver} */ (this.driver).sendAndGetDevToolsCommand(method, parameters);
  }

  /** Waits until a function in the page gives something true, and returns that.
   * @template {unknown[]} A
   * @template R
   * @param {(...values: A) => R} code
   * @param {A} values
   * @returns {Promise<NonNullable<Awaited<R>>>} */
  until(code, ...values) {
    return /** @type {any} */ (this.driver.wait(() => this.evaluate(code, ...values), LIMIT_MS, `${code} with ${values}`, 100));
  }

  /** Gives the current tab the device's size. @returns {Promise<void>} */
  async fit() {
    const { width, height, isPhone = false } = this.device;
    if (BROWSER === "chromium") {
      // Software takes its time by the pixel.
      await this.cdp("Emulation.setDeviceMetricsOverride", { width, height, mobile: isPhone, deviceScaleFactor: isPhone ? 2 : 0.5 });
      return this.cdp("Emulation.setTouchEmulationEnabled", { enabled: isPhone, maxTouchPoints: 5 });
    }
    const frame = this.driver.manage().window();
    const resize = async () => {
      const inner = await this.evaluate(() => ({ width: innerWidth, height: innerHeight }));
      if (inner.width === width && inner.height === height) return true;
      const outer = await frame.getRect();
      await frame.setRect({ width: outer.width + width - inner.width, height: outer.height + height - inner.height });
      return false;
    };
    await this.driver.wait(resize, LIMIT_MS, `a page of ${width} x ${height}`, 300);
  }

  /** @param {string} link A fragment, or a file beside the page. @returns {Promise<void>} */
  goTo(link = "") {
    return this.driver.get(this.host.url + link);
  }

  /** Waits for the first frame. @returns {Promise<void>} */
  async started() {
    await this.until(() => document.getElementById("cover")?.hidden);
    await this.frames(6);
  }

  /** Reloads, and waits for the first frame. @returns {Promise<void>} */
  async reload() {
    await this.driver.navigate().refresh();
    await this.started();
  }

  /** The current tab. @returns {Promise<string>} */
  tab() {
    return this.driver.getWindowHandle();
  }

  /** Opens an empty tab, and makes it the current one. @returns {Promise<string>} */
  async newTab() {
    await this.driver.switchTo().newWindow("tab");
    await this.fit();
    return this.tab();
  }

  /** @param {string} tab @returns {Promise<void>} */
  switchTo(tab) {
    return this.driver.switchTo().window(tab);
  }

  /** Closes the current tab. @param {string} next @returns {Promise<void>} */
  async closeTab(next) {
    await this.driver.close();
    await this.switchTo(next);
  }

  /** Lets frames go by, however slowly they are drawn. @param {number} count @returns {Promise<void>} */
  frames(count) {
    return this.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Presses keys in turn, such as "Enter" or "Control+s". @param {string[]} chords @returns {Promise<void>} */
  async press(...chords) {
    for (const chord of chords) {
      const keys = chord.split(/\+(?=.)/).map((key) => KEYS[key] ?? key);
      const actions = this.driver.actions({ async: true });
      for (const key of keys) actions.keyDown(key);
      for (const key of keys.reverse()) actions.keyUp(key);
      await actions.perform();
      await this.frames(4);
    }
  }

  /** Types with the keys. A line break is Enter. @param {string} text @returns {Promise<void>} */
  async type(text) {
    await this.driver.actions({ async: true }).sendKeys(text.replaceAll("\n", Key.RETURN)).perform();
    await this.frames(4);
  }

  /** @param {number} x @param {number} y @returns {Promise<void>} */
  async click(x, y) {
    await this.driver.actions({ async: true }).move({ x, y, duration: 0 }).perform();
    await this.frames(2);
    await this.driver.actions({ async: true }).press().release().perform();
    await this.frames(4);
  }

    /** Replaces the text of a field. @param {string} name @param {string} text @returns {Promise<void>} */
  async fill(name, text) {
    await this.use(name);
    await this.press("Control+a");
    await this.type(text);
  }

  /** Waits for one of the app's controls, among the elements that stand for them. @param {string} name
   * @returns {Promise<Control>} */
  control(name) {
    return this.until((name) => {
      const element = [...document.querySelectorAll("#controls [aria-label]")].findLast((element) => element.ariaLabel === name);
      if (!element) return undefined;
      const { x, top, bottom, width } = element.getBoundingClientRect();
      const value = element.getAttribute("aria-valuetext") ?? element.textContent;
      return { x: Math.round(x + width / 2), y: Math.round((top + bottom) / 2), top, bottom, role: element.getAttribute("role"), value };
    }, name);
  }

  /** Clicks or taps some of the app's controls in turn. @param {string[]} names @returns {Promise<void>} */
  async use(...names) {
    for (const name of names) {
      const { x, y } = await this.control(name);
      await (this.device.isPhone ? this.tap(x, y) : this.click(x, y));
    }
  }

  /** Sends key events as a layout or a system would that WebDriver does not have. They go to what has the focus.
   * @param {(KeyboardEventInit & { type: "keydown" | "keyup" })[]} events
   * @returns {Promise<boolean[]>} for each, whether it was left to the browser */
  async sendKeyEvents(...events) {
    const areLeft = [];
    for (const event of events) {
      const send = (/** @type {typeof event} */ { type, ...details }) =>
        document.activeElement?.dispatchEvent(new KeyboardEvent(type, { bubbles: true, cancelable: true, ...details })) ?? false;
      areLeft.push(await this.evaluate(send, event));
      await this.frames(4);
    }
    return areLeft;
  }

  /** Whether the page would have the browser ask before it is left. @returns {Promise<boolean>} */
  asksBeforeLeaving() {
    return this.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  /** Runs the first match in the search. @param {string} name @returns {Promise<void>} */
  async search(name) {
    await this.press("/");
    await this.type(name);
    await this.press("Enter");
  }

  /** Puts fingers down, moves them, and lifts them, on a phone. @param {number[][][]} places @returns {Promise<void>} */
  async touch(...places) {
    for (const [step, fingers] of [...places, []].entries()) {
      const type = step === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      await this.cdp("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
      await this.frames(4);
    }
  }

  /** Touches and lets go within one frame, on a phone. @param {number} x @param {number} y @returns {Promise<void>} */
  async tap(x, y) {
    const steps = [{ type: "pointerMove", x, y, duration: 0 }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
    const finger = { type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions: steps };
    await this.driver.execute(new Command(Name.ACTIONS).setParameter("actions", [finger]));
    await this.frames(6);
  }

  /** Waits for some words to show in the page's HTML. @param {string} words @returns {Promise<void>} */
  async sees(words) {
    await this.until((words) => document.body.innerText.includes(words), words);
  }

  /** Clicks or taps a button of the page's HTML, once it shows. @param {string} label @returns {Promise<void>} */
  async pressButton(label) {
    const { x, y } = await this.until((label) => {
      const button = [...document.querySelectorAll("button")].find((button) => button.textContent === label && button.checkVisibility());
      const box = button?.getBoundingClientRect();
      return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
    }, label);
    await (this.device.isPhone ? this.tap(x, y) : this.driver.actions({ async: true }).move({ x, y, duration: 0 }).press().release().perform());
  }

  /** Presses the button that the page offers where the browser wants one more click. @param {string} label
   * @returns {Promise<void>} */
  async confirmIfAsked(label) {
    if (await this.evaluate(() => document.querySelector("dialog")?.open)) await this.pressButton(label);
  }

  /** @param {string} name @returns {Promise<void>} */
  async seesTitle(name) {
    await this.until((name) => document.title === `${name} – Vivarium`, name);
    await this.frames(4);
  }

  /** Waits for a notice. @param {string} words @returns {Promise<void>} */
  async isTold(words) {
    await this.until((words) => document.getElementById("notices")?.textContent?.includes(words), words);
  }

  /** @returns {Promise<Buffer>} a PNG */
  async screenshot() {
    return Buffer.from(await this.driver.takeScreenshot(), "base64");
  }

  /** Whether the cells change within some frames. @returns {Promise<boolean>} */
  async seesMotion() {
    const crop = ["-v", "error", "-i", "-", "-vf", "crop=iw/3:ih/3:iw/10:ih/7", "-f", "md5", "-"];
    const look = async () => {
      await this.frames(8);
      return execFileSync("ffmpeg", crop, { input: await this.screenshot(), encoding: "utf8" });
    };
    return (await look()) !== (await look());
  }

  /** Answers the file picker, once the page has opened it. @param {string} path @returns {Promise<void>} */
  async chooseFile(path) {
    await this.until(() => Reflect.get(window, "probe").isChoosing);
    await this.evaluate(() => (Reflect.get(window, "probe").isChoosing = false));
    await this.driver.findElement(By.id("chooser")).sendKeys(path);
  }

  /** Opens a file with Ctrl+O. @param {string} path @returns {Promise<void>} */
  async open(path) {
    await this.press("Control+o");
    await this.confirmIfAsked("Choose a file");
    await this.chooseFile(path);
  }

  /** The clipboard's text, by a paste that the app does not hear of. @returns {Promise<string>} */
  async readClipboard() {
    await this.evaluate(() => {
      const probe = Reflect.get(window, "probe");
      probe.pasted = undefined;
      const field = document.body.appendChild(document.createElement("textarea"));
      field.onpaste = (event) => {
        event.stopPropagation();
        probe.pasted = event.clipboardData?.getData("text/plain");
        field.remove();
        document.getElementById("app")?.focus();
      };
      field.focus({ preventScroll: true });
    });
    await this.press("Control+v");
    return this.until(() => Reflect.get(window, "probe").pasted);
  }

  /** Copies some text from outside the app. @param {string} text @returns {Promise<void>} */
  async writeClipboard(text) {
    await this.evaluate((value) => {
      const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { id: "copied", value }));
      field.focus({ preventScroll: true });
      field.select();
    }, text);
    await this.press("Control+c");
    await this.evaluate(() => {
      document.getElementById("copied")?.remove();
      document.getElementById("app")?.focus();
    });
  }

  /** @param {() => Promise<void>} steps @returns {Promise<string>} the path of what they download */
  async download(steps) {
    await steps();
    /** @type {{ name: string, url: string }} */
    const { name, url } = await this.until(() => Reflect.get(window, "probe").downloads.shift());
    const path = join(mkdtempSync(join(scratch, "download-")), name);
    if (CAN_DOWNLOAD) {
      const arrived = join(this.downloads, name);
      // A partial download lies beside an empty file of its name.
      const isWhole = () => existsSync(arrived) && statSync(arrived).size > 0 && readdirSync(this.downloads).length === 1;
      await this.driver.wait(isWhole, LIMIT_MS, `the download of ${name}`, 50);
      renameSync(arrived, path);
    } else {
      const read = async (/** @type {string} */ url) => Array.from(new Uint8Array(await (await fetch(url)).arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
      writeFileSync(path, await this.evaluate(read, url), "latin1");
    }
    return path;
  }

  /** Saves the scene. @returns {Promise<string>} the file's path */
  save() {
    return this.download(() => this.press("Control+s", "Enter"));
  }

  /** Exports with the dialog as it is. @param {string} name @returns {Promise<string>} */
  async export(name) {
    const path = await this.download(async () => {
      await this.press("Control+e");
      await this.fill("Export path", name);
      await this.use("Export");
    });
    if (!path.endsWith(name.includes("%") ? ".zip" : name)) throw new Error(`asked for ${name}, and got ${path}`);
    return path;
  }

  /** Calls what one of the page's modules exports.
   * @param {string} file @param {string} name @param {unknown[]} values @returns {Promise<any>} */
  call(file, name, ...values) {
    const call = async (/** @type {string} */ file, /** @type {string} */ name, /** @type {unknown[]} */ values) => {
      const main = /** @type {HTMLScriptElement} */ (document.querySelector("script[type=module]"));
      return (await import(new URL(file, main.src).href))[name](...values);
    };
    return this.evaluate(call, file, name, values);
  }

  /** Runs a link on an engine in the page, and says what came of it.
   * @param {string} link @param {string} engine @param {number} generations
   * @returns {Promise<{ population: number, kernel: string, seconds: number }>} */
  async measure(link, engine, generations) {
    return JSON.parse(await this.call("vivarium.js", "measure", this.host.url + link, engine, generations));
  }
}
