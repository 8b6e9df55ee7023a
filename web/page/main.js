// Checks the browser, loads the app and ties it to the page.

import * as camera from "./camera.js";
import * as controls from "./controls.js";
import * as files from "./files.js";
import * as jobs from "./jobs.js";
import * as keyboard from "./keyboard.js";
import * as persistence from "./persistence.js";
import * as screen from "./screen.js";
import * as storage from "./storage.js";
import init, * as app from "./vivarium.js";

/** The smallest module that uses a vector: one function, `i32.const 0; i8x16.splat`. */
const VECTORS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** The app's code, counted as it comes. A plain host may not know its type. @returns {Promise<Response>} */
async function download() {
  const response = await fetch(new URL("vivarium_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`its code could not be fetched (${response.status})`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      screen.loaded(chunk.length);
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/** The fragment is then removed, so that a reload brings back what has become of the scene. @returns {void} */
function openLink() {
  if (location.hash.length < 2) return;
  app.open_text(location.href);
  history.replaceState(null, "", location.pathname + location.search);
}

/** An edit that is too large for the journal, or that the browser refuses, would go with the page.
 * @param {BeforeUnloadEvent} event
 * @returns {void} */
function askIfUnsaved(event) {
  if (screen.hasStopped() || !app.has_unsaved_work()) return;
  const isKept = app.keep_now() && storage.isSecured();
  if (!isKept) event.preventDefault();
}

/** @returns {Promise<void>} */
async function start() {
  if (!window.WebAssembly?.validate(new Uint8Array(VECTORS))) {
    return screen.stop("Vivarium needs WebAssembly with vectors, which browsers have had since 2023. Please update this one.");
  } else if (!screen.fit()) {
    return screen.stop("Vivarium needs WebGL2, which this browser lacks or has turned off. Turning on hardware acceleration may help.");
  }
  const [code] = await Promise.all([download(), storage.load(), screen.checkPixels()]);
  jobs.attach(await init({ module_or_path: code }));
  screen.attach(app);
  storage.onWritesEnded(() => screen.hasStopped() || app.writes_ended());
  persistence.attach(app);
  addEventListener("beforeunload", askIfUnsaved);
  camera.attach(app);
  controls.attach(app);
  files.attach(app);
  keyboard.attach(app);
  openLink();
  addEventListener("hashchange", openLink);
  // Where this is refused, as on a plain http:// host, the page only needs a connection.
  navigator.serviceWorker?.register("worker.js").catch(() => {});
}

start().catch(screen.fail);
