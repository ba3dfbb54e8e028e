// A static host whose files a test can replace, and releases of dist/ to put on it.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { DIST, listen, POLICY, TYPES } from "./server.js";

const built = readdirSync(DIST, { recursive: true }).filter((name) => statSync(join(DIST, name)).isFile());
const [ASSETS] = /assets-\d+/.exec(built.join());

/** dist/ as it would be built `number` seconds later: its files by name, in a folder `assets-<number>`. */
export function release(number) {
  const rename = (text) => text.replaceAll(ASSETS, `assets-${number}`);
  const files = built.map((name) => {
    const bytes = readFileSync(join(DIST, name));
    if (name === `${ASSETS}/version.js`) return [name, String(bytes).replace(/\d+/, (time) => Number(time) + number)];
    return [name, name.startsWith(ASSETS) ? bytes : rename(String(bytes))];
  });
  return new Map(files.map(([name, body]) => [rename(name), body]));
}

export async function startHost() {
  const folders = new Map();
  const host = {
    /** The paths asked for so far. */
    requests: [],
    headers: { "Content-Security-Policy": POLICY, "Cache-Control": "no-cache" },
    types: { ...TYPES },
    /** May answer a request itself, by returning true. */
    intercept: (_path, _response) => false,
    /** Replaces all that is under `folder`, and returns its address. */
    deploy(folder, files) {
      folders.set(folder, files);
      return host.origin + folder;
    },
    /** Drops every connection, as a lost network would. */
    unplug() {
      host.intercept = (_, response) => response.destroy();
    },
    plugIn() {
      host.intercept = () => false;
    },
  };
  const find = (path) =>
    [...folders].map(([folder, files]) => path.startsWith(folder) && files.get(path.slice(folder.length)));
  const server = await listen((request, response) => {
    const { pathname } = new URL(request.url, host.origin);
    host.requests.push(pathname);
    if (host.intercept(pathname, response)) return;
    const path = extname(pathname) ? pathname : pathname.replace(/\/?$/, "/index.html");
    const body = find(path).find((body) => body !== undefined && body !== false);
    if (body === undefined) return response.writeHead(404).end();
    response.writeHead(200, { ...host.headers, "Content-Type": host.types[extname(path)] }).end(body);
  });
  return Object.assign(host, server);
}
