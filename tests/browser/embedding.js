// Someone else's site, on an origin of its own, that embeds examples from dist/.

import { listen } from "./server.js";

/** `put` adds a page and returns its address. In its HTML, `glasskey/` stands for `site`; `/copy/` is that with no policy. */
export async function serveHost(site) {
  const pages = new Map();
  const { origin, close } = await listen(async (request, response) => {
    if (request.url.startsWith("/copy/")) {
      const file = await fetch(site + request.url.slice("/copy/".length));
      const headers = { "Content-Type": file.headers.get("Content-Type"), "Access-Control-Allow-Origin": "*" };
      return response.writeHead(file.status, headers).end(Buffer.from(await file.arrayBuffer()));
    }
    const { html = "", headers } = pages.get(request.url) ?? {};
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", ...headers }).end(html);
  });
  const put = (body, { head = SCRIPT, headers } = {}) => {
    const path = `/${pages.size}.html`;
    const html = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="/icon">${head}<body><main>${body}</main>`;
    pages.set(path, { html: html.replaceAll('"glasskey/', `"${site}`), headers });
    return origin + path;
  };
  return { put, close };
}

export const script = (attributes = "") => `<script type="module" src="glasskey/embed.js" ${attributes}></script>`;
const SCRIPT = script();

export const example = (attributes, text) => `<glasskey-console ${attributes}>${text}</glasskey-console>`;
