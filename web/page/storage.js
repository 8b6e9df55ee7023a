// The browser's storage, for `src/disk/browser.rs`. It is `localStorage`, which alone can be written to the end
// while a page is being closed.

const PREFIX = "vivarium/";
/** A page that has just been reloaded may need a moment to let go. */
const PATIENCE_MS = 800;
let isFirst = true;

/** A plain http:// host has no locks. The first tab then answers those that come after it.
 * @param {() => void} decided
 * @returns {void} */
function askAround(decided) {
  const tabs = new BroadcastChannel(PREFIX);
  tabs.onmessage = ({ data }) => data === "taken" && (isFirst = false);
  tabs.postMessage("anyone?");
  setTimeout(() => {
    tabs.onmessage = ({ data }) => data === "anyone?" && isFirst && tabs.postMessage("taken");
    decided();
  }, PATIENCE_MS);
}

/** Finds out whether another tab has the autosave, and if not keeps it for as long as this one is open.
 * @returns {Promise<void>} */
export function claim() {
  return new Promise((decided) => {
    if (!navigator.locks) return askAround(decided);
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
