// The bulk text that the UI fetches only when it needs it.

/** @type {Map<string, Promise<string>>} A page's examples all want the same files. */
const texts = new Map();

/** @param {string} name A file beside this one. */
export function fetchText(name) {
  let text = texts.get(name);
  if (!text) {
    text = download(name);
    texts.set(name, text);
    text.catch(() => texts.delete(name));
  }
  return text;
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  // Some hosts answer any unknown path with their front page.
  if (!response.ok || response.headers.get("content-type")?.includes("html")) throw new Error(`Could not load ${name}`);
  return response.text();
}
