// `<glasskey-console>`: rests as a code block, and fetches the stage only when it is about to be used.

import type { Unsupported } from "../runtime/support.js";
import { isOnDark, lineage } from "./look.js";
import { Rest } from "./rest.js";
import type { Live, Look } from "./stage.js";
import { textOf } from "./text.js";

/** The stage's path from this script, which the build fills in. */
declare const STAGE: string;

export const TAG = "glasskey-console";
export const ATTRIBUTES = ["autorun", "setup", "panels", "workspace", "save", "lang", "theme", "height"];

/** Those in the document. */
const examples = new Set<ExampleElement>();

let stage: Promise<typeof import("./stage.js")> | undefined;
let failures = 0;

function loadStage() {
  // A browser remembers that an import failed, but only under the same URL.
  stage ??= import(new URL(STAGE + (failures ? `?${failures}` : ""), import.meta.url).href).catch((error) => {
    stage = undefined;
    failures++;
    throw error;
  });
  return stage;
}

const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) (target as ExampleElement).wake();
  },
  { rootMargin: "200px" },
);

const refreshAll = () => {
  for (const example of examples) example.refresh();
};
matchMedia("(prefers-color-scheme:dark)").addEventListener("change", refreshAll);
addEventListener("transitionend", ({ propertyName }) => propertyName.endsWith("color") && refreshAll(), true);
document.addEventListener("load", ({ target }) => target instanceof HTMLLinkElement && refreshAll(), true);

export class ExampleElement extends HTMLElement {
  /** Where its text is: in itself, or in the block that it stands for. */
  source: Element = this;
  /** Whether that block had to be hidden by a style. */
  hides = false;
  #rest = new Rest(this.attachShadow({ mode: "open" }), () => this.wake(true));
  #observer = new MutationObserver(() => this.refresh());
  /** What it was started with. When that changes it starts again. */
  #recipe = "";
  #look: Look = { language: "en", theme: "light" };
  #live: Live | undefined;
  #waking: Promise<void> | undefined;
  #stopping = new AbortController();

  constructor() {
    super();
    for (const type of ["pointerenter", "focusin"]) this.addEventListener(type, () => this.wake());
  }

  connectedCallback() {
    examples.add(this);
    this.#observer.disconnect();
    for (const ancestor of lineage(this)) this.#observer.observe(ancestor, { attributes: true });
    this.#observer.observe(this.source, { attributes: true, childList: true, characterData: true, subtree: true });
    // A framework may give it its children next.
    queueMicrotask(() => this.refresh());
  }

  disconnectedCallback() {
    // It may only be on its way to another place.
    setTimeout(() => {
      if (this.isConnected) return;
      examples.delete(this);
      this.#observer.disconnect();
      this.#recipe = "";
      this.#stop();
    });
  }

  /** Templates write a flag that is off as `"false"`. */
  #flag(name: string) {
    return (this.getAttribute(name) ?? "false") !== "false";
  }

  /** What the author has asked for. */
  get brief() {
    const value = (name: string) => this.getAttribute(name) ?? "";
    return {
      text: textOf(this.source),
      setup: value("setup"),
      panels: value("panels").match(/[^\s,]+/g) ?? [],
      workspace: value("workspace"),
      autorun: this.#flag("autorun"),
      save: this.#flag("save"),
    };
  }

  /** Takes in whatever has changed in its text, its attributes or the page's look. */
  refresh() {
    if (!this.isConnected) return;
    const [brief, theme] = [this.brief, this.getAttribute("theme")];
    const recipe = JSON.stringify(brief);
    if (recipe !== this.#recipe) {
      this.#recipe = recipe;
      this.#stop();
      if (brief.autorun) nearing.observe(this);
    }
    const isDark = theme === "dark" || (theme !== "light" && isOnDark(this, this.#rest.frame));
    const look: Look = { language: this.matches(":lang(zh)") ? "zh" : "en", theme: isDark ? "dark" : "light" };
    if (look.language !== this.#look.language || look.theme !== this.#look.theme) this.#live?.update(look);
    this.#look = look;
    this.#rest.show(brief, look, this.getAttribute("height"));
  }

  #stop() {
    nearing.unobserve(this);
    this.#stopping.abort();
    this.#stopping = new AbortController();
    this.#live = this.#waking = undefined;
    this.#rest.state = "resting";
  }

  /** Resolves once it is live and has run what it runs unasked. After a failure it tries again only if `asked`. */
  wake(asked = false): Promise<void> | undefined {
    const { state } = this.#rest;
    if (state === "resting" || (asked && state === "failed")) this.#waking = this.#start();
    return this.#waking;
  }

  async #start() {
    const { signal } = this.#stopping;
    this.#rest.state = "loading";
    try {
      const { perform } = await loadStage();
      await perform({
        element: this,
        examples,
        rest: this.#rest,
        signal,
        look: () => this.#look,
        onLive: (live) => {
          this.#live = live;
        },
      });
    } catch (error) {
      if (signal.aborted) return;
      this.#rest.wording = (error as Partial<Unsupported>).wording;
      this.#rest.state = "failed";
      console.error("Glasskey could not start an example:", error);
    }
  }
}
