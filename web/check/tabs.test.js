// Several tabs, each with a scene of its own.

import assert from "node:assert/strict";
import { SMALL, visit } from "./harness.js";
import { BLANK } from "./host.js";
import { pausedLinkTo } from "./native.js";
import { moduleUrl, untilStored } from "./stored.js";

// As on a plain http:// host.
const withoutLocks = () => void Object.defineProperty(navigator, "locks", { value: undefined });

visit("each tab gets its own scene back", { link: () => pausedLinkTo("acorn"), device: SMALL, skip: { webkit: "its driver hangs" } }, async (user) => {
  const first = await user.tab();
  await user.started();
  await user.seesTitle("Acorn");
  const second = await user.newTab();
  await user.goTo(pausedLinkTo("pulsar"));
  await user.started();
  await user.seesTitle("Pulsar");
  await untilStored(user, "earlier/");

  await user.switchTo(first);
  // It has heard of the other's scene, and deleting earlier scenes would spare that.
  const isSpared = async (/** @type {string} */ folder) => {
    const [storage, tabs] = await Promise.all([import(`${folder}storage.js`), import(`${folder}tabs.js`)]);
    return storage.names().some((/** @type {string} */ name) => name.startsWith("earlier/") && tabs.isSlotHeld(name.replace(/\.rle$/, "")));
  };
  await user.until(isSpared, moduleUrl(user, ""));
  await user.reload();
  assert.equal(await user.driver.getTitle(), "Acorn – Vivarium");

  await user.closeTab(second);
  await user.reload();
  assert.equal(await user.driver.getTitle(), "Pulsar – Vivarium");
  await user.newTab();
  await user.goTo();
  await user.started();
  assert.equal(await user.driver.getTitle(), "Acorn – Vivarium");
});

for (const [name, before] of Object.entries({ "with locks": () => {}, "without locks": withoutLocks })) {
  visit(`no two tabs save to one place, ${name}`, { link: () => BLANK, device: SMALL }, async (user) => {
    /** Loads the tab anew, and chooses its place as the app does. @param {string} fresh @returns {Promise<string>} */
    const place = async (fresh) => {
      await user.driver.navigate().refresh();
      await user.evaluate(before);
      const choose = async (/** @type {string} */ url, /** @type {string} */ fresh) => {
        const tabs = await import(url);
        await tabs.claim();
        if (!tabs.isFirstTab()) tabs.holdSlot(tabs.resumedSlot() ?? fresh);
        return tabs.sceneSlot();
      };
      return user.evaluate(choose, moduleUrl(user, "tabs.js"), fresh);
    };
    const first = await user.tab();
    assert.equal(await place("earlier/1"), "autosave");
    const second = await user.newTab();
    await user.goTo(BLANK);
    assert.equal(await place("earlier/2"), "earlier/2");
    assert.equal(await place("earlier/3"), "earlier/2");

    // A duplicate begins with a copy of the tab's sessionStorage.
    const copy = await user.evaluate(() => Object.entries(sessionStorage));
    await user.newTab();
    await user.goTo(BLANK);
    await user.evaluate((copy) => copy.forEach(([key, value]) => sessionStorage.setItem(key, value)), copy);
    assert.equal(await place("earlier/4"), "earlier/4");
    assert.equal(await place("earlier/5"), "earlier/4");

    await user.switchTo(first);
    assert.equal(await place("earlier/6"), "autosave");
    await user.closeTab(second);
    assert.equal(await place("earlier/7"), "earlier/2");
  });
}
