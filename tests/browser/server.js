import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const BASE = "/some/sub-path/";
export const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
  ".xml": "application/xml",
};
// Every test runs under this policy, so an inline style or a third-party request fails it.
export const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'";

/** Answers on a free loopback port, which makes a new origin. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/**
 * Serves a folder from a sub-path, as a plain static host would, and `blank.html`, an empty page with no policy.
 * `alter` may change a file's body, or withhold it.
 */
export async function serveSite(folder = DIST, policy = POLICY, alter = (_file, body) => body) {
  const { origin, close } = await listen(async (request, response) => {
    const { pathname } = new URL(request.url, origin);
    if (pathname === `${BASE}blank.html`) {
      return response.writeHead(200, { "Content-Type": "text/html" }).end('<link rel="icon" href="data:,">');
    }
    const file = join(folder, pathname.slice(BASE.length), pathname.endsWith("/") ? "index.html" : "");
    const body = pathname.startsWith(BASE) && alter(file, await readFile(file).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response.writeHead(200, {
      "Content-Type": type,
      "Content-Security-Policy": policy,
      "Access-Control-Allow-Origin": "*",
    });
    response.end(body);
  });
  return { url: origin + BASE, close };
}
