// A plain file host on localhost, which also collects what goes wrong in the pages that it serves.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";

/** No type for `.wasm`, as on many hosts. @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };
const SUB_PATH = "/some/where/";
/** A request to any other host is stopped, and the probe reports it. */
const POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'";
/** A page of the same origin without the app, from which its storage can be prepared and looked at. */
export const BLANK = "blank.html";

/**
 * @typedef {object} Host
 * @property {string} url
 * @property {string} folder What is served. It may be changed.
 * @property {string} script Runs in each page before the page's own scripts. It may be changed.
 * @property {boolean} isUp False cuts the connection.
 * @property {string[]} faults Errors in the pages, and requests for what is not there.
 * @property {() => void} close
 */

/** Serves a folder under a sub-path. @param {string} folder @param {string} script @returns {Promise<Host>} */
export async function serve(folder, script) {
  /** @param {string} name @returns {Promise<Buffer | string>} */
  async function content(name) {
    if (name === BLANK) return '<!doctype html><link rel="icon" href="data:,"><title>Blank</title>';
    const bytes = await readFile(join(host.folder, name));
    return name === "index.html" ? `${bytes}`.replace("<title>", () => `<script>${host.script}</script><title>`) : bytes;
  }

  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", host.url).pathname;
    if (path === "/fault") {
      host.faults.push(await text(request));
      return void response.end();
    }
    if (!host.isUp) return void request.destroy();
    const name = path.slice(SUB_PATH.length) || "index.html";
    const bytes = path.startsWith(SUB_PATH) && (await content(name).catch(() => false));
    // A browser asks for this one by itself.
    if (!bytes && path !== "/favicon.ico") host.faults.push(`${path} was asked for`);
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(bytes ? 200 : 404, { "Content-Type": type, "Content-Security-Policy": POLICY });
    response.end(bytes || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  /** @type {Host} */
  const host = { url: `http://127.0.0.1:${port}${SUB_PATH}`, folder, script, isUp: true, faults: [], close };
  return host;
}
