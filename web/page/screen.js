// The canvas, and the cover that hides it while the app loads and when it cannot go on.

import { isFirstTab } from "./storage.js";

/** @typedef {typeof import("./vivarium.js")} App */

/** @param {string} id @returns {HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const canvas = element("app");
const progress = /** @type {HTMLProgressElement} */ (element("progress"));
let stopped = false;

/** @returns {boolean} */
export function hasStopped() {
  return stopped;
}

/** @param {number} bytes @returns {void} */
export function loaded(bytes) {
  progress.value += bytes;
  if (progress.value >= progress.max && !stopped) element("message").textContent = "Starting…";
}

/** Only the first cause is shown: whatever follows comes of it. @param {string} message @returns {void} */
export function stop(message) {
  if (stopped) return;
  stopped = true;
  element("message").textContent = message;
  [element("cover").hidden, element("reload").hidden, progress.hidden] = [false, false, true];
}

/** @param {unknown} cause @returns {void} */
export function fail(cause) {
  if (!stopped) console.error(cause);
  stop(`Vivarium has stopped: ${cause instanceof Error ? cause.message : cause}. Reload to go on from the last save.`);
}

/** @param {string} text @returns {void} */
export function complain(text) {
  if (!stopped) console.error(text);
}

/** @param {string} text @returns {void} */
export function announce(text) {
  element("notices").textContent = text;
}

/** @param {BeforeUnloadEvent} event @returns {void} */
function ask(event) {
  if (!stopped) event.preventDefault();
}

/** The listener is there only while it is needed, as it keeps a page out of the cache for going back.
 * @param {boolean} asks
 * @returns {void} */
export function askBeforeLeaving(asks) {
  if (asks) window.addEventListener("beforeunload", ask);
  else window.removeEventListener("beforeunload", ask);
}

/** In points. @returns {Uint32Array} */
export function size() {
  return Uint32Array.of(canvas.clientWidth || 1280, canvas.clientHeight || 720);
}

/** @returns {string} */
export function address() {
  return location.origin + location.pathname;
}

/** @param {string} title @param {boolean} fullScreen @returns {void} */
export function show(title, fullScreen) {
  document.title = title;
  if (!element("cover").hidden && !stopped) {
    requestAnimationFrame(() => (element("cover").hidden = !stopped));
    canvas.focus();
  }
  // Where it is refused, the cells still fill the page.
  if (fullScreen && !document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
  if (!fullScreen && document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

/** Keeps the canvas above a phone's keyboard, and within the largest texture. False without WebGL2.
 * @returns {boolean} */
export function fit() {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return false;
  const largest = gl.getParameter(gl.MAX_TEXTURE_SIZE);
  const follow = () => {
    const style = element("frame").style;
    style.maxWidth = style.maxHeight = `${Math.floor(largest / devicePixelRatio)}px`;
    style.height = visualViewport?.scale === 1 ? `${visualViewport.height}px` : "100%";
  };
  follow();
  addEventListener("resize", follow);
  visualViewport?.addEventListener("resize", follow);
  return true;
}

/** While Chromium emulates a phone, it counts an element's pixels as if it did not. winit then has to do without
 * that count, as it does in Safari.
 * @returns {Promise<void>} */
export function checkPixels() {
  return new Promise((checked) => {
    new ResizeObserver(([{ devicePixelContentBoxSize: counted, contentRect }], observer) => {
      if (Math.abs(counted?.[0].inlineSize - contentRect.width * devicePixelRatio) > 2) {
        Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
      }
      observer.disconnect();
      checked();
    }).observe(canvas);
  });
}

/** Safari tells of a trackpad's pinch in events of its own. It sends them for two fingers on a screen too, which
 * the app follows by itself.
 * @param {App} app
 * @returns {void} */
function attachPinch(app) {
  let [lastScale, fingers] = [1, 0];
  for (const kind of /** @type {const} */ (["touchstart", "touchend", "touchcancel"])) {
    canvas.addEventListener(kind, (event) => (fingers = event.touches.length), { passive: true });
  }
  canvas.addEventListener("gesturestart", () => (lastScale = 1));
  canvas.addEventListener("gesturechange", (event) => {
    const { scale } = /** @type {Event & { scale: number }} */ (event);
    if (fingers === 0 && scale > 0) app.pinch(scale / lastScale);
    lastScale = scale || lastScale;
  });
}

/** @param {App} app @returns {void} */
export function attach(app) {
  const keep = () => stopped || app.keep_now();
  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  canvas.addEventListener("webglcontextlost", () => {
    const scene = keep() ? `is saved${isFirstTab() ? "" : " under File"}` : "could not be saved";
    stop(`The browser has taken the graphics away from this page. Your scene ${scene}; reload to go on.`);
  });
  // An error from the app's own code leaves it in no state to go on. Those of extensions are not its business.
  const folder = new URL(".", import.meta.url).href;
  addEventListener("error", (event) => event.filename?.startsWith(folder) && fail(event.error ?? event.message));
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || app.leave_full_screen());
  attachPinch(app);
  for (const kind of ["wheel", "contextmenu", "gesturestart", "gesturechange"]) {
    canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
  }
  // The middle button would begin to scroll.
  canvas.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
}
