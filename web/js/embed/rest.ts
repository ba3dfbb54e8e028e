// An example until it is live: its text as a code block, with a prompt and a Run button that already take input.

import css from "./rest.css";
import { sheetsOf } from "./sheets.js";
import type { Look } from "./stage.js";

export type State = "resting" | "loading" | "failed" | "live";

const STRINGS = {
  en: [
    "Command",
    "Run",
    "Retry",
    "Starting Redis…",
    "Run it to see the data here.",
    "Redis could not be loaded: the connection failed, or this site lacks its files.",
  ],
  zh: ["命令", "运行", "重试", "正在启动 Redis…", "运行后在此查看数据。", "无法加载 Redis：网络不通，或网站缺少文件。"],
};

const sheets = sheetsOf(css);

function add<Tag extends keyof HTMLElementTagNameMap>(parent: Node, tag: Tag, attributes: Record<string, string> = {}) {
  const element = parent.appendChild(document.createElement(tag));
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

const keep = (event: KeyboardEvent) => event.ctrlKey || event.metaKey || event.stopPropagation();

/** The lines of text that it needs room for: a command without a reply gets one, and the reader two. */
function rowsFor(text: string): number {
  const lines = text.split("\n").length;
  return Math.min((/^\S*(> |>$)|^redis \S+> /m.test(text) ? lines : 2 * lines) + 2, 20);
}

export class Rest {
  /** Gives the example its size, live or not. */
  readonly frame;
  /** Pending while the reader is pressing something or composing text, which a swap would cut short. */
  handling: Promise<void> | undefined;
  /** When the prompt last had the focus given to it, or a key. */
  typedAt = -Infinity;
  /** Why it failed, if the browser or the page's policy is to blame. */
  wording: Record<Look["language"], string> | undefined;
  /** Whether the reader has pressed Run, and what they have entered. */
  run = false;
  readonly entered: string[] = [];
  readonly field;
  readonly button;
  #face;
  #listing;
  #hint;
  #news;
  #state: State = "resting";
  #text = "";
  #language: Look["language"] = "en";

  constructor(root: ShadowRoot, onAsk: () => void) {
    root.adoptedStyleSheets = sheets;
    this.frame = add(root, "div", { id: "frame" });
    this.#face = add(this.frame, "div");
    this.#listing = add(add(this.#face, "pre", { tabindex: "0" }), "code");
    this.#hint = add(this.#face, "div");
    const prompt = add(this.#face, "label");
    add(prompt, "span").append("redis>");
    const field = add(prompt, "textarea", {
      rows: "1",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
    });
    this.field = field;
    const bar = add(this.#face, "p");
    this.button = add(bar, "button");
    this.#news = add(bar, "span", { role: "status" });

    this.button.onclick = () => {
      this.run ||= this.#state !== "failed";
      onAsk();
      this.#draw();
    };
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.entered.push(field.value);
      field.value = "";
      onAsk();
      this.#draw();
    };
    field.onfocus = field.oninput = () => {
      this.typedAt = performance.now();
    };
    // From outside, the field does not look like one, and the page would take typing for its shortcuts.
    field.onkeypress = field.onkeyup = keep;
    field.addEventListener("keydown", keep);
    this.#holdDuring("pointerdown", "pointerup", "pointercancel", "contextmenu", "blur");
    this.#holdDuring("compositionstart", "compositionend");
  }

  #holdDuring(start: string, ...ends: string[]) {
    this.#face.addEventListener(start, () => {
      const ended = new AbortController();
      const handling = new Promise<void>((resolve) => {
        // A click, or the composed text, comes just after.
        const end = () =>
          setTimeout(() => {
            ended.abort();
            if (this.handling === handling) this.handling = undefined;
            resolve();
          }, 50);
        for (const type of ends) addEventListener(type, end, { signal: ended.signal, capture: type !== "blur" });
      });
      this.handling = handling;
    });
  }

  get state() {
    return this.#state;
  }

  set state(state) {
    this.#state = state;
    if (state === "live") this.#face.remove();
    else if (!this.#face.parentNode) this.frame.append(this.#face);
    this.#draw();
  }

  show({ text, panels }: { text: string; panels: string[] }, { language, theme }: Look, height: string | null) {
    const { frame } = this;
    this.#text = text;
    this.#language = language;
    frame.classList.toggle("dark", theme === "dark");
    this.#hint.hidden = panels.every((name) => name === "console");
    frame.style.setProperty("--rows", `${rowsFor(text)}`);
    frame.style.setProperty("--panels", `${panels.length}`);
    frame.style.setProperty("--drawn", panels.some((name) => name !== "keys" && name !== "console") ? "1" : "0");
    const length = Number(height) ? `${height}px` : `${height}`;
    frame.style.height = CSS.supports("height", length) ? length : "";
    this.#draw();
  }

  #draw() {
    const [command, run, retry, loading, hint, failed] = STRINGS[this.#language];
    const hasFailed = this.#state === "failed";
    const isAwaited = this.#state === "loading" && (this.run || this.entered.length > 0);
    const texts: [Element, string][] = [
      [this.#listing, [this.#text, ...this.entered.map((line) => `redis> ${line}`)].join("\n")],
      [this.#hint, hint],
      [this.button, hasFailed ? retry : run],
      [this.#news, hasFailed ? (this.wording?.[this.#language] ?? failed) : isAwaited ? loading : ""],
    ];
    // Writing the same text again would lose a selection.
    for (const [element, text] of texts) if (element.textContent !== text) element.textContent = text;
    this.field.setAttribute("aria-label", command);
  }
}
