// Decides where each tab saves. The first has the autosave, and each other one a slot among the earlier scenes.

const PREFIX = "vivarium/";
const AUTOSAVE = "autosave";
/** In `sessionStorage`, which outlasts a reload. A duplicated tab gets a copy, so it is only a claim. */
const SLOT_KEY = "vivarium-slot";
/** A page that has just been reloaded may need a moment to let go. */
const PATIENCE_MS = 800;
let isFirst = false;
/** The slots that open tabs save to. @type {Set<string>} */
let heldSlots = new Set();
/** @type {string | undefined} */
let ownSlot;
/** @type {string | undefined} */
let resumed;
/** Stands in for locks on a plain http:// host. @type {BroadcastChannel | undefined} */
let channel;

/** @returns {string | undefined} */
function rememberedSlot() {
  try {
    return sessionStorage.getItem(SLOT_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string | undefined} slot @returns {void} */
function remember(slot) {
  try {
    if (slot) sessionStorage.setItem(SLOT_KEY, slot);
    else sessionStorage.removeItem(SLOT_KEY);
  } catch {
    // After a reload, the scene is among the earlier ones.
  }
}

/** Without locks, the open tabs answer one that comes after them. @returns {Promise<boolean>} whether one has the autosave */
async function askAround() {
  const tabs = new BroadcastChannel(PREFIX);
  let isTaken = false;
  channel = tabs;
  tabs.onmessage = ({ data }) => {
    if (data === "taken") isTaken = true;
    if (data === "anyone?" && isFirst) tabs.postMessage("taken");
    if (data === "anyone?" && ownSlot) tabs.postMessage({ held: ownSlot });
    if (data.held) heldSlots.add(data.held);
    if (data.released) heldSlots.delete(data.released);
  };
  window.addEventListener("pagehide", ({ persisted }) => persisted || tabs.postMessage({ released: ownSlot }));
  tabs.postMessage("anyone?");
  await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return isTaken;
}

/** Holds a lock for as long as the page is open, and says whether it got it.
 * @param {string} name @param {LockOptions} options @returns {Promise<boolean>} */
function hold(name, options) {
  return new Promise((resolve) => {
    const keep = (/** @type {Lock | null} */ lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    };
    // Where the storage is blocked there are no locks, and nothing for them to guard.
    navigator.locks.request(PREFIX + name, options, keep).catch((refusal) => resolve(refusal.name === "SecurityError"));
  });
}

/** On a busy machine the time may run out although the lock is free. @param {string} name @returns {Promise<boolean>} */
async function holdPatiently(name) {
  return (await hold(name, { signal: AbortSignal.timeout(PATIENCE_MS) })) || hold(name, { ifAvailable: true });
}

/** Locks can only be asked about in the background, so the answer is kept at hand. @returns {Promise<void>} */
export async function findHeldSlots() {
  if (!navigator.locks) return;
  const { held = [] } = await navigator.locks.query().catch(() => ({ held: [] }));
  heldSlots = new Set(held.map((lock) => (lock.name ?? "").slice(PREFIX.length)));
}

/** Takes back the slot that this tab had before a reload, or else the autosave, unless another tab has it.
 * @returns {Promise<void>} */
export async function claim() {
  const slot = rememberedSlot();
  if (navigator.locks) {
    for (const event of ["focus", "pointerdown"]) addEventListener(event, findHeldSlots, { capture: true });
    if (slot && (await holdPatiently(slot))) resumed = slot;
    else isFirst = await holdPatiently("");
  } else {
    const isTaken = await askAround();
    if (slot && !heldSlots.has(slot)) resumed = slot;
    else isFirst = !isTaken;
  }
  ownSlot = resumed;
  remember(resumed);
}

/** @returns {boolean} */
export function isFirstTab() {
  return isFirst;
}

/** @returns {string | undefined} */
export function resumedSlot() {
  return resumed;
}

/** The name that this tab's scene is saved under, but for the extension. @returns {string} */
export function sceneSlot() {
  return ownSlot ?? AUTOSAVE;
}

/** Tells the other tabs, for as long as this one is open, that it saves under a name. @param {string} name
 * @returns {void} */
export function holdSlot(name) {
  ownSlot = name;
  remember(name);
  channel?.postMessage({ held: name });
  if (navigator.locks && name !== resumed) hold(name, {});
}

/** @param {string} name @returns {boolean} */
export function isSlotHeld(name) {
  return heldSlots.has(name);
}
