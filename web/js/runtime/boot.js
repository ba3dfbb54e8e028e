// The page's own prompt, which takes keys until the UI is ready. It imports nothing, so that it comes first.

export const boot = /** @type {HTMLElement} */ (document.getElementById("boot"));
export const field = /** @type {HTMLTextAreaElement} */ (boot.querySelector("textarea"));
/** @type {string[]} What has been entered. */
export const run = [];
export const isLink = /^#(link=|lesson=|lab=|labs$)/.test(location.hash);

if (/^zh\b/i.test(navigator.language)) document.documentElement.lang = "zh-Hans";
// A link's workspace opens after the visitor's own, which would get whatever was typed for it.
if (isLink) for (const part of boot.querySelectorAll(".ahead")) part.remove();

/**
 * Takes the prompt away, and says why Glasskey did not start.
 * @param {{ en: string, zh: string }} [wording] By default, that it could not be downloaded.
 */
export function fail(wording) {
  const notice = /** @type {HTMLElement} */ (boot.querySelector("#failed"));
  if (wording) notice.textContent = document.documentElement.lang === "en" ? wording.en : wording.zh;
  notice.hidden = false;
}

// A module that is missing, or cut short, keeps all of main.js from running.
addEventListener("error", ({ target }) => target instanceof HTMLScriptElement && fail(), true);
addEventListener("error", ({ error }) => error instanceof SyntaxError && fail());

field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  run.push(field.value);
  const echo = document.createElement("p");
  echo.textContent = `redis> ${field.value}`;
  field.parentElement?.before(echo);
  field.value = "";
});
