// The page's size and speed against their targets. Run it on an otherwise idle machine with AVX2:
//
//     node web/check/speed.js target/site target/release/vivarium

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { browse } from "./harness.js";

const [site, binary] = process.argv.slice(2);
const GENERATIONS = 5000;
const ROUNDS = 3;

/** @param {string[]} words @returns {string} */
const native = (...words) => execFileSync(binary, words, { encoding: "utf8", env: { ...process.env, VIVARIUM_KERNEL: "avx2" } });

const link = native("link", "soup", "--seed", "1", "--size", "2048x2048", "--density", "35%").trim();
let [inPage, onDesktop] = [Infinity, Infinity];
await browse(site, {}, async (user) => {
  await user.started();
  await user.press("Enter");
  await user.driver.sleep(6000);
  for (let round = 0; round < ROUNDS; round++) {
    const ours = await user.measure(link.slice(link.indexOf("#")), "dense", GENERATIONS);
    const theirs = JSON.parse(native("run", link, "--engine", "dense", "--threads", "1", "-g", `${GENERATIONS}`, "--json"));
    if (ours.population !== theirs.population) throw new Error(`populations ${ours.population} and ${theirs.population}`);
    [inPage, onDesktop] = [Math.min(inPage, ours.seconds), Math.min(onDesktop, theirs.seconds)];
  }
});
const share = onDesktop / inPage;
console.log(`dense engine: ${inPage.toFixed(3)} s in the page, ${onDesktop.toFixed(3)} s with AVX2: ${share.toFixed(2)} (target 0.25)`);

const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).map((name) => join(site, name));
const files = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path));
/** @param {(file: Buffer) => Buffer} pack @returns {number} */
const megabytes = (pack) => files.reduce((sum, file) => sum + pack(file).length, 0) / 1e6;
const brotli = megabytes((file) => brotliCompressSync(file, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }));
const [plain, gzip] = [megabytes((file) => file), megabytes(gzipSync)];
console.log(`folder: ${plain.toFixed(1)} MB, ${gzip.toFixed(1)} with gzip, ${brotli.toFixed(2)} with Brotli (target 5)`);
process.exitCode = share >= 0.25 && brotli <= 5 ? 0 : 1;
