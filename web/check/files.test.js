// Files in and out, judged by the native program.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SMALL, visit } from "./harness.js";
import { PICTURE, VIVARIUM, cellsOf, linkTo, pausedLinkTo, run, scratch } from "./native.js";

visit("a soup moves, a picture becomes videos, and a reload brings it back", {}, async (user) => {
  await user.started();
  assert.ok(await user.seesMotion());
  await user.press("Enter");
  assert.ok(!(await user.seesMotion()));

  await user.open(PICTURE);
  await user.seesTitle("cat");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));

  await user.press("Control+e");
  await user.fill("Length, in seconds", "0.4\n");
  await user.press("Escape");
  const probe = ["-v", "error", "-count_frames", "-show_entries", "stream=codec_name,nb_read_frames", "-of", "csv=p=0"];
  assert.equal(run("ffprobe", ...probe, await user.export("cat.mp4")).trim(), "h264,12");
  /** @param {string} file */
  const pixels = (file) => run("ffmpeg", "-v", "error", "-i", file, "-pix_fmt", "rgb24", "-f", "md5", "-");
  const asGifOfPicture = ["--duration", "0.4", "--fps", "12.5", "--hold", "0.08", "--ease", "0.16", "--cell-size", "1"];
  run(VIVARIUM, "render", PICTURE, ...asGifOfPicture, "-o", join(scratch, "cat.gif"));
  assert.equal(pixels(await user.export("cat.gif")), pixels(join(scratch, "cat.gif")));
  const zip = await user.export("cat-%d.png");
  assert.match(run("unzip", "-t", zip), /cat-0.png +OK\s.*cat-1.png +OK\s[^]*cat-11.png +OK\sNo errors/);
  await user.press("Control+e");
  await user.use("Dissolve");
  await user.press("Escape");
  assert.equal(run("ffprobe", ...probe, await user.export("dissolve.gif")).trim(), "gif,8");

  await user.press("Space");
  await user.reload();
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE, "-g", "1"));
  // Its first generation is back too, and so is the picture, to start from again.
  await user.press("r");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));
  await user.press("Delete", "i");
  await user.seesTitle("cat");
  assert.equal(cellsOf(await user.save()), cellsOf(PICTURE));
});

visit("an SVG is drawn by the browser, and gives the native cells", {}, async (user) => {
  const file = join(scratch, "logo.svg");
  writeFileSync(file, '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><path d="M1 1h3v2H1z" fill="#fff"/></svg>');
  await user.started();
  await user.press("Enter");
  await user.open(file);
  await user.seesTitle("logo");
  assert.equal(cellsOf(await user.save()), cellsOf(file));
});

visit("pasting and dropping work", { device: SMALL }, async (user) => {
  await user.started();
  await user.writeClipboard(user.host.url + linkTo("acorn"));
  await user.press("Control+v");
  await user.seesTitle("Acorn");
  await user.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["3o!"], "dropped.rle"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await user.seesTitle("dropped");
});

const WITHOUT_TURNS = { firefox: "an export holds the page", webkit: "an export holds the page" };
visit("leaving during an export asks first", { link: () => pausedLinkTo("soup --seed 1"), skip: WITHOUT_TURNS }, async (user) => {
  await user.started();
  assert.equal(await user.asksBeforeLeaving(), false);
  await user.press("Control+e");
  await user.fill("Length, in seconds", "100\n");
  await user.use("Export");
  assert.equal(await user.asksBeforeLeaving(), true);
  await user.use("Cancel: Exporting");
  await user.frames(12);
  assert.equal(await user.asksBeforeLeaving(), false);
});
