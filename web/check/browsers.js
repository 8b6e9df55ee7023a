// Starts Chromium, Firefox or WebKit with a fresh profile, under its WebDriver. `BROWSER_ENGINE` chooses which.

import { execFileSync } from "node:child_process";
import { Builder } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import firefox from "selenium-webdriver/firefox.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";

/** @typedef {"chromium" | "firefox" | "webkit"} BrowserName */
/** @typedef {{ driver: import("selenium-webdriver").WebDriver, close: () => Promise<void> }} Browser */

export const BROWSER = /** @type {BrowserName} */ (process.env.BROWSER_ENGINE ?? "chromium");
/** WebKit's MiniBrowser asks where to save each download. */
export const CAN_DOWNLOAD = BROWSER !== "webkit";
/** Nothing listens there. What a browser fetches for itself goes to this proxy, and so stays on the machine. */
const NO_PROXY = { host: "127.0.0.1", port: await findFreePort() };

/** The path of the first of some programs that is installed. @param {string[]} names @returns {string} */
function findProgram(...names) {
  const script = 'for name; do command -v "$name" && exit; done; echo "not installed: $*" >&2; exit 1';
  return execFileSync("sh", ["-c", script, "sh", ...names], { encoding: "utf8" }).trim();
}

/** @param {string} downloads @returns {Promise<Browser>} */
async function launchChromium(downloads) {
  const options = new chrome.Options();
  options.setChromeBinaryPath(process.env.CHROMIUM ?? findProgram("chromium"));
  options.addArguments(
    ...["--headless", "--no-sandbox", "--disable-dev-shm-usage"],
    // Mesa draws in software more than twice as fast as Chromium's own SwiftShader.
    ...["--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"],
    ...["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    `--proxy-server=${NO_PROXY.host}:${NO_PROXY.port}`,
  );
  options.setUserPreferences({ "download.default_directory": downloads, "profile.default_content_setting_values.automatic_downloads": 1 });
  const service = new chrome.ServiceBuilder(findProgram("chromedriver"));
  const driver = await new Builder().disableEnvironmentOverrides().forBrowser("chrome").setChromeOptions(options).setChromeService(service).build();
  return { driver, close: () => driver.quit() };
}

/** @param {string} downloads @returns {Promise<Browser>} */
async function launchFirefox(downloads) {
  const options = new firefox.Options();
  options.setBinary(process.env.FIREFOX ?? findProgram("firefox-esr", "firefox"));
  const preferences = {
    "webgl.force-enabled": true,
    "media.navigator.streams.fake": true,
    "media.navigator.permission.disabled": true,
    "browser.download.folderList": 2,
    "browser.download.dir": downloads,
    "browser.download.alwaysOpenPanel": false,
    // The user's answer when a page asks for persistent storage.
    "dom.storageManager.prompt.testing": true,
    "dom.storageManager.prompt.testing.allow": false,
    "network.proxy.type": 1,
    "network.proxy.http": NO_PROXY.host,
    "network.proxy.http_port": NO_PROXY.port,
    "network.proxy.ssl": NO_PROXY.host,
    "network.proxy.ssl_port": NO_PROXY.port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
  };
  for (const [name, value] of Object.entries(preferences)) options.setPreference(name, value);
  const service = new firefox.ServiceBuilder(findProgram("geckodriver"));
  const driver = await new Builder().disableEnvironmentOverrides().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(service).build();
  return { driver, close: () => driver.quit() };
}

/** The driver starts WebKitGTK's MiniBrowser, which fetches nothing for itself. @returns {Promise<Browser>} */
async function launchWebKit() {
  const port = await findFreePort();
  const service = new DriverService(findProgram("WebKitWebDriver"), { loopback: true, port, args: [`--port=${port}`] });
  try {
    const builder = new Builder().disableEnvironmentOverrides().usingServer(await service.start());
    const driver = await builder.withCapabilities({ browserName: "MiniBrowser" }).build();
    return { driver, close: () => driver.quit().finally(() => service.kill()) };
  } catch (error) {
    await service.kill();
    throw error;
  }
}

/** Firefox and WebKit need a display. @param {string} downloads A folder for them. @returns {Promise<Browser>} */
export function launch(downloads) {
  return { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit }[BROWSER](downloads);
}
