// Says why Glasskey cannot run in a browser. docs/hosting.md has the versions, and what sets them.

/** In English and Chinese, since neither the UI nor its language table may have loaded. */
const REASONS = {
  old: {
    en: "This browser is too old. Glasskey needs Chrome 111, Firefox 126, Safari 16.4 or later.",
    zh: "此浏览器版本过旧。Glasskey 需要 Chrome 111、Firefox 126、Safari 16.4 或更新版本。",
  },
  wasm: {
    en: "Glasskey needs WebAssembly, which is turned off in this browser. Lockdown Mode or a security setting may be the cause.",
    zh: "Glasskey 需要 WebAssembly，但此浏览器已将其关闭，原因可能是“锁定模式”或某项安全设置。",
  },
  simd: {
    en: "Glasskey needs WebAssembly's SIMD instructions, which this browser or its processor lacks.",
    zh: "Glasskey 需要 WebAssembly 的 SIMD 指令，但此浏览器或处理器不支持。",
  },
  policy: {
    en: "This site's Content Security Policy forbids WebAssembly. Glasskey needs 'wasm-unsafe-eval' in script-src.",
    zh: "此网站的内容安全策略禁止了 WebAssembly。Glasskey 需要在 script-src 中加入 'wasm-unsafe-eval'。",
  },
  worker: {
    en: "Glasskey needs a web worker, which this browser or this site's Content Security Policy (worker-src) forbids.",
    zh: "Glasskey 需要 Web Worker，但此浏览器或此网站的内容安全策略（worker-src）禁止了它。",
  },
  types: {
    en: "This site's Content Security Policy requires Trusted Types. Glasskey needs its name, glasskey, in trusted-types.",
    zh: "此网站的内容安全策略要求使用 Trusted Types。需要在 trusted-types 中加入 glasskey。",
  },
};

export class Unsupported extends Error {
  /**
   * @param {keyof typeof REASONS} reason
   * @param {ErrorOptions} [options]
   */
  constructor(reason, options) {
    super(REASONS[reason].en, options);
    /** The message, by language. */
    this.wording = REASONS[reason];
  }
}

/** A module's header, and a section with one type: a function that takes a `v128`. */
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0];

/** Throws unless the engine can run in this browser. */
export function requireEngineSupport() {
  // The newest feature that the engine's scripts use.
  if (!("isWellFormed" in String.prototype)) throw new Unsupported("old");
  if (!("WebAssembly" in globalThis)) throw new Unsupported("wasm");
  if (!WebAssembly.validate(new Uint8Array(SIMD))) throw new Unsupported("simd");
}

/** Throws unless this thread may compile the engine. A worker may have another policy than its page. */
export function requireCompiler() {
  requireEngineSupport();
  try {
    new WebAssembly.Module(new Uint8Array(SIMD));
  } catch (cause) {
    throw new Unsupported("policy", { cause });
  }
}

/** Throws unless the UI can run on this page. */
export function requireUiSupport() {
  // web/site/page.css has the same test, for a browser that cannot even read this file.
  const isStyled = CSS.supports("(color: color-mix(in srgb, red, red)) and (height: 1lh) and selector(:has(*))");
  // With no IndexedDB at all, it runs in memory.
  const cannotList = "IDBFactory" in globalThis && !IDBFactory.prototype.databases;
  if (!isStyled || cannotList) throw new Unsupported("old");
  requireCompiler();
}
