// Links, and the engines in WebAssembly.

import assert from "node:assert/strict";
import { visit } from "./harness.js";
import { VIVARIUM, cellsOf, facts, linkTo, pausedLinkTo, run } from "./native.js";

visit("links give the native cells, and lose nothing", { link: () => pausedLinkTo("gosper-glider-gun -g 45") }, async (user) => {
  await user.started();
  await user.seesTitle("Gosper glider gun");
  assert.equal(await user.driver.getCurrentUrl(), user.host.url);
  const gun = cellsOf("gosper-glider-gun", "-g", "45");
  assert.equal(cellsOf(await user.save()), gun);
  await user.press("Shift+S");
  await user.confirmIfAsked("Copy");
  assert.equal(cellsOf(await user.readClipboard()), gun);
  await user.press("Escape", "Control+c");
  await user.confirmIfAsked("Copy");
  await user.isTold("Copied 47 live cells");

  await user.goTo(linkTo("acorn").slice(0, -12));
  await user.isTold("cut short");
  assert.equal(cellsOf(await user.save()), gun);

  // It is on its way for good, and the page still answers.
  const soup = "soup --seed 5 --size 300x200 --rule B34/S34";
  await user.reload();
  await user.goTo(linkTo(`${soup} -g 1e30`));
  await user.seesTitle("Soup 5");
  await user.press("Escape", "Space");
  const file = await user.save();
  const { generation } = facts(file);
  assert.ok(generation > 1);
  assert.equal(cellsOf(file), cellsOf(...soup.split(" "), "-g", `${generation}`));

  await user.reload();
  // The first of the earlier scenes.
  await user.search("Earlier scenes");
  await user.frames(6);
  await user.press("Tab", "Enter");
  await user.seesTitle("Gosper glider gun");
  assert.equal(cellsOf(await user.save()), gun);

  const byteRules = ["R5,C0,M1,S34..58,B34..45,NM", "LifeInvestigator"];
  for (const rule of ["B3/S23", "B36/S125", "345/2/4", "B2-a/S12", "B013568/S01", ...byteRules]) {
    const link = linkTo(`soup --seed 2 --size 333x211 --density 40% --boundary infinite --rule ${rule}`);
    const { population } = JSON.parse(run(VIVARIUM, "run", user.host.url + link, "-g", "100", "--json"));
    for (const engine of ["dense", "tiles", "hashlife"]) {
      const result = await user.measure(link, engine, 100);
      assert.deepEqual([result.population, result.kernel], [population, "simd128"], `${rule} on ${engine}`);
    }
  }
});
