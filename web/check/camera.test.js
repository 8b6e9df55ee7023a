// The camera, which the browser makes up.

import assert from "node:assert/strict";
import { visit } from "./harness.js";
import { emptyLink, facts } from "./native.js";

const STOP = "Turn the camera off";
// The second request is refused.
const watchCamera = () => {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  /** @type {Promise<MediaStream>[]} */
  const requests = [];
  Reflect.set(window, "cameraRequests", requests);
  navigator.mediaDevices.getUserMedia = (wanted) => {
    requests.push(requests.length === 1 ? Promise.reject(new DOMException("", "NotAllowedError")) : ask(wanted));
    return requests[requests.length - 1];
  };
};
visit("the camera is asked for only by its command, feeds the cells, and goes off", { link: emptyLink, before: watchCamera, skip: { webkit: "MiniBrowser makes up no camera" } }, async (user) => {
  const tracks = () =>
    user.evaluate(() => {
      /** @type {Promise<MediaStream>[]} */
      const requests = Reflect.get(window, "cameraRequests");
      return Promise.all(requests.map((request) => request.then((stream) => stream.getTracks().map((track) => track.readyState).join(), () => "refused")));
    });
  await user.started();
  assert.deepEqual(await tracks(), []);

  await user.search("Camera");
  await user.seesTitle("Camera");
  assert.deepEqual(await tracks(), ["live"]);
  // Where frames are drawn in software, the feed gets few turns.
  let saved = facts(await user.save());
  for (let tries = 0; tries < 30 && saved.generation <= 10; tries++) {
    await user.frames(30);
    saved = facts(await user.save());
  }
  const { population, generation } = saved;
  let hasMoved = false;
  for (let tries = 0; tries < 30 && !hasMoved; tries++) hasMoved = await user.seesMotion();
  assert.ok(hasMoved);
  // Left to the rule, a dithered picture would not keep a fifth of its 400 x 300 cells.
  assert.ok(generation > 10 && population > 24_000, `${population} cells at generation ${generation}`);
  await user.pressButton(STOP);
  assert.deepEqual(await tracks(), ["ended"]);

  await user.search("Camera");
  await user.isTold("camera was refused");
  await user.search("Camera");
  await user.sees(STOP);
  await user.frames(30);
  await user.press("n");
  await user.until(() => document.getElementById("stop-camera")?.hidden);
  assert.deepEqual(await tracks(), ["ended", "refused", "ended"]);
});
