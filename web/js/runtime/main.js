// The site's entry. It starts the UI, and hands it what was typed meanwhile.

import { boot, fail, field, isLink, run } from "./boot.js";
import { catalog } from "./catalog.js";
import { acceptInvitation } from "./invitation.js";
import { Labs } from "./labs.js";
import { openPort } from "./link.js";
import { prepare } from "./mount.js";
import { isKeptOffline, keepOffline } from "./offline.js";
import { beginPrefetch } from "./prefetch.js";
import { Unsupported } from "./support.js";

if (isLink || isKeptOffline()) beginPrefetch();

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
  fail(error instanceof Unsupported ? error.wording : undefined);
  console.error(error);
}
