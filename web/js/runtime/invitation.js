// Notices the link that the `glasskey` command prints, and fetches the code that attaches to it. That code is not part
// of the site: only the command serves it (web/js/cli/tab/).

const PREFIX = "#attach=";
const KEPT = "glasskey.attach";
const BRIDGE = "/bridge/bridge.js";

/** @param {(storage: Storage) => string | null | void} use */
function inSession(use) {
  try {
    return use(sessionStorage);
  } catch {
    // Without storage, attaching works until the page is reloaded.
    return null;
  }
}

/** @param {string} [secret] */
const keep = (secret) => inSession((storage) => (secret ? storage.setItem(KEPT, secret) : storage.removeItem(KEPT)));

/**
 * What the tab kept is offered beside a link's token, so that opening a used link again does not detach it.
 * @param {string} [token]
 */
const withKept = (token) => [token, inSession((storage) => storage.getItem(KEPT))].filter(Boolean).join(".");

/** Takes the token out of the address, and so out of the tab's history. */
function takeToken() {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const token = location.hash.slice(PREFIX.length);
  history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/**
 * @param {typeof import("./link.js").openPort} openPort
 * @returns {Promise<typeof openPort | undefined>} What to open workspaces with instead, if the tab is to be attached.
 */
export async function acceptInvitation(openPort) {
  const secret = withKept(takeToken());
  // A link pasted into an open playground changes only the fragment.
  addEventListener("hashchange", () => {
    const token = takeToken();
    if (!token) return;
    addEventListener("pagehide", () => keep(withKept(token)));
    location.reload();
  });
  if (!secret) return undefined;
  keep(secret);
  const bridge = await import(BRIDGE).catch(() => void keep());
  return bridge?.attach(secret, keep, openPort);
}
