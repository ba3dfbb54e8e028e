// The one script that a site includes. All that it imports is bundled into it, and counts toward its 5 kB.

import { ExampleElement, TAG } from "./element.js";
import { upgrade } from "./upgrade.js";

if (!customElements.get(TAG)) customElements.define(TAG, ExampleElement);

for (const { src, dataset } of document.querySelectorAll<HTMLScriptElement>("script[data-selector]")) {
  // A redirect, as from a CDN's version range, leaves only the file's name the same.
  if (dataset.selector && (src === import.meta.url || /\/embed\.js([?#]|$)/.test(src))) {
    upgrade(dataset.selector, dataset);
  }
}
