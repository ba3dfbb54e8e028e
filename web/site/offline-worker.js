// The playground's service worker. It keeps the page, and the folder of assets that the page names, for use offline.
//
// This file is the same for every version, so an update does not wait on the browser's lifecycle of workers. A version
// is a folder named after its contents, and the saved page is replaced only once all of its folder is saved.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const CACHE = `glasskey:${HOME}`;
/** How many milliseconds a visit waits for the host's page, then for a new version, before it takes the saved one. */
const PAGE_WAIT = 2000;
const UPDATE_WAIT = 6000;

/** @type {Map<string, Promise<void>>} By folder. */
const downloads = new Map();

/** @param {string} url */
const isPage = (url) => [HOME, `${HOME}index.html`].includes(url.replace(/[?#].*/s, ""));

/** @param {string} url */
function folderOf(url) {
  const name = url.startsWith(HOME) && /^assets-\d+\//.exec(url.slice(HOME.length))?.[0];
  return name ? HOME + name : undefined;
}

/**
 * A page asks to be kept by linking the app's manifest.
 * @param {string} html
 */
function folderNamedBy(html) {
  const name = /assets-\d+\/(?=manifest\.json)/.exec(html)?.[0];
  return name && HOME + name;
}

/** @param {string} url */
const saved = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);

const savedFolder = async () => folderNamedBy((await (await saved(HOME))?.text()) ?? "");

/**
 * Gives undefined if the work fails or is late.
 * @template T
 * @param {number} milliseconds
 * @param {Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
const within = (milliseconds, work) =>
  Promise.race([work.catch(() => undefined), new Promise((resolve) => setTimeout(resolve, milliseconds))]);

/**
 * What the page has just loaded comes from the HTTP cache. That may also hold a bad answer from half a deployment.
 * @param {string} url
 * @param {(body: Blob) => boolean | Promise<boolean>} isWhole
 */
async function download(url, isWhole) {
  for (const cache of /** @type {const} */ (["force-cache", "reload"])) {
    const response = await fetch(url, { cache });
    if (response.ok && (await isWhole(await response.clone().blob()))) return response;
  }
  throw new Error(`${url} is missing or incomplete`);
}

/** @param {string} folder */
async function downloadFolder(folder) {
  const cache = await caches.open(CACHE);
  const index = `${folder}files.json`;
  // It is saved last, and so marks a whole folder.
  if (await saved(index)) return;
  const list = await download(index, async (body) => /^\{.*\}\s*$/s.test(await body.text()));
  /** @type {Record<string, number>} */
  const sizes = await list.clone().json();
  const files = Object.entries(sizes).map(async ([name, size]) => {
    const url = folder + name;
    if (!(await saved(url))) await cache.put(url, await download(url, (body) => body.size === size));
  });
  // Nothing may be left running after a failure, or it would be saved after the tidying.
  await Promise.allSettled(files);
  await Promise.all(files);
  await cache.put(index, list);
}

/** @param {string} folder */
function saveFolder(folder) {
  const running = downloads.get(folder) ?? downloadFolder(folder).finally(() => downloads.delete(folder));
  downloads.set(folder, running);
  return running;
}

/**
 * Fetches a file that is not saved. One that its folder leaves until it is first wanted is saved now.
 * @param {Request} request
 */
async function fetchLate(request) {
  const [url, folder] = [request.url, folderOf(request.url) ?? ""];
  const size = (await (await saved(`${folder}later.json`))?.json())?.[url.slice(folder.length)];
  const file = size && (await download(url, (body) => body.size === size).catch(() => undefined));
  if (!file) return fetch(request);
  await (await caches.open(CACHE)).put(url, file.clone()).catch(() => {});
  return file;
}

/**
 * Acts on the host's answer for the page, and says whether it is fit to show in place of the saved one.
 * @param {Response} page
 */
async function adopt(page) {
  if (page.type === "opaqueredirect" || page.status === 401) return true;
  const html = page.ok ? await page.clone().text() : "";
  if (html === "") return false;
  const folder = folderNamedBy(html);
  if (folder) {
    if (!html.includes("</html>")) return false;
    await saveFolder(folder);
    await (await caches.open(CACHE)).put(HOME, page.clone());
  } else {
    // The address now belongs to something else.
    await Promise.all([worker.registration.unregister(), caches.delete(CACHE)]);
  }
  return true;
}

/** @param {FetchEvent} event */
async function visit(event) {
  const asked = fetch(event.request, { cache: "no-cache" });
  const adopted = asked.then(adopt).catch(() => false);
  event.waitUntil(adopted);
  const isFit = (await within(PAGE_WAIT, asked)) && (await within(UPDATE_WAIT, adopted));
  if (isFit) return asked;
  // `adopt` may not have made its copy yet.
  return (await saved(HOME)) ?? (await asked).clone();
}

/** Drops every version but the saved page's and those of open pages, each of which holds a lock named after its own. */
async function tidy() {
  const current = await savedFolder();
  const pages = (await worker.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => isPage(url));
  const { held = [] } = await navigator.locks.query();
  const open = held.flatMap(({ name = "" }) => folderOf(name) ?? []);
  // A page that is still loading has not said which version it is.
  if (open.length < pages.length) return;
  const wanted = new Set([current, ...open, ...downloads.keys()]);
  const cache = await caches.open(CACHE);
  const unwanted = (await cache.keys()).filter(({ url }) => url !== HOME && !wanted.has(folderOf(url)));
  // The mark of a whole folder goes first, in case this is cut short.
  for (const { url } of unwanted) if (url.endsWith("/files.json")) await cache.delete(url, { ignoreVary: true });
  await Promise.all(unwanted.map((request) => cache.delete(request, { ignoreVary: true })));
}

/**
 * Serves a page that has finished loading, perhaps without this worker, from now on.
 * @param {string} folder
 */
async function keep(folder) {
  await worker.clients.claim();
  await saveFolder(folder);
  if ((await savedFolder()) !== folder) await adopt(await fetch(HOME, { cache: "no-cache", redirect: "manual" }));
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("message", (event) => {
  const folder = folderOf(String(event.data));
  // After a failure, the next visit tries again.
  if (folder) event.waitUntil(Promise.allSettled([keep(folder)]).then(tidy));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && isPage(request.url)) event.respondWith(visit(event));
  else if (folderOf(request.url)) event.respondWith(saved(request.url).then((file) => file ?? fetchLate(request)));
});
