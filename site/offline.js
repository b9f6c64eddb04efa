// The service worker. It keeps one release, so that the page works offline.
//
// Every file of a release lies in a folder that is named after its content, and an index.html names one such folder.
// So whichever index.html a tab got, from the network or from here, it can only ever load that release's files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// The build fills these in.
const RELEASE = "ASSETS";
const SAMPLES = "SAMPLE_FILES".split(" ");

const FIRST = ["index.html", "boot.js", "page.js", "page_bg.wasm", "page.css", "icon.svg", "worker.js", "worker_bg.wasm"];
const REST = ["full.js", "full_bg.wasm", ...SAMPLES];
/** A network that takes longer than this to send a few hundred bytes is as good as none. */
const PATIENCE_MS = 4000;

// All the sites of one GitHub owner share their caches.
const PREFIX = `perfdrop ${worker.registration.scope} `;
const FOLDER = new URL(`${RELEASE}/`, worker.registration.scope).href;
const openCache = () => caches.open(PREFIX + RELEASE);

/** @param {string[]} names */
async function keep(names) {
  const cache = await openCache();
  const kept = (await cache.keys()).map((request) => request.url);
  await cache.addAll(names.map((name) => FOLDER + name).filter((url) => !kept.includes(url)));
}

/** A new release takes over only once no tab has the old one open. */
async function forgetOtherReleases() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== PREFIX + RELEASE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** The network's, so that a new release is seen at once. @param {Request} request */
async function page(request) {
  const kept = await (await openCache()).match(`${FOLDER}index.html`);
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), late]);
  return fresh instanceof Response && fresh.status < 500 ? fresh : kept;
}

/** @param {Request} request */
async function asset(request) {
  return (await (await openCache()).match(request)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keep(FIRST)));
worker.addEventListener("activate", (event) => event.waitUntil(forgetOtherReleases()));
worker.addEventListener("message", (event) => event.waitUntil(keep(REST).catch(() => {})));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0].replace(/index\.html$/, "");
  if (request.mode === "navigate" && address === worker.registration.scope) event.respondWith(page(request));
  else if (address.startsWith(FOLDER)) event.respondWith(asset(request));
});
