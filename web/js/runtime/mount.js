// Puts the UI on a page: the site's, or anyone's.

import { once } from "./compile.js";
import { openPort } from "./link.js";
import { startWorker } from "./port.js";
import { requireUiSupport } from "./support.js";
import { fetchText } from "./texts.js";
import instantiate, { mountExample, mount as mountUi } from "./ui.js";
import { loadParts } from "./ui-rest.js";

/**
 * @typedef {object} MountOptions
 * @property {string} [workspace] The name to save under. Without one, data is kept in memory only.
 * @property {"all" | "console"} [panels] What to show; everything by default.
 * @property {string} [language] A language tag; by default the visitor's last choice, or the browser's.
 * @property {"light" | "dark"} [theme] By default the visitor's last choice, or the system's.
 * @property {boolean} [focus] Whether the prompt takes the focus; it does not by default.
 * @property {string[]} [run] Commands to run at once, as if typed.
 * @property {string} [draft] Text to leave at the prompt.
 * @property {typeof import("./catalog.js").catalog} [catalog] Lets the visitor manage all of the origin's workspaces.
 * @property {(hear: import("./labs.js").Hear) => import("./labs.js").Labs} [labs] Starts the labs, on the site.
 * @property {typeof openPort} [openPort] Connects to a workspace; by default, one in the page's shared worker.
 */

/** @typedef {{ unmount(): void }} Mounted */

const loadUi = once(() => loadParts(instantiate({ module_or_path: new URL("ui.wasm", import.meta.url) })));
/** @type {CSSStyleSheet | undefined} One for all of a page's examples. */
let sheet;

function load() {
  requireUiSupport();
  // A failure is reported on the port, where the UI can show it.
  startWorker(true).catch(() => {});
  return loadUi();
}

/** @param {object} options */
const given = (options) => Object.fromEntries(Object.entries(options).filter(([, value]) => value != null));

/**
 * Loads the UI and its styles. The function returned shows it, with no further wait.
 * @param {Element | ShadowRoot} target
 * @returns {Promise<(options?: MountOptions) => Mounted>}
 */
export async function prepare(target) {
  const loaded = load();
  const styles = document.createElement("link");
  styles.rel = "stylesheet";
  styles.href = new URL("glasskey.css", import.meta.url).href;
  const styled = new Promise((resolve, reject) => {
    styles.onload = resolve;
    styles.onerror = () => reject(new Error(`Could not load ${styles.href}`));
  });
  target.append(styles);
  await Promise.all([loaded, styled]);
  return (options = {}) => {
    const mounted = mountUi(target, { openPort, ...given(options) });
    return {
      unmount() {
        if (styles.parentNode) mounted.unmount();
        styles.remove();
      },
    };
  };
}

/**
 * Appends a playground to `target`, which must be in the document. It fills the target's height.
 * @param {Element | ShadowRoot} target
 * @param {MountOptions} [options]
 * @returns {Promise<Mounted>}
 */
export async function mount(target, options) {
  return (await prepare(target))(options);
}

/**
 * @typedef {object} Look
 * @property {string} [language] A language tag; by default the browser's.
 * @property {"light" | "dark"} [theme] By default the system's.
 */

/**
 * @typedef {object} ExampleOptions
 * @property {string} [text] Commands, or a transcript.
 * @property {string} [setup] Commands that run first, unseen.
 * @property {boolean} [autorun] Whether it runs as soon as it is shown.
 * @property {boolean} [run] The same, because the reader has asked.
 * @property {boolean} [isSetUp] Whether another example has run the same set-up in its workspace.
 * @property {string[]} [entered] What the reader entered while it was loading.
 * @property {string} [draft] Text to leave at the prompt.
 * @property {() => void} [onSettled] Called once the set-up, and any run that follows it at once, has ended.
 * @property {string[]} [panels] `keys`, `console`, `drawing`, or a drawing's name.
 * @property {number | string} [height] In pixels, or a CSS length. By default it fills its parent.
 * @property {boolean} [focus] Whether the prompt takes the focus.
 * @property {boolean} [isUsed] Whether an earlier visit has left data in its workspace.
 * @property {string[]} [earlier] Texts that it builds on, which run unseen after the set-up.
 * @property {boolean} [shared] Whether other examples use its workspace.
 * @property {number} [company] The same for all of those.
 * @property {number} [member] Tells it from them.
 * @property {number[]} [above] The members that must have run before it does.
 * @property {(options: { seed?: number }) => unknown} [openPort] Gives a port to its workspace, and another on each Reset.
 */

/**
 * Loads what a runnable example needs. The function returned shows one, with no further wait.
 * @param {ShadowRoot} root
 * @returns {Promise<(options?: ExampleOptions & Look) => Mounted & { update(look: Look): void }>}
 */
export async function prepareExample(root) {
  const [, css] = await Promise.all([load(), fetchText("glasskey.css")]);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
  }
  const styles = sheet;
  return ({ height, language, theme, ...options } = {}) => {
    const host = document.createElement("div");
    host.className = "gk-guest-host";
    if (height) host.style.height = Number(height) ? `${height}px` : `${height}`;
    for (const type of /** @type {const} */ (["keydown", "keypress", "keyup"])) host.addEventListener(type, keepKey);
    const playground = new URL("../index.html", import.meta.url).href;
    let look = given({ language, theme });
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
    root.append(host);
    /** @type {ReturnType<typeof mountExample> | undefined} */
    let mounted = mountExample(host, { openPort, onSettled() {}, playground, ...given(options) }, look);
    return {
      update(changes) {
        look = given({ ...look, ...changes });
        mounted?.update(look);
      },
      unmount() {
        if (!mounted) return;
        mounted.unmount();
        mounted = undefined;
        host.remove();
        root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== styles);
      },
    };
  };
}

/**
 * From outside a shadow root a field does not look like one, so a site would take typing for its shortcuts.
 * @param {KeyboardEvent} event
 */
function keepKey(event) {
  if (event.defaultPrevented || !(event.ctrlKey || event.metaKey)) event.stopPropagation();
}
