// The page's own prompt, which takes keys until the UI is ready. It imports nothing, so that it comes first.

export const boot = /** @type {HTMLElement} */ (document.getElementById("boot"));
export const field = /** @type {HTMLTextAreaElement} */ (boot.querySelector("textarea"));
/** @type {string[]} What has been entered. */
export const run = [];
export const isLink = /^#(link=|lesson=|lab=|labs$)/.test(location.hash);

if (/^zh\b/i.test(navigator.language)) document.documentElement.lang = "zh-Hans";
// A link's workspace opens after the visitor's own, which would get whatever was typed for it.
if (isLink) for (const part of boot.querySelectorAll(".ahead")) part.remove();

field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  run.push(field.value);
  const echo = document.createElement("p");
  echo.textContent = `redis> ${field.value}`;
  field.parentElement?.before(echo);
  field.value = "";
});
