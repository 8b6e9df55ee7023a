// The soup search, in WebAssembly and on the page's one thread.

import assert from "node:assert/strict";
import { visit } from "./harness.js";
import { emptyLink, facts } from "./native.js";

visit("a search fills its gallery, and a find opens its soup", { link: emptyLink }, async (user) => {
  await user.started();
  await user.search("Search soups");
  await user.fill("Soups to search", "3");
  await user.fill("Root", "k_test");
  await user.use("Start searching", "Tub");
  await user.seesTitle("C1 soup k_test1");
  assert.equal(facts(await user.save()).boundary, "infinite");
});
