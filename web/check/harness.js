// Declares the page's checks. Each `*.test.js` holds those of one topic, and they need ffmpeg and unzip.
//
//     VIVARIUM=target/release/vivarium SITE=target/site node --test --test-concurrency=1 web/check/*.test.js
//
// `BROWSER_ENGINE` is chromium, which is the default, firefox or webkit. With `SCREENSHOTS`, the last sight of each
// check is left in that folder.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BROWSER, CAN_DOWNLOAD, launch } from "./browsers.js";
import { BLANK, serve } from "./host.js";
import { scratch } from "./native.js";
import { installProbe } from "./probe.js";
import { LIMIT_MS, Visit } from "./visit.js";

export const { SITE = "target/site" } = process.env;
export const DESKTOP = { width: 1280, height: 720 };
/** Software draws this quickly. Firefox's window goes no narrower. */
export const SMALL = { width: 500, height: 500 };
export const PHONE = { width: 360, height: 640, isPhone: true };

/**
 * @typedef {object} Setting
 * @property {() => string} [link] What follows the page's address: a fragment, or `BLANK`.
 * @property {import("./visit.js").Device} [device]
 * @property {() => void} [before] Runs in each tab before the page's scripts. It is sent as text.
 * @property {Partial<Record<import("./browsers.js").BrowserName, string>>} [skip] The reason, for each browser that cannot run it.
 */

/** For `skip`, where a check calls `cdp`. @param {string} what @returns {Setting["skip"]} */
export function onlyChromium(what) {
  const reason = `only Chromium emulates ${what}`;
  return { firefox: reason, webkit: reason };
}

/** Opens a site in a fresh profile. It must log no error, and ask no other host for anything.
 * @param {string} site
 * @param {Setting} setting
 * @param {(user: Visit) => Promise<void>} steps
 * @returns {Promise<void>} */
export async function browse(site, { link = () => "", device = DESKTOP, before = () => {} }, steps) {
  const downloads = mkdtempSync(join(scratch, "downloads-"));
  const { driver, close } = await launch(downloads);
  const host = await serve(site, `(${installProbe})(${CAN_DOWNLOAD}); (${before})();`);
  try {
    await driver.manage().setTimeouts({ script: LIMIT_MS, pageLoad: LIMIT_MS });
    const user = new Visit(driver, host, device, downloads);
    await user.goTo(BLANK);
    await user.fit();
    await user.goTo(link());
    await steps(user).catch((error) => {
      throw host.faults.length > 0 ? new Error(`after ${host.faults.join("; ")}`, { cause: error }) : error;
    });
    assert.deepEqual(host.faults, []);
  } finally {
    host.close();
    await close();
  }
}

/** @param {Visit} user @param {string} name @returns {Promise<void>} */
async function leaveScreenshot(user, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${BROWSER}-${name.replace(/\W+/g, "-")}.png`), await user.screenshot());
}

/** A check. Its steps begin once the page has loaded, so most first wait for `user.started()`.
 * @param {string} name
 * @param {Setting} setting
 * @param {(user: Visit) => Promise<void>} steps
 * @returns {void} */
export function visit(name, setting, steps) {
  const skip = { ...(setting.device?.isPhone && onlyChromium("a phone")), ...setting.skip }[BROWSER];
  test(name, { skip }, () => browse(SITE, setting, (user) => steps(user).finally(() => leaveScreenshot(user, name))));
}
