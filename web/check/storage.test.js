// Saved work: the database, its journal, and what the first release left in `localStorage`.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { SMALL, onlyChromium, visit } from "./harness.js";
import { BLANK } from "./host.js";
import { cellsOf, emptyLink, facts, pausedScene, scratch } from "./native.js";
import { localKeys, moduleUrl, setFault, storedNames, untilSaved, untilStored, withFaults } from "./stored.js";

/** @typedef {import("./visit.js").Visit} Visit */

/** The samples of a scene with its history, an earlier scene and settings, as `localStorage` held files.
 * @type {Record<string, string>} */
const FIRST_RELEASE = JSON.parse(readFileSync(new URL("../../tests/stored/local-storage-1.json", import.meta.url), "utf8"));
const JOURNAL = "vivarium-journal";

/** @param {Visit} user @returns {Promise<number>} */
const population = async (user) => facts(await user.save()).population;
/** @param {Visit} user @returns {Promise<string>} */
const notices = (user) => user.evaluate(() => document.getElementById("notices")?.textContent ?? "");

/** @param {Visit} user @returns {Promise<void>} */
async function openNewestEarlierScene(user) {
  await user.search("Earlier scenes");
  await user.frames(6);
  await user.press("Tab", "Enter");
}

visit("the first release's work opens whole, and leaves localStorage once it is in the database", { link: () => BLANK, before: withFaults, device: SMALL }, async (user) => {
  const drawing = join(scratch, "drawing.rle");
  writeFileSync(drawing, gunzipSync(Buffer.from(FIRST_RELEASE["vivarium/autosave.rle"].split(" ")[1], "base64")));
  await user.evaluate((entries) => Object.entries(entries).forEach(([key, value]) => localStorage.setItem(key, value)), FIRST_RELEASE);
  await setFault(user, "full");
  await user.goTo();
  await user.started();
  await user.isTold("storage is full");
  assert.equal(cellsOf(await user.save()), cellsOf(drawing));
  assert.deepEqual(await localKeys(user, "vivarium/"), Object.keys(FIRST_RELEASE).sort());

  await setFault(user, "");
  await user.reload();
  assert.deepEqual(await localKeys(user, "vivarium/"), []);
  assert.equal(cellsOf(await user.save()), cellsOf(drawing));
  await user.press("Control+y");
  assert.match(cellsOf(await user.save()), /B36\/S23/);
  await openNewestEarlierScene(user);
  await user.seesTitle("A glider");
  assert.equal(facts(await user.save()).generation, 12);
});

visit("a save that is cut off comes back, and one that fails late is told", { link: emptyLink, before: withFaults, device: SMALL }, async (user) => {
  await user.started();
  await user.click(200, 70);
  await untilSaved(user);
  await setFault(user, "cut off");
  await user.click(250, 70);
  await user.goTo(BLANK);
  assert.equal((await localKeys(user, JOURNAL)).length, 1);
  await setFault(user, "");
  await user.goTo();
  await user.started();
  assert.deepEqual(await localKeys(user, JOURNAL), []);
  assert.equal(await population(user), 2);
  await user.press("Control+z");
  assert.equal(await population(user), 1);
  await untilSaved(user);

  await setFault(user, "full");
  await user.click(300, 70);
  await user.isTold("storage is full");
  assert.equal(await user.call("vivarium.js", "has_unsaved_work"), true);
  // With no room in the journal either, leaving asks first.
  await user.evaluate(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (/** @type {string} */ key, /** @type {string} */ value) {
      if (this === localStorage) throw new DOMException("", "QuotaExceededError");
      setItem.call(this, key, value);
    };
  });
  assert.equal(await user.asksBeforeLeaving(), true);
  await setFault(user, "");
  await user.click(150, 70);
  await untilSaved(user);
  assert.equal(await user.asksBeforeLeaving(), false);
  await user.reload();
  assert.equal(await population(user), 3);
});

visit("a quota that the browser really enforces is told", { link: () => BLANK, device: SMALL, skip: onlyChromium("a full disk") }, async (user) => {
  await user.cdp("Storage.overrideQuotaForOrigin", { origin: new URL(user.host.url).origin, quotaSize: 1 });
  await user.goTo(emptyLink());
  await user.isTold("storage is full");
});

const blocked = () => {
  for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
    Object.defineProperty(window, name, { get: () => { throw new DOMException("", "SecurityError"); } });
  }
};
visit("a blocked storage is told, and the app still works", { link: emptyLink, before: blocked, device: SMALL }, async (user) => {
  await user.started();
  await user.click(200, 70);
  await user.isTold("storage is blocked");
  assert.equal(await population(user), 1);
});

const refusingPersistence = () => {
  const persist = async () => {
    localStorage.setItem("requests", `${Number(localStorage.getItem("requests")) + 1}`);
    return false;
  };
  Object.defineProperty(navigator, "storage", { value: { persist } });
};
visit("persistence is asked for once there is work, and a refusal is told once", { link: emptyLink, before: refusingPersistence, device: SMALL }, async (user) => {
  const requests = () => user.evaluate(() => Number(localStorage.getItem("requests")));
  await user.started();
  await untilStored(user, "autosave");
  await user.frames(6);
  assert.deepEqual([await requests(), await notices(user)], [0, ""]);
  await user.click(200, 70);
  await user.isTold("may clear it");
  await user.reload();
  assert.deepEqual([await requests(), await notices(user)], [1, ""]);
  // Long afterwards it asks again, without a word.
  await user.evaluate(() => localStorage.setItem("vivarium-persistence-refused", "1"));
  await user.reload();
  assert.deepEqual([await requests(), await notices(user)], [2, ""]);
});

const countingReads = () => {
  const { get } = IDBObjectStore.prototype;
  Reflect.set(window, "bodiesRead", []);
  IDBObjectStore.prototype.get = function (/** @type {string} */ name) {
    if (this.name === "bodies") Reflect.get(window, "bodiesRead").push(name);
    return get.call(this, name);
  };
};
visit("a hundred large scenes are not read at the start, and each still opens", { link: () => BLANK, before: countingReads, device: SMALL }, async (user) => {
  const soup = "soup --seed 3 --size 1400x1400";
  const scene = pausedScene(soup).replace(/^#N .*\n/m, "").replace("\n", "\n#N Large\n").replace('"paused":true', '"paused":true,"edited":true');
  const store = async (/** @type {string} */ url, /** @type {string} */ base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const file = (/** @type {number} */ time) => ({ time, size: bytes.length, bytes });
    const files = new Map(Array.from({ length: 100 }, (_, index) => [`earlier/${index}.rle`, file(1000 + index)]));
    // These are newer, and take up what is fetched ahead.
    for (let index = 0; index * bytes.length < 17 << 20; index++) files.set(`damaged/${index}.rle`, file(2000));
    await (await import(url)).write(files);
  };
  await user.evaluate(store, moduleUrl(user, "database.js"), gzipSync(scene).toString("base64"));
  await user.goTo(emptyLink());
  await user.started();
  const scenesRead = () => user.evaluate(() => Reflect.get(window, "bodiesRead").filter((/** @type {string} */ name) => name.startsWith("earlier/")).length);
  assert.equal(await scenesRead(), 0);
  await openNewestEarlierScene(user);
  await user.seesTitle("Large");
  const cells = cellsOf(...soup.split(" "));
  assert.ok(cellsOf(await user.save()) === cells);
  assert.ok((await scenesRead()) > 0);
  assert.ok((await storedNames(user)).filter((name) => name.startsWith("earlier/")).length >= 100);
});

visit("a journal never writes over what another tab has saved since", { link: () => BLANK, device: SMALL }, async (user) => {
  /** Stores files and a journal, loads them as the page does, and gives the time of each file. */
  const load = async (/** @type {string} */ folder, /** @type {[string, number][]} */ stored, /** @type {object[]} */ changes) => {
    const [database, storage] = await Promise.all([import(`${folder}database.js`), import(`${folder}storage.js`)]);
    await database.write(new Map([...(await database.readAllHeads()).keys()].map((name) => [name, undefined])));
    await database.write(new Map(stored.map(([name, time]) => [name, { time, size: 1, bytes: Uint8Array.of(0) }])));
    localStorage.setItem("vivarium-journal-1/0", JSON.stringify(changes));
    await storage.load();
    return Object.fromEntries([...(await database.readAllHeads())].map(([name, { time }]) => [name, time]));
  };
  const journal = [
    { name: "history/2.json", file: "20 AA==", replaces: [] },
    { name: "autosave.rle", file: "20 AA==", replaces: [10] },
    { name: "history/1.json", replaces: [10] },
  ];
  const afterJournalOver = async (/** @type {number} */ time) => {
    await user.driver.navigate().refresh();
    return user.evaluate(load, moduleUrl(user, ""), [["autosave.rle", time], ["history/1.json", 10]], journal);
  };
  assert.deepEqual(await afterJournalOver(10), { "autosave.rle": 20, "history/2.json": 20 });
  const histories = { "history/1.json": 10, "history/2.json": 20 };
  assert.deepEqual(await afterJournalOver(15), { "autosave.rle": 20, "earlier/15000-0.rle": 15, ...histories });
  assert.deepEqual(await afterJournalOver(30), { "autosave.rle": 30, "earlier/20000-0.rle": 20, ...histories });
});
