// Tells an author what is wrong with the page: attributes that do nothing, and why the download failed.

import { Unsupported } from "../runtime/support.js";
import type { ExampleElement } from "./element.js";

const OWN = ["autorun", "setup", "panels", "workspace", "save", "lang", "theme", "height"];
const GENERAL = /^(data-|aria-|on|_)|^(id|class|style|title|hidden|dir|slot|role|tabindex|translate|markdown)$/;
/** Beside this script. */
const NEEDED = ["worker.js", "engine.wasm", "engine-rest.wasm", "ui.wasm", "ui-rest.wasm", "glasskey.css"];

const CAUSES = {
  connect: {
    en: "This site's Content Security Policy (connect-src) forbids downloading Glasskey's files.",
    zh: "此网站的内容安全策略（connect-src）禁止下载 Glasskey 的文件。",
  },
  missing: {
    en: "Some of Glasskey's files are missing from this site. It needs all of dist/.",
    zh: "此网站缺少 Glasskey 的部分文件，需要完整的 dist/ 目录。",
  },
};

const blame = (wording: Unsupported["wording"], cause: unknown) =>
  Object.assign(new Error(wording.en, { cause }), { wording });

const said = new Set<string>();

export function warnOfAttributes(element: ExampleElement): void {
  const [theme, height] = [element.getAttribute("theme"), element.getAttribute("height")];
  const scripts = element.source === element ? [] : [...document.querySelectorAll("script[data-selector]")];
  const unknown = [
    ...element.getAttributeNames().filter((name) => !OWN.includes(name) && !GENERAL.test(name)),
    ...scripts
      .flatMap((script) => script.getAttributeNames())
      .filter((name) => name.startsWith("data-") && ![...OWN, "selector"].includes(name.slice("data-".length))),
  ];
  const faults = unknown.map((name) => `${name} is not an attribute. They are: ${OWN.join(", ")}`);
  if (theme && theme !== "light" && theme !== "dark") faults.push(`theme="${theme}" is ignored: it is light or dark`);
  if (height && !Number(height) && !CSS.supports("height", height)) {
    faults.push(`height="${height}" is ignored: it is pixels or a CSS length`);
  }
  for (const fault of faults) if (said.size < said.add(fault).size) console.warn(`Glasskey: ${fault}`);
}

/** Rejects as `load` does, but names the cause if the site is to blame: to a script, all failed downloads look alike. */
export async function diagnosed<T>(load: () => Promise<T>): Promise<T> {
  let isForbidden = false;
  const ended = new AbortController();
  const onViolation = ({ effectiveDirective, disposition, blockedURI }: SecurityPolicyViolationEvent) => {
    const isOurs = blockedURI.startsWith(new URL(import.meta.url).origin);
    isForbidden ||= isOurs && effectiveDirective === "connect-src" && disposition === "enforce";
  };
  addEventListener("securitypolicyviolation", onViolation, { signal: ended.signal });
  try {
    return await load();
  } catch (cause) {
    if (cause instanceof Unsupported) throw cause;
    const asked = NEEDED.map((name) => fetch(new URL(name, import.meta.url), { method: "HEAD" }).catch(() => {}));
    // The event comes a moment after the refusal.
    const answers = await Promise.all([...asked, new Promise<void>((resolve) => setTimeout(resolve, 50))]);
    if (isForbidden) throw blame(CAUSES.connect, cause);
    throw answers.some((answer) => answer?.status === 404) ? blame(CAUSES.missing, cause) : cause;
  } finally {
    ended.abort();
  }
}
