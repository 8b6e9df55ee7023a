// The native program, which makes the checks' links and judges their downloads. `VIVARIUM` names it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const { VIVARIUM = "vivarium" } = process.env;
export const PICTURE = fileURLToPath(new URL("../../assets/pictures/cat.jpg", import.meta.url));
/** A folder that goes when the checks end. */
export const scratch = mkdtempSync(join(tmpdir(), "vivarium-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** @param {string} program @param {string[]} words @returns {string} */
export const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
/** A link's fragment, from the `#` on. @param {string} words @returns {string} */
export const linkTo = (words) => run(VIVARIUM, "link", ...words.split(" ")).trim().replace(/^[^#]*/, "");
/** Position, generation, rule, grid and cells. @param {string[]} source @returns {string} */
export const cellsOf = (...source) => run(VIVARIUM, "run", ...source, "-o", "-").replace(/^#[CNO] .*\n/gm, "");
/** What `run --json` says. @param {string} file @returns {any} */
export const facts = (file) => JSON.parse(run(VIVARIUM, "run", file, "--json"));

/** The text of a scene that stands still. @param {string} words @returns {string} */
export const pausedScene = (words) => run(VIVARIUM, "run", ...words.split(" "), "-o", "-").replace("\n", '\n#C vivarium-scene 1 {"paused":true}\n');

/** @param {string} words @returns {string} */
export function pausedLinkTo(words) {
  const file = join(scratch, "paused.rle");
  writeFileSync(file, pausedScene(words));
  return linkTo(file);
}

/** A link to 30 x 30 dead cells. @returns {string} */
export const emptyLink = () => pausedLinkTo("soup --size 30x30 --density 0 --seed 1");
