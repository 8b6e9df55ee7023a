// The device's camera. It is asked for only by `toggle`, and its frames go nowhere but to the app.

/** The longer side of a frame, in pixels. Each becomes a cell. */
const LONGER_SIDE = 400;
/** A little less than a thirtieth of a second, in milliseconds. */
const FRAME_INTERVAL = 30;
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "the camera was refused; allow it in the browser's settings for this page",
  NotFoundError: "no camera was found",
  NotReadableError: "the camera could not be started; another program may be using it",
};
const stopButton = /** @type {HTMLButtonElement} */ (document.getElementById("stop-camera"));
/** @type {import("./screen.js").App} */
let app;
/** @type {MediaStream | null} */
let stream = null;
let isAsking = false;

/** @param {import("./screen.js").App} loaded @returns {void} */
export function attach(loaded) {
  app = loaded;
  stopButton.addEventListener("click", () => {
    stop();
    document.getElementById("app")?.focus();
  });
}

/** @returns {void} */
export function toggle() {
  // Later, since the app is in the middle of a frame.
  queueMicrotask(() => (stream ? stop() : start()));
}

/** Turns the camera off without telling the app. @returns {void} */
export function release() {
  stream?.getTracks().forEach((track) => track.stop());
  stream = null;
  stopButton.hidden = true;
}

/** @returns {void} */
function stop() {
  release();
  app.camera_stopped();
}

/** @returns {Promise<void>} */
async function start() {
  if (!navigator.mediaDevices?.getUserMedia) return app.report("the browser offers a camera only to pages on https:// or localhost");
  if (isAsking) return;
  isAsking = true;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user" }, audio: false });
    stopButton.hidden = false;
    play(stream);
  } catch (error) {
    fail(/** @type {Error} */ (error));
  } finally {
    isAsking = false;
  }
}

/** @param {Error} error @returns {void} */
function fail(error) {
  stop();
  app.report(REFUSALS[error.name] ?? `the camera has failed: ${error.message}`);
}

/** Sends frames for as long as `source` is the camera that is on. @param {MediaStream} source @returns {void} */
function play(source) {
  const video = Object.assign(document.createElement("video"), { srcObject: source, muted: true, playsInline: true });
  const canvas = document.createElement("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  let isFirst = true;
  let lastTime = -Infinity;
  /** @param {number} time */
  const send = (time) => {
    if (stream !== source) return;
    requestAnimationFrame(send);
    const { videoWidth, videoHeight } = video;
    if (video.readyState < video.HAVE_CURRENT_DATA || videoWidth === 0 || time - lastTime < FRAME_INTERVAL) return;
    lastTime = time;
    if (isFirst) {
      const scale = LONGER_SIDE / Math.max(videoWidth, videoHeight);
      canvas.width = Math.round(videoWidth * scale);
      canvas.height = Math.round(videoHeight * scale);
    }
    // Mirrored, and filling the canvas even after a phone has been turned.
    const { width, height } = canvas;
    const scale = Math.max(width / videoWidth, height / videoHeight);
    context.setTransform(-scale, 0, 0, scale, width / 2, height / 2);
    context.drawImage(video, -videoWidth / 2, -videoHeight / 2);
    app.camera_frame(width, height, new Uint8Array(context.getImageData(0, 0, width, height).data.buffer), isFirst);
    isFirst = false;
  };
  source.getVideoTracks()[0].addEventListener("ended", () => fail(new Error("it was disconnected, or taken away")));
  video.play().catch((error) => stream === source && fail(error));
  requestAnimationFrame(send);
}
