// Looks at what the browser has stored, and makes its database fail.

import { readdirSync } from "node:fs";
import { SITE } from "./harness.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** The address of one of the page's modules, which the blank page can import too.
 * @param {Visit} user @param {string} file @returns {string} */
export function moduleUrl(user, file) {
  return `${user.host.url}${readdirSync(SITE).find((name) => name.startsWith("app-"))}/${file}`;
}

/** The names in the database. @param {Visit} user @returns {Promise<string[]>} */
export function storedNames(user) {
  return user.evaluate(async (url) => [...(await (await import(url)).readAllHeads()).keys()], moduleUrl(user, "database.js"));
}

/** @param {Visit} user @param {string} prefix @returns {Promise<void>} */
export async function untilStored(user, prefix) {
  const has = async (/** @type {string} */ url, /** @type {string} */ prefix) =>
    [...(await (await import(url)).readAllHeads()).keys()].some((name) => name.startsWith(prefix));
  await user.until(has, moduleUrl(user, "database.js"), prefix);
}

/** Waits until the app counts the last edit as saved. @param {Visit} user @returns {Promise<void>} */
export async function untilSaved(user) {
  await user.until(async (url) => !(await import(url)).has_unsaved_work(), moduleUrl(user, "vivarium.js"));
}

/** @param {Visit} user @param {string} prefix @returns {Promise<string[]>} */
export function localKeys(user, prefix) {
  return user.evaluate((prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).sort(), prefix);
}

/** For `before`: lets `setFault` spoil the database's writes. @returns {void} */
export function withFaults() {
  const begin = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (/** @type {Parameters<typeof begin>} */ ...[stores, mode, options]) {
    const transaction = begin.call(this, stores, mode, options);
    const fault = sessionStorage.getItem("fault");
    if (mode !== "readwrite" || !fault) return transaction;
    transaction.commit = () => {};
    const open = transaction.objectStore.bind(transaction);
    let isSpoilt = false;
    transaction.objectStore = (name) => {
      const store = open(name);
      store.put = (value, key) => {
        const request = IDBObjectStore.prototype.put.call(store, value, key);
        if (!isSpoilt) request.onsuccess = spoil;
        isSpoilt = true;
        return request;
      };
      return store;
    };
    const spoil = () => {
      Object.defineProperty(transaction, "error", { value: new DOMException("", "QuotaExceededError") });
      if (fault === "cut off") transaction.onabort = null;
      transaction.abort();
    };
    return transaction;
  };
}

/** Each write of this tab fails after it has been taken, or is never heard of again.
 * @param {Visit} user @param {"full" | "cut off" | ""} fault @returns {Promise<void>} */
export function setFault(user, fault) {
  return user.evaluate((fault) => sessionStorage.setItem("fault", fault), fault);
}
