// The browser's storage, for `src/disk/browser.rs`. It is `localStorage`, which alone can be written to the end
// while a page is being closed.

const PREFIX = "vivarium/";
/** A page that has just been reloaded may need a moment to let go. */
const PATIENCE_MS = 800;
let isFirst = true;

/** Finds out whether another tab has the autosave, and if not keeps it for as long as this one is open.
 * @returns {Promise<void>} */
export function claim() {
  return new Promise((decided) => {
    if (!navigator.locks) return decided();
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

/** Throws the cause as text. @param {string} name @param {string} value @returns {void} */
export function put(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    throw `the browser's storage is ${isFull ? "full" : "blocked"}; use Save to keep the scene as a file`;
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
