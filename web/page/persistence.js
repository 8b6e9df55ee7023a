// Asks the browser not to clear the storage by itself, and says so once if it will not promise that.

/** When it was last refused, in milliseconds. */
const REFUSAL_KEY = "vivarium-persistence-refused";
/** Some browsers ask their user each time. Others change their minds about a page that is used often. */
const ASK_AGAIN_MS = 7 * 24 * 3600 * 1000;
const ADVICE = "Your work is saved in this browser, which may clear it when space is short or after a long absence. To be sure of a scene, use Save… to make a file of it";
/** @type {import("./screen.js").App} */
let app;

/** @param {import("./screen.js").App} loaded @returns {void} */
export function attach(loaded) {
  app = loaded;
}

/** @returns {number} 0 if it never was, or that cannot be told */
function lastRefusal() {
  try {
    return Number(localStorage.getItem(REFUSAL_KEY)) || 0;
  } catch {
    return 0;
  }
}

/** @returns {void} */
function noteRefusal() {
  try {
    localStorage.setItem(REFUSAL_KEY, `${Date.now()}`);
  } catch {
    // Then the next visit says it again.
  }
}

/** The app calls this once it has saved some work. @returns {Promise<void>} */
export async function askToPersist() {
  const refused = lastRefusal();
  if (Date.now() - refused < ASK_AGAIN_MS) return;
  // A plain http:// host cannot even ask.
  const isGranted = await navigator.storage?.persist?.().catch(() => false);
  if (isGranted) return;
  noteRefusal();
  if (refused === 0) app.advise(ADVICE);
}
