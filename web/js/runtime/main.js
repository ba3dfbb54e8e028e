// The site's entry. The page's own prompt takes keys until the UI is ready, then hands them over.

import { catalog } from "./catalog.js";
import { acceptInvitation } from "./invitation.js";
import { Labs } from "./labs.js";
import { openPort } from "./link.js";
import { prepare } from "./mount.js";
import { keepOffline } from "./offline.js";

const boot = /** @type {HTMLElement} */ (document.getElementById("boot"));
const field = /** @type {HTMLTextAreaElement} */ (boot.querySelector("textarea"));
if (/^zh\b/i.test(navigator.language)) document.documentElement.lang = "zh-Hans";
// A link's workspace opens after the visitor's own, which would get whatever was typed for it.
if (/^#(link=|lesson=|lab=|labs$)/.test(location.hash))
  for (const part of boot.querySelectorAll(".ahead")) part.remove();

/** @type {string[]} */
const run = [];
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  run.push(field.value);
  const echo = document.createElement("p");
  echo.textContent = `redis> ${field.value}`;
  field.parentElement?.before(echo);
  field.value = "";
});

try {
  const [show, workspace, bridged] = await Promise.all([
    prepare(document.body),
    catalog.starting(),
    acceptInvitation(openPort),
  ]);
  catalog.remember(workspace);
  boot.remove();
  show({ workspace, catalog, labs: (hear) => new Labs(hear), focus: true, run, draft: field.value, openPort: bridged });
  keepOffline().catch((error) => console.warn("Glasskey will not work offline.", error));
} catch (error) {
  document.getElementById("loading")?.remove();
  document.getElementById("failed")?.removeAttribute("hidden");
  console.error(error);
}
