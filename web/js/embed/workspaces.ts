// The workspace of an example, or of all the examples on a page that name the same one.

import { EXAMPLES, inTime, stored } from "../runtime/idb.js";
import { type Link, openPort } from "../runtime/link.js";
import { DISK, PageDisk } from "../runtime/page-disk.js";
import { type Dial, openLine } from "../runtime/port.js";
import type { ExampleElement } from "./element.js";

type Opener = (options: { seed?: number }) => Link;

/** Those that are shared, by the name that their examples give. */
const shared = new Map<string, Workspace>();

/** FNV-1a, to name a text briefly. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

let count = 0;

export class Workspace {
  /** Tells it from the page's others. */
  readonly number = ++count;
  readonly #members = new Set<ExampleElement>();
  readonly #setups = new Set<string>();
  readonly open: Opener;
  /** Whether an earlier visit has left data in it. */
  readonly isUsed: Promise<boolean>;

  constructor(saved: string | undefined, isShared: boolean) {
    const name = saved && EXAMPLES + saved;
    this.open = isShared && !name ? sharedMemory() : ({ seed }) => openPort({ name, seed });
    // Where storage is denied, the example runs in memory and says so.
    this.isUsed = name
      ? inTime(stored(), [name]).then(
          (names) => names.includes(name),
          () => false,
        )
      : Promise.resolve(false);
  }

  /** The workspace of `element`, which stays open at least until `signal` aborts. `all` is in document order. */
  static of(element: ExampleElement, all: ExampleElement[], signal: AbortSignal): Workspace {
    const { workspace: name, save, text, setup } = element.brief;
    if (!name) {
      const twins = save ? all.filter(({ brief }) => brief.save && brief.text === text && brief.setup === setup) : [];
      const path = location.pathname.replace(/index\.html$/, "");
      const own = element.id || `${digest(`${setup}\n${text}`)}-${twins.indexOf(element)}`;
      return new Workspace(save ? `${path}#${own}` : undefined, false);
    }
    let workspace = shared.get(name);
    // The examples of a page that has just been swapped out have not been stopped yet.
    if (!workspace || ![...workspace.#members].some((member) => member.isConnected)) {
      const isSaved = all.some(({ brief }) => brief.workspace === name && brief.save);
      workspace = new Workspace(isSaved ? name : undefined, true);
      shared.set(name, workspace);
    }
    workspace.#members.add(element);
    signal.addEventListener("abort", () => {
      workspace.#members.delete(element);
      if (workspace.#members.size === 0 && shared.get(name) === workspace) shared.delete(name);
    });
    return workspace;
  }

  /** Whether these set-up commands are yet to run here. From now on they are not. */
  claim(setup: string): boolean {
    return this.#setups.size < this.#setups.add(setup).size;
  }
}

/**
 * Opens links to one instance that is not saved. They meet as the tabs of a saved workspace do, under a name that
 * nothing else knows, and whichever of them starts the engine gives it the same disk in place of that name.
 */
function sharedMemory(): Opener {
  const name = EXAMPLES + crypto.getRandomValues(new Uint32Array(4)).join("-");
  const disk = new PageDisk();
  const dial: Dial = ({ seed }, onEvent) => openLine({ seed, [DISK]: disk }, onEvent);
  return ({ seed }) => openPort({ name, seed }, dial);
}
