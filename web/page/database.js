// The stored files in IndexedDB. `heads` has the beginning of each, which is enough to list it, and `bodies` has the
// whole of those that are longer.

/** A gzipped file. `bytes` may be only the beginning of its `size`. `time`, in milliseconds, tells its versions apart.
 * @typedef {{ time: number, size: number, bytes: Uint8Array<ArrayBuffer> }} StoredFile */
/** Files by name. Nothing stands for one that is removed. @typedef {Map<string, StoredFile | undefined>} Files */

const NAME = "vivarium";
const VERSION = 1;
const STORES = ["heads", "bodies"];
/** Unpacked, this holds a scene's comments and its first cells. */
export const HEAD_BYTES = 32 << 10;
/** Safari has been known never to answer. */
const PATIENCE_MS = 20_000;
/** @type {IDBDatabase | undefined} */
let connection;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransaction} transaction @returns {Promise<void>} */
function completion(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new DOMException("", "AbortError"));
  });
}

/** @returns {Promise<IDBDatabase>} */
async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => STORES.forEach((store) => request.result.createObjectStore(store));
  /** @type {Promise<never>} */
  const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, new DOMException("", "TimeoutError")));
  const database = await Promise.race([answer(request), silence]);
  // A later release waits for this one to let go.
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = undefined;
  };
  connection = database;
  return database;
}

/** Does some work in one transaction, which begins at once if there is a connection.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(transaction: IDBTransaction) => Promise<T> | T} work
 * @returns {Promise<T>} */
async function transact(mode, work) {
  const database = connection ?? (await connect());
  let transaction;
  try {
    transaction = database.transaction(STORES, mode, { durability: "strict" });
  } catch (error) {
    // A connection can be lost without any event.
    connection = undefined;
    throw error;
  }
  const workOrAbort = async () => {
    try {
      return await work(transaction);
    } catch (error) {
      if (!transaction.error) transaction.abort();
      throw error;
    }
  };
  const [result] = await Promise.all([workOrAbort(), completion(transaction)]);
  return result;
}

/** @param {StoredFile} file @returns {StoredFile} */
export function headOf(file) {
  return { ...file, bytes: file.bytes.slice(0, HEAD_BYTES) };
}

/** @param {IDBTransaction} transaction @param {string} name @returns {Promise<StoredFile | undefined>} */
async function wholeFile(transaction, name) {
  const [head, body] = await Promise.all(STORES.map((store) => answer(transaction.objectStore(store).get(name))));
  return head && { ...head, bytes: body ?? head.bytes };
}

/** @param {IDBTransaction} transaction @param {Files} files @returns {void} */
function apply(transaction, files) {
  const [heads, bodies] = STORES.map((store) => transaction.objectStore(store));
  for (const [name, file] of files) {
    if (file) heads.put(headOf(file), name);
    else heads.delete(name);
    if (file && file.size > HEAD_BYTES) bodies.put(file.bytes, name);
    else bodies.delete(name);
  }
}

/** The beginning of every file. @returns {Promise<Map<string, StoredFile>>} */
export function readAllHeads() {
  return transact("readonly", async (transaction) => {
    const heads = transaction.objectStore("heads");
    const [names, files] = await Promise.all([answer(heads.getAllKeys()), answer(heads.getAll())]);
    return new Map(names.map((name, index) => [`${name}`, files[index]]));
  });
}

/** @param {string[]} names @returns {Promise<(StoredFile | undefined)[]>} */
export function readHeads(names) {
  return transact("readonly", (transaction) => Promise.all(names.map((name) => answer(transaction.objectStore("heads").get(name)))));
}

/** @param {string} name @returns {Promise<StoredFile | undefined>} */
export function read(name) {
  return transact("readonly", (transaction) => wholeFile(transaction, name));
}

/** Writes all or nothing. It needs no more of the page once it has begun. @param {Files} files @returns {Promise<void>} */
export function write(files) {
  return transact("readwrite", (transaction) => {
    apply(transaction, files);
    transaction.commit();
  });
}

/** Writes what depends on the stored files, which no other tab can change meanwhile.
 * @param {(read: (name: string) => Promise<StoredFile | undefined>) => Promise<Files>} decide
 * @returns {Promise<Files>} */
export function update(decide) {
  return transact("readwrite", async (transaction) => {
    const files = await decide((name) => wholeFile(transaction, name));
    apply(transaction, files);
    return files;
  });
}
