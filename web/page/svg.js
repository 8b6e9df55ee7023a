// Has the browser draw an SVG, which spares the download a renderer. As an image, it runs no script and fetches nothing.

/** The pixels on the longer side, and the most text, as in the desktop app. */
const SIDE = 2048;
const MAX_TEXT_BYTES = 64 << 20;

/** @param {File} file @returns {boolean} */
export const isSvg = (file) => file.type === "image/svg+xml" || /\.svgz?$/i.test(file.name);

/** The file's text, unpacked if it is gzipped. @param {File} file @returns {Promise<Blob>} */
async function unpack(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const stream = first === 0x1f && second === 0x8b ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  let length = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      length += chunk.length;
      if (length > MAX_TEXT_BYTES) throw new RangeError("too much text");
      output.enqueue(chunk);
    },
  });
  return new Response(stream.pipeThrough(limit), { headers: { "Content-Type": "image/svg+xml" } }).blob();
}

/** From a blob: address, an SVG with a foreignObject could be drawn but not read back.
 * @param {Blob} svg
 * @returns {Promise<string>} */
function toDataUrl(svg) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(svg);
  });
}

/** The SVG's proportions. An image's natural size is rounded, and is made up where the SVG states none.
 * @param {Blob} svg
 * @param {HTMLImageElement} image
 * @returns {Promise<{ width: number, height: number }>} */
async function shapeOf(svg, image) {
  const root = new DOMParser().parseFromString(await svg.text(), "image/svg+xml").documentElement;
  if (root instanceof SVGSVGElement) {
    const [width, height] = [root.width.baseVal, root.height.baseVal];
    const hasSize = [width, height].every((side) => side.unitType !== SVGLength.SVG_LENGTHTYPE_PERCENTAGE);
    if (hasSize && width.unitType === height.unitType) return { width: width.valueInSpecifiedUnits, height: height.valueInSpecifiedUnits };
    if (!hasSize && root.viewBox.baseVal?.width) return root.viewBox.baseVal;
  }
  return { width: image.naturalWidth || SIDE, height: image.naturalHeight || SIDE };
}

/** An SVG or SVGZ as a PNG file. @param {File} file @returns {Promise<ArrayBuffer>} */
export async function drawSvg(file) {
  const svg = await unpack(file);
  const image = new Image();
  image.src = await toDataUrl(svg);
  await image.decode();
  const { width, height } = await shapeOf(svg, image);
  const scale = SIDE / Math.max(width, height);
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale)));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return (await canvas.convertToBlob()).arrayBuffer();
}
