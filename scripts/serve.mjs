// node serve.mjs FOLDER PORT: a static server on loopback.
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves a folder under a path, on the port or else on any free one.
 * @param {string} folder
 * @param {{port?: number, base?: string, headers?: Record<string, string>}} options
 * @returns {Promise<{url: string, served: Set<string>, close: () => void}>}
 */
export async function serve(folder, { port = 0, base = "/", headers = {} } = {}) {
  /** @type {Set<string>} */
  const served = new Set();
  const server = createServer((request, response) => {
    const path = posix.normalize((request.url ?? "/").split("?")[0]).replace(/\/$/, "/index.html");
    const file = join(folder, path.slice(base.length));
    if (!path.startsWith(base) || path.includes("\\") || !existsSync(file) || !statSync(file).isFile()) {
      response.writeHead(404, headers).end();
      return;
    }
    served.add(file);
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream", ...headers });
    createReadStream(file).pipe(response);
  });
  await new Promise((listening) => {
    server.once("listening", listening).once("error", () => server.listen(0, "127.0.0.1"));
    server.listen(port, "127.0.0.1");
  });
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}${base}`, served, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { url } = await serve(process.argv[2], { port: Number(process.argv[3]) });
  console.log(`perfdrop is at ${url}`);
}
