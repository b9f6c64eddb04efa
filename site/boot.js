// Starts the page, or says why it cannot. Then it has the site kept for use offline.

/** The reader of zips and databases is as large as all the rest, so it waits until that has had the line to itself. */
const REST_AFTER_MS = 5000;

async function start() {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has no WebAssembly, or has it turned off");
  if (location.protocol === "file:") throw new Error("browsers run it only from a server, and not from a file");
  const page = await import(new URL("page.js", import.meta.url).href);
  await page.default();
}

/** Private windows and plain HTTP have no service workers. The page then works online only. */
async function keepOffline() {
  const registration = await navigator.serviceWorker.register("offline.js");
  await navigator.serviceWorker.ready;
  // After a release, the worker that belongs to this page still waits behind the old one.
  const newest = () => registration.installing ?? registration.waiting ?? registration.active;
  setTimeout(() => newest()?.postMessage("keep the rest"), REST_AFTER_MS);
}

const notice = /** @type {HTMLElement} */ (document.getElementById("starting"));
try {
  await start();
  notice.remove();
  keepOffline().catch(() => {});
} catch (error) {
  const why = error instanceof Error ? error.message : String(error);
  notice.setAttribute("role", "alert");
  notice.textContent = `perfdrop could not load (${why}). Reload the page. It needs a current browser, with WebAssembly and SIMD.`;
}

export {};
