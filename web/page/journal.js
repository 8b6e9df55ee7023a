// Changes that wait in `localStorage` on their way to the database: it alone can be written to the end while a page
// is being closed. The files that the first release kept there are read as one more set of such changes.

/** @typedef {import("./database.js").StoredFile} StoredFile */
/** @typedef {import("./database.js").Files} Files */
/** A whole file or its removal, with the times of the versions that it was meant to take the place of.
 * @typedef {{ name: string, file: StoredFile | undefined, replaces: number[] }} Change */
/** What other pages have left: the entries as they were found, and their changes, the oldest set first.
 * @typedef {{ entries: [key: string, value: string][], changeSets: Change[][] }} Leftovers */

const FIRST_RELEASE_PREFIX = "vivarium/";
const PREFIX = "vivarium-journal-1/";
const OWN_KEY = `${PREFIX}${Date.now()}-${Math.random().toString(36).slice(2)}`;
/** In Base64, more would not fit in any browser. */
const MAX_BYTES = 4 << 20;

/** The time, a space, and the bytes in Base64. @param {StoredFile} file @returns {string} */
function encodeFile({ time, bytes }) {
  const CHUNK = 1 << 13;
  let text = "";
  for (let start = 0; start < bytes.length; start += CHUNK) text += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  return `${time} ${btoa(text)}`;
}

/** What is not Base64 is kept as it is, for the app to set aside as damaged. @param {string} value @returns {StoredFile} */
function decodeFile(value) {
  let bytes;
  try {
    const text = atob(value.slice(value.indexOf(" ") + 1));
    bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  } catch {
    bytes = new TextEncoder().encode(value);
  }
  return { time: Math.max(parseInt(value) || 0, 0), size: bytes.length, bytes };
}

/** Puts this page's changes in place of those that it wrote before, and says whether there was room.
 * @param {Change[]} changes
 * @returns {boolean} */
export function write(changes) {
  if (changes.reduce((sum, { file }) => sum + (file?.size ?? 0), 0) > MAX_BYTES) return false;
  try {
    const encoded = changes.map(({ name, file, replaces }) => ({ name, file: file && encodeFile(file), replaces }));
    if (changes.length > 0) localStorage.setItem(OWN_KEY, JSON.stringify(encoded));
    else localStorage.removeItem(OWN_KEY);
    return true;
  } catch {
    return changes.length === 0;
  }
}

/** @param {string} prefix @returns {[key: string, value: string][]} */
function entriesUnder(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort().map((key) => [key, localStorage[key] ?? ""]);
  } catch {
    return [];
  }
}

/** @param {string} journal @returns {Change[] | undefined} nothing, if it is damaged */
function decodeJournal(journal) {
  try {
    /** @type {{ name: string, file?: string, replaces: number[] }[]} */
    const changes = JSON.parse(journal);
    return changes.map(({ name, file, replaces }) => ({ name, file: file ? decodeFile(file) : undefined, replaces: [...replaces] }));
  } catch {
    return undefined;
  }
}

/** @returns {Leftovers | undefined} */
export function findLeftovers() {
  const entries = entriesUnder(FIRST_RELEASE_PREFIX);
  /** @type {Change[][]} */
  const changeSets = [entries.map(([key, value]) => ({ name: key.slice(FIRST_RELEASE_PREFIX.length), file: decodeFile(value), replaces: [] }))];
  for (const [key, value] of entriesUnder(PREFIX)) {
    const changes = decodeJournal(value);
    if (!changes) continue;
    entries.push([key, value]);
    changeSets.push(changes);
  }
  return entries.length > 0 ? { entries, changeSets } : undefined;
}

/** Removes the entries that no open tab has written since. @param {Leftovers} leftovers @returns {void} */
export function remove({ entries }) {
  for (const [key, value] of entries) {
    if (localStorage.getItem(key) === value) localStorage.removeItem(key);
  }
}

/** What has to be written to add some leftovers to the stored files. Where another tab has saved a different scene
 * under the same name, the newer keeps the name and the older becomes an earlier scene.
 * @param {Leftovers} leftovers
 * @param {(name: string) => Promise<StoredFile | undefined>} readStored
 * @returns {Promise<Files>} */
export async function merge({ changeSets }, readStored) {
  /** @type {Files} */
  const merged = new Map();
  for (const changes of changeSets) {
    const removals = [];
    let keepsBoth = false;
    for (const { name, file, replaces } of changes) {
      const stored = merged.has(name) ? merged.get(name) : await readStored(name);
      if (stored?.time === file?.time) continue;
      if (!stored || replaces.includes(stored.time)) {
        if (file) merged.set(name, file);
        else removals.push(name);
      } else if (file) {
        const [older, newer] = file.time < stored.time ? [file, stored] : [stored, file];
        merged.set(name, newer);
        const extension = /\.(rle|mc)$/.exec(name)?.[0];
        if (extension) merged.set(`earlier/${older.time}000-0${extension}`, older);
        keepsBoth ||= extension !== undefined;
      }
    }
    // The other scene may name a history that was to go. One that nothing names is removed by the app.
    if (!keepsBoth) removals.forEach((name) => merged.set(name, undefined));
  }
  return merged;
}
