// Runs in the page, before its own scripts, and observes what WebDriver cannot in every browser.

/**
 * @typedef {object} Probe
 * @property {boolean} isChoosing The page has opened the file picker.
 * @property {{ name: string, url: string }[]} downloads
 */

/** It is sent as text, so it may use nothing from outside itself.
 * @param {boolean} canDownload Whether the browser saves a download without asking where.
 * @returns {void} */
export function installProbe(canDownload) {
  /** @type {Probe} */
  const probe = { isChoosing: false, downloads: [] };
  Reflect.set(window, "probe", probe);

  /** @param {unknown} fault */
  const report = (fault) => navigator.sendBeacon("/fault", `${fault}`);
  console.error = (...parts) => report(parts.join(" "));
  addEventListener("error", (event) => report(event.message));
  addEventListener("unhandledrejection", (event) => report(event.reason));
  window.addEventListener("securitypolicyviolation", (event) => report(`${event.blockedURI} was asked for`));

  // WebDriver cannot work the system's picker. It gives the file to the element instead.
  HTMLInputElement.prototype.click = function () {
    if (this.type !== "file") return HTMLElement.prototype.click.call(this);
    if (!navigator.userActivation.isActive) report("the picker was opened without a gesture");
    probe.isChoosing = true;
  };
  HTMLAnchorElement.prototype.click = function () {
    if (this.download) probe.downloads.push({ name: this.download, url: this.href });
    if (canDownload || !this.download) HTMLElement.prototype.click.call(this);
  };
}
