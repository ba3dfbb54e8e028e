// Static files over HTTP. They are all read at the start, so a request never names a path on disk, and a rebuild
// meanwhile cannot mix two versions.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/** The better first. Brotli's default quality would keep the first visitor waiting for seconds. */
const PACKERS = {
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes),
};
type Encoding = keyof typeof PACKERS;

type File = { bytes: Buffer; type: string; tag: string; packed: Partial<Record<Encoding, Promise<Buffer>>> };

/** By the path of their address. */
export type Files = Map<string, File>;

/** Such a page registers no service worker, which would go on answering for this port after the command has ended. */
const withoutManifest = (page: Buffer) => Buffer.from(String(page).replace(/<link rel="manifest"[^>]*>/, ""));

/** The files under `folder`, served from `base`. Links are not followed. */
export function readFiles(folder: URL | string, base: string, files: Files = new Map()): Files {
  const root = folder instanceof URL ? fileURLToPath(folder) : folder;
  for (const entry of readdirSync(root, { withFileTypes: true })) {
    const path = join(root, entry.name);
    if (entry.isDirectory()) readFiles(path, `${base}${entry.name}/`, files);
    if (!entry.isFile()) continue;
    const bytes = entry.name === "index.html" ? withoutManifest(readFileSync(path)) : readFileSync(path);
    const tag = `W/"${createHash("sha256").update(bytes).digest("base64url")}"`;
    const file = { bytes, type: TYPES[extname(path)] ?? "application/octet-stream", tag, packed: {} };
    files.set(base + entry.name, file);
    if (entry.name === "index.html") files.set(base, file);
  }
  return files;
}

export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "Content-Type": TYPES[".txt"] }).end(`${reason}\n`);
}

function chooseEncoding(accepted = ""): Encoding | undefined {
  const names = accepted
    .split(",")
    .flatMap((item) => (/;\s*q=0(\.0*)?\s*$/.test(item) ? [] : item.split(";")[0].trim()));
  return (Object.keys(PACKERS) as Encoding[]).find((name) => names.includes(name));
}

export async function sendFile(files: Files, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [path] = (request.url ?? "").split("?");
  const file = files.get(path);
  if (request.method !== "GET" && request.method !== "HEAD") {
    return refuse(response.setHeader("Allow", "GET, HEAD"), 405, "Only GET and HEAD are answered.");
  }
  if (!file) return refuse(response, 404, "There is no such file.");
  const headers = {
    // The assets' directory is named after its contents.
    "Cache-Control": path.startsWith("/assets-") ? "public, max-age=31536000, immutable" : "no-cache",
    ETag: file.tag,
    Vary: "Accept-Encoding",
    // So that a docs site in development can take embed.js from here. The files are the same for everyone.
    "Access-Control-Allow-Origin": "*",
    "X-Content-Type-Options": "nosniff",
  };
  if (request.headers["if-none-match"]?.includes(file.tag)) return void response.writeHead(304, headers).end();
  const encoding = file.type === "image/png" ? undefined : chooseEncoding(request.headers["accept-encoding"]);
  if (encoding) {
    file.packed[encoding] ??= PACKERS[encoding](file.bytes);
    response.setHeader("Content-Encoding", encoding);
  }
  const body = (encoding && (await file.packed[encoding])) ?? file.bytes;
  response.writeHead(200, { ...headers, "Content-Type": file.type, "Content-Length": body.length }).end(body);
}
