// Gives the app's jobs their turns between frames. `src/job/fibre.rs` is the other half.
//
// JavaScript Promise Integration gives each job a native stack. Rust also keeps one in memory, which all share: a
// job's part of that is copied out when it pauses, and back when it goes on. Turns begin only from the event loop,
// where that stack is empty, so each job finds its part at the same addresses.

import { fail, hasStopped } from "./screen.js";
import { fetched } from "./storage.js";

/** @typedef {{ memory: WebAssembly.Memory, run_job: () => void, __stack_pointer: WebAssembly.Global }} Exports */

/** @type {{ Suspending?: new (wait: () => Promise<void>) => unknown, promising?: (run: () => void) => () => Promise<void> }} */
const { Suspending, promising } = /** @type {any} */ (window.WebAssembly ?? {});
/** @type {(() => void)[]} */
const turns = [];
/** Unlike a timer, a message is neither delayed nor slowed down in a hidden tab. */
const bell = new MessageChannel();
/** @type {Exports} */
let wasm;
let stackBase = 0;

/** One message is under way at a time, so that a frame never waits for more than one turn.
 * @param {() => void} turn
 * @returns {void} */
function queue(turn) {
  if (turns.push(turn) === 1) bell.port2.postMessage(null);
}

/** @param {unknown} exports @returns {void} */
export function attach(exports) {
  wasm = /** @type {Exports} */ (exports);
  stackBase = wasm.__stack_pointer.value;
  bell.port1.onmessage = () => {
    const turn = turns.shift();
    if (turns.length > 0) bell.port2.postMessage(null);
    if (!hasStopped()) turn?.();
  };
}

/** @returns {boolean} */
export function canPause() {
  return promising !== undefined;
}

/** A job cannot wait for a stored file in every browser, so it starts once those that were asked for have come.
 * @returns {void} */
export function enlist() {
  fetched().then(() => queue(() => (promising ? promising(wasm.run_job)().catch(fail) : wasm.run_job())));
}

/** @returns {Promise<void>} */
function wait() {
  const top = wasm.__stack_pointer.value;
  const stack = new Uint8Array(wasm.memory.buffer).slice(top, stackBase);
  wasm.__stack_pointer.value = stackBase;
  return new Promise((resume) =>
    queue(() => {
      new Uint8Array(wasm.memory.buffer).set(stack, top);
      wasm.__stack_pointer.value = top;
      resume();
    }),
  );
}

export const pause = Suspending ? new Suspending(wait) : () => {};
