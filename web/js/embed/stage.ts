// Brings an example to life. It is fetched, with the whole runtime, when the first example is about to be used.

import { prepareExample } from "../runtime/mount.js";
import { startWorker } from "../runtime/port.js";
import { earlierTexts } from "./earlier.js";
import type { ExampleElement } from "./element.js";
import { diagnosed, warnOfAttributes } from "./faults.js";
import type { Rest } from "./rest.js";
import { revealCommands } from "./reveal.js";
import { Workspace } from "./workspaces.js";

export interface Look {
  language: "en" | "zh";
  theme: "light" | "dark";
}

export interface Live {
  update(look: Look): void;
}

interface Call {
  element: ExampleElement;
  /** All of the page's. */
  examples: Set<ExampleElement>;
  rest: Rest;
  /** Aborts when the example is to end. */
  signal: AbortSignal;
  look(): Look;
  onLive(live: Live): void;
}

/** Those in different shadow trees have no order, and keep the one in which they came. */
function inDocumentOrder(examples: Iterable<ExampleElement>): ExampleElement[] {
  return [...examples]
    .filter((example) => example.isConnected)
    .sort((one, other) => {
      const position = one.source.compareDocumentPosition(other.source);
      if (position & Node.DOCUMENT_POSITION_DISCONNECTED) return 0;
      return position & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
    });
}

/** The examples above this one in its workspace, which must go first. */
function predecessors(element: ExampleElement, all: ExampleElement[]): ExampleElement[] {
  const name = element.getAttribute("workspace");
  return name ? all.slice(0, all.indexOf(element)).filter((other) => other.getAttribute("workspace") === name) : [];
}

const numbers = new WeakMap<ExampleElement, number>();
let count = 0;

function numberOf(element: ExampleElement): number {
  const number = numbers.get(element) ?? ++count;
  numbers.set(element, number);
  return number;
}

/** Makes way for the live example, and gives it what the reader has done so far. */
function leave(rest: Rest, root: ShadowRoot) {
  const { field, button } = rest;
  const active = root.activeElement;
  const input = {
    run: rest.run,
    entered: rest.entered.splice(0),
    draft: field.value,
    /** Selects the live control that stands for the one with the focus. */
    focused: active && (active === field ? "textarea" : active === button ? ".gk-primary" : "[tabindex]"),
  };
  rest.run = false;
  field.value = "";
  rest.state = "live";
  return input;
}

/** Keys pressed during the swap could be lost, so it waits for a pause of this many milliseconds. */
const PAUSE = 150;

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function typingPause(rest: Rest): Promise<void> {
  while (rest.handling || performance.now() - rest.typedAt < PAUSE) await (rest.handling ?? sleep(PAUSE / 3));
}

/** Focuses the match as soon as it is drawn, unless the focus has gone elsewhere by then. */
function focusWhenDrawn(root: ShadowRoot, selector: string, signal: AbortSignal): void {
  const observer = new MutationObserver(() => {
    const control = root.querySelector<HTMLElement>(selector);
    if (!control) return;
    observer.disconnect();
    if (document.activeElement === document.body) control.focus({ preventScroll: true });
  });
  observer.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Resolves once the example has run its set-up and, if it runs at once, its commands; or once it has ended. */
export async function perform({ element, examples, rest, signal, look, onLive }: Call): Promise<void> {
  const root = rest.frame.parentNode as ShadowRoot;
  warnOfAttributes(element);
  // With no engine, the plain block is of more use than a console.
  const [show] = await diagnosed(() => Promise.all([prepareExample(root), startWorker()]));
  // By then it has either come back or been ended.
  if (!element.isConnected) await sleep(0);
  if (signal.aborted) return;
  const all = inDocumentOrder(examples);
  const workspace = Workspace.of(element, all, signal);
  const isUsed = await workspace.isUsed;
  const above = predecessors(element, all);
  for (const earlier of above) await earlier.wake(true);
  await typingPause(rest);
  if (signal.aborted) return;

  const { text, setup, panels, autorun, workspace: name } = element.brief;
  const { focused, ...input } = leave(rest, root);
  await new Promise<unknown>((onSettled) => {
    const live = show({
      ...look(),
      ...input,
      text,
      setup,
      panels,
      autorun: autorun && !isUsed,
      isSetUp: !workspace.claim(setup),
      isUsed,
      earlier: earlierTexts(element, all),
      shared: name !== "",
      company: workspace.number,
      member: numberOf(element),
      above: above.map(numberOf),
      openPort: workspace.open,
      onSettled: () => onSettled(undefined),
    });
    signal.addEventListener("abort", () => onSettled(live.unmount()));
    (root.lastElementChild as HTMLElement).style.setProperty("--rows", rest.frame.style.getPropertyValue("--rows"));
    onLive(live);
    revealCommands(root, signal);
    if (focused) focusWhenDrawn(root, focused, signal);
  });
}
