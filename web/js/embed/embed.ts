// The one script that a site includes. All that it imports is bundled into it, and counts toward its 5 kB.

import { ExampleElement, TAG } from "./element.js";
import { upgrade } from "./upgrade.js";

if (!customElements.get(TAG)) customElements.define(TAG, ExampleElement);

for (const { src, dataset } of document.querySelectorAll<HTMLScriptElement>("script[data-selector]")) {
  // A redirect, as from a CDN's version range, leaves only the file's name the same.
  const isOurs = src === import.meta.url || /\/embed\.js([?#]|$)/.test(src);
  // Safari before 16.4 cannot fill a slot by hand either, and keeps the site's own blocks.
  if (dataset.selector && isOurs && document.adoptedStyleSheets) upgrade(dataset.selector, dataset);
}
