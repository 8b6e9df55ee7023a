// The browser's storage, for `src/disk/browser.rs`. It is `localStorage`, which alone can be written to the end
// while a page is being closed.

const PREFIX = "vivarium/";
/** A page that has just been reloaded may need a moment to let go. */
const PATIENCE_MS = 800;
let isFirst = true;
/** The places among the earlier scenes that open tabs save to. @type {Set<string>} */
let heldSlots = new Set();
/** @type {string | undefined} */
let ownSlot;
/** Stands in for locks on a plain http:// host. @type {BroadcastChannel | undefined} */
let tabs;

/** A plain http:// host has no locks. The first tab then answers those that come after it.
 * @param {() => void} decided
 * @returns {void} */
function askAround(decided) {
  const channel = new BroadcastChannel(PREFIX);
  let isDecided = false;
  tabs = channel;
  channel.onmessage = ({ data }) => {
    if (data === "taken" && !isDecided) isFirst = false;
    if (data === "anyone?" && isDecided && isFirst) channel.postMessage("taken");
    if (data === "anyone?" && ownSlot) channel.postMessage({ held: ownSlot });
    if (data.held) heldSlots.add(data.held);
    if (data.released) heldSlots.delete(data.released);
  };
  window.addEventListener("pagehide", ({ persisted }) => persisted || channel.postMessage({ released: ownSlot }));
  channel.postMessage("anyone?");
  setTimeout(() => {
    isDecided = true;
    decided();
  }, PATIENCE_MS);
}

/** Locks can only be asked about in the background, so the answer is kept at hand. @returns {Promise<void>} */
async function findHeldSlots() {
  const { held = [] } = await navigator.locks.query().catch(() => ({ held: [] }));
  heldSlots = new Set(held.map((lock) => (lock.name ?? "").slice(PREFIX.length)));
}

/** Finds out whether another tab has the autosave, and if not keeps it for as long as this one is open.
 * @returns {Promise<void>} */
export async function claim() {
  if (!navigator.locks) return new Promise(askAround);
  // A tab holds its slot before it first saves, which the others hear of.
  for (const event of ["storage", "focus", "pointerdown"]) addEventListener(event, findHeldSlots, { capture: true });
  await findHeldSlots();
  return new Promise((decided) => {
    const hold = () => (decided(), new Promise(() => {}));
    navigator.locks.request(PREFIX, { signal: AbortSignal.timeout(PATIENCE_MS) }, hold).catch((refusal) => {
      isFirst = refusal.name === "SecurityError";
      decided();
    });
  });
}

/** @returns {boolean} */
export function isFirstTab() {
  return isFirst;
}

/** Tells the other tabs, for as long as this one is open, that it saves under a name. @param {string} name
 * @returns {void} */
export function holdSlot(name) {
  ownSlot = name;
  tabs?.postMessage({ held: name });
  navigator.locks?.request(PREFIX + name, () => new Promise(() => {})).catch(() => {});
}

/** @param {string} name @returns {boolean} */
export function isSlotHeld(name) {
  return heldSlots.has(name);
}

/** @param {string} name @returns {string | undefined} */
export function get(name) {
  return localStorage.getItem(PREFIX + name) ?? undefined;
}

/** Throws "full" or "blocked". @param {string} name @param {string} value @returns {void} */
export function put(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch (error) {
    throw error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
  }
}

/** @returns {string[]} */
export function names() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
  }
}

/** @param {string} name @returns {void} */
export function forget(name) {
  if (names().includes(name)) localStorage.removeItem(PREFIX + name);
}
