// The stored files, for `src/disk/browser/store.rs`, which cannot wait for the database.
//
// The app works on a copy in memory. It has the beginning of every file, and the whole of those that were used last.
// All changes of one turn reach the database together, so a scene is never there without its history.

import * as database from "./database.js";
import * as journal from "./journal.js";
import * as tabs from "./tabs.js";

export { isFirstTab } from "./tabs.js";

/** @typedef {import("./database.js").StoredFile} StoredFile */
/** `isDeletion` marks the removals of a turn that wrote nothing.
 * @typedef {import("./journal.js").Change & { isDeletion?: boolean }} Change */

/** So much of the long files stays whole in memory, and always a few of them. */
const MAX_WHOLE_BYTES = 16 << 20;
const MIN_WHOLE_FILES = 4;
const RETRY_MS = 20_000;
/** By the name of the error. @type {Record<string, string>} */
const FAILURES = {
  QuotaExceededError: "the browser's storage is full. Save the scene as a file, or delete some under File, Earlier scenes",
  VersionError: "a later version of Vivarium has the browser's storage. Save the scene as a file, and reload",
};
const BLOCKED = "the browser's storage is blocked. Save the scene as a file";

/** The one that was used last comes last. @type {Map<string, StoredFile>} */
let files = new Map();
/** What the database has yet to confirm. @type {Map<string, Change>} */
const unsaved = new Map();
/** @type {Change[]} */
let changesOfTurn = [];
/** Until they are in the database. @type {import("./journal.js").Leftovers | undefined} */
let leftovers;
/** The page could not see what is stored, so it must not write over that. @type {Error | undefined} */
let loadError;
/** @type {Error | undefined} */
let writeError;
let isFlushing = false;
let needsFlush = false;
/** The journal holds all that is unsaved. */
let isJournalCurrent = true;
let hasJournal = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
let fetching = Promise.resolve();
let writesEnded = () => {};
/** Tells the other tabs the names of the files that have changed. */
const otherTabs = new BroadcastChannel("vivarium-files");

/** @param {string} name @param {StoredFile | undefined} file @returns {void} */
function setFile(name, file) {
  files.delete(name);
  if (file) files.set(name, file);
}

/** Reads what is stored, once it is settled where this tab saves. @returns {Promise<void>} */
export async function load() {
  await tabs.claim();
  const loading = readStored();
  otherTabs.onmessage = ({ data }) => loading.then(() => refresh(data)).catch(() => {});
  await loading;
  // The app deletes old scenes as it starts. A tab holds its slot before it first saves, so this misses none.
  await tabs.findHeldSlots();
}

/** @returns {Promise<void>} */
async function readStored() {
  leftovers = journal.findLeftovers();
  const keepLoadError = (/** @type {Error} */ error) => void (loadError = error);
  files = (await database.readAllHeads().catch(keepLoadError)) ?? files;
  if (leftovers) {
    const found = leftovers;
    const readIfPossible = async (/** @type {string} */ name) => (loadError ? undefined : database.read(name).catch(keepLoadError));
    // Where they cannot be moved yet, they open from where they are.
    const merged = await storeLeftovers().catch(() => journal.merge(found, readIfPossible));
    if (!leftovers) files = (await database.readAllHeads().catch(keepLoadError)) ?? files;
    merged.forEach((file, name) => setFile(name, file));
  }
  let bytes = 0;
  const newestFirst = [...files].sort(([, one], [, other]) => other.time - one.time);
  const recent = newestFirst.filter(([, file]) => (bytes += file.size) <= MAX_WHOLE_BYTES);
  await Promise.all(recent.reverse().map(([name]) => fetchFile(name)));
  for (const name of names().filter(isOwnScene)) fetchScene(name);
  await fetching;
}

/** @returns {Promise<import("./database.js").Files>} */
async function storeLeftovers() {
  const found = leftovers;
  if (loadError) throw loadError;
  if (!found) return new Map();
  const merged = await database.update((read) => journal.merge(found, read));
  leftovers = undefined;
  journal.remove(found);
  otherTabs.postMessage([...merged.keys()]);
  return merged;
}

/** Takes up what another tab has written. @param {string[]} changed @returns {Promise<void>} */
async function refresh(changed) {
  await tabs.findHeldSlots();
  const heads = await database.readHeads(changed);
  for (const [index, name] of changed.entries()) {
    if (!unsaved.has(name) && heads[index]?.time !== modified(name)) setFile(name, heads[index]);
  }
}

/** @param {string} name @returns {boolean} */
function isOwnScene(name) {
  return name.startsWith(`${tabs.sceneSlot()}.`);
}

/** If this fails, the app finds only the beginning, and says so. @param {string} name @returns {Promise<void>} */
async function fetchFile(name) {
  const known = files.get(name);
  const file = !known || isWhole(name) ? known : await database.read(name).catch(() => known);
  if (files.get(name) === known) setFile(name, file);
}

/** The history file that a scene names. @param {StoredFile} scene @returns {Promise<string | undefined>} */
async function historyOf({ bytes }) {
  const reader = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")).pipeThrough(new TextDecoderStream()).getReader();
  let head = "";
  while (reader && head.length < 1 << 16) {
    // A damaged scene is for the app to report.
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) break;
    head += value;
  }
  reader?.cancel().catch(() => {});
  const id = /vivarium-scene .*"history":(\d+)/.exec(head)?.[1];
  return id && `history/${id}.json`;
}

/** Keeps only the beginning of the files that were used longest ago. @returns {void} */
function releaseMemory() {
  if (leftovers) return;
  const long = [...files].filter(([, file]) => file.bytes.length > database.HEAD_BYTES).reverse();
  let bytes = 0;
  for (const [index, [name, file]] of long.entries()) {
    bytes += file.size;
    const isNeeded = index < MIN_WHOLE_FILES || unsaved.has(name) || isOwnScene(name);
    if (bytes > MAX_WHOLE_BYTES && !isNeeded) files.set(name, database.headOf(file));
  }
}

/** Begins to fetch the whole of a scene and of its history. @param {string} name @returns {void} */
export function fetchScene(name) {
  fetching = fetching.then(async () => {
    await fetchFile(name);
    const scene = files.get(name);
    const history = scene && (await historyOf(scene));
    if (history) await fetchFile(history);
    releaseMemory();
  });
}

/** Waits for all the scenes that have been asked for. @returns {Promise<void>} */
export function fetched() {
  return fetching;
}

/** @param {string} name @param {StoredFile | undefined} file @returns {void} */
function change(name, file) {
  const replaces = [...(unsaved.get(name)?.replaces ?? [])];
  const before = files.get(name);
  if (before) replaces.push(before.time);
  const change = { name, file, replaces };
  unsaved.set(name, change);
  setFile(name, file);
  isJournalCurrent = false;
  if (changesOfTurn.length === 0) queueMicrotask(endTurn);
  changesOfTurn.push(change);
}

/** @returns {void} */
function endTurn() {
  const isDeletion = changesOfTurn.every(({ file }) => !file);
  for (const change of changesOfTurn) change.isDeletion = isDeletion;
  changesOfTurn = [];
  flush();
}

/** @param {Change[]} changes @returns {Promise<void>} */
async function write(changes) {
  await database.write(new Map(changes.map(({ name, file }) => [name, file])));
  otherTabs.postMessage(changes.map(({ name }) => name));
}

/** @returns {Promise<void>} */
async function writeUnsaved() {
  if (loadError) throw loadError;
  // Deleting is how room is made, so it cannot wait for what does not fit.
  const deletions = [...unsaved.values()].filter(({ isDeletion }) => isDeletion);
  if (writeError && deletions.length > 0) await write(deletions);
  if (leftovers) await storeLeftovers();
  const changes = [...unsaved.values()];
  await write(changes);
  for (const change of changes) {
    if (unsaved.get(change.name) === change) unsaved.delete(change.name);
  }
  if (hasJournal) writeJournal();
  releaseMemory();
}

/** One transaction is under way at a time. What comes meanwhile goes into the next. @returns {Promise<void>} */
async function flush() {
  needsFlush = true;
  if (isFlushing) return;
  isFlushing = true;
  clearTimeout(retry);
  while (needsFlush) {
    needsFlush = false;
    writeError = await writeUnsaved().then(() => undefined, (error) => error ?? new Error());
  }
  isFlushing = false;
  if (writeError) retry = setTimeout(flush, RETRY_MS);
  writesEnded();
}

/** @returns {void} */
function writeJournal() {
  isJournalCurrent = journal.write([...unsaved.values()]);
  hasJournal = unsaved.size > 0;
}

/** Whether all changes would outlast the page if it closed now. @returns {boolean} */
export function isSecured() {
  return unsaved.size === 0 || isJournalCurrent;
}

/** Makes ready for the page to close, and says whether all changes can be expected to outlast it. @returns {boolean} */
export function secure() {
  if (!isSecured()) writeJournal();
  if (isSecured()) return true;
  // The page may be gone before the transaction that is under way has ended. The next one reports any failure.
  if (isFlushing && !loadError && !leftovers) write([...unsaved.values()]).catch(() => {});
  return !loadError && !writeError;
}

/** @param {() => void} listener @returns {void} */
export function onWritesEnded(listener) {
  writesEnded = listener;
}

/** @returns {boolean} */
export function isWriting() {
  return isFlushing || changesOfTurn.length > 0;
}

/** @returns {string | undefined} */
export function writeFailure() {
  return writeError && (FAILURES[writeError.name] ?? BLOCKED);
}

/** @returns {boolean} */
export function isFull() {
  return writeError?.name === "QuotaExceededError";
}

/** @returns {string[]} */
export function names() {
  return [...files.keys()];
}

/** @param {string} name @returns {Uint8Array | undefined} only the beginning, unless the file `isWhole` */
export function get(name) {
  return files.get(name)?.bytes;
}

/** @param {string} name @returns {boolean} */
export function isWhole(name) {
  const file = files.get(name);
  return file !== undefined && file.bytes.length === file.size;
}

/** @param {string} name @returns {number | undefined} */
export function modified(name) {
  return files.get(name)?.time;
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes @returns {void} */
export function put(name, bytes) {
  change(name, { time: Math.max(Date.now(), (modified(name) ?? 0) + 1), size: bytes.length, bytes });
}

/** @param {string} from A file that is whole. @param {string} to @returns {void} */
export function rename(from, to) {
  change(to, files.get(from));
  change(from, undefined);
}

/** @param {string} name @returns {void} */
export function forget(name) {
  if (files.has(name)) change(name, undefined);
}
