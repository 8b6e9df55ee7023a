// Keeps one release, so that the page opens without a connection.
//
// Each release has a folder of its own, so what is kept never goes stale. Only the page itself is asked for anew
// each time: it names the release.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other copies of the page may live on the same host. */
const FAMILY = `vivarium ${worker.registration.scope} `;
const CACHE = `${FAMILY}RELEASE`;
const FILES = "RELEASE_FILES".split(" ");
/** On a connection that hangs, the page that is kept is shown after so long. */
const PATIENCE_MS = 3000;

/** @returns {Promise<void>} */
async function keep() {
  const cache = await caches.open(CACHE);
  await cache.addAll([new Request("index.html", { cache: "no-cache" }), ...FILES]);
  await worker.skipWaiting();
}

/** @returns {Promise<void>} */
async function dropOthers() {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request @returns {Promise<Response>} */
async function answer(request) {
  const isPage = ["./", "index.html"].some((name) => new URL(name, location.href).pathname === new URL(request.url).pathname);
  const kept = await caches.match(isPage ? "index.html" : request, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  if (!isPage) return kept;
  // A host may have redirected the request for it, and a response that says so is refused for a page.
  const page = new Response(kept.body, kept);
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) });
  return fresh.then((response) => (response.status >= 500 ? page : response), () => page);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(answer(event.request)));
