// Puts examples in the place of a site's own code blocks.
//
// A framework that owns the blocks must find its DOM as it left it, when it hydrates and when it swaps pages. So the
// examples go in a shadow root on the blocks' parent, between slots that show the parent's other children.

import { ATTRIBUTES, type ExampleElement, TAG } from "./element.js";
import { sheetsOf } from "./sheets.js";

/** A block has this as long as an example stands for it. Every copy of the script knows the symbol. */
const EXAMPLE: unique symbol = Symbol.for(TAG) as never;
type Block = HTMLElement & { [EXAMPLE]?: ExampleElement };

const roots = new WeakMap<Element, ShadowRoot>();

/** None where a shadow root is not allowed, or is somebody else's. Scripts expect the body's to show at once. */
function rootOf(parent: Element): ShadowRoot | undefined {
  if (!parent.shadowRoot && parent.matches("div,article,section,main,aside,blockquote")) {
    const root = parent.attachShadow({ mode: "open", slotAssignment: "manual" });
    roots.set(parent, root);
    new MutationObserver(() => arrange(root)).observe(parent, { childList: true });
  }
  return roots.get(parent);
}

const bare = sheetsOf(":host{all:unset!important;display:block!important}");

/** Where the parent can have no shadow root, as in a list, a wrapper has one and shows only the example. */
function cover(block: Block, example?: Element): void {
  const root = block.shadowRoot ?? block.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = example ? bare : [];
  root.replaceChildren(example ?? document.createElement("slot"));
}

/** Moves no example that is already in its place, which would cost it the focus. */
function arrange(root: ShadowRoot): void {
  const runs: (Element | Text)[][] = [[]];
  const examples: Element[] = [];
  for (const child of root.host.childNodes) {
    const example = (child as Block)[EXAMPLE];
    if (example) {
      examples.push(example);
      runs.push([]);
    } else if (child instanceof Element || child instanceof Text) runs[examples.length].push(child);
  }
  for (const old of root.querySelectorAll(TAG)) if (!examples.includes(old)) old.remove();
  let next = root.firstChild;
  runs.forEach((run, index) => {
    const slot = next instanceof HTMLSlotElement ? next : root.insertBefore(document.createElement("slot"), next);
    slot.assign(...run);
    for (next = slot.nextSibling; next instanceof HTMLSlotElement; next = slot.nextSibling) next.remove();
    const example = examples[index];
    if (example === next) next = next.nextSibling;
    else if (example) root.insertBefore(example, next);
  });
}

/** Upgrades the blocks that match, now and later. `defaults` become the examples' attributes. */
export function upgrade(selector: string, defaults: DOMStringMap): void {
  const blocks = new Set<Block>();
  const scan = () => {
    const found = new Set<Block>();
    let last: Block | undefined;
    for (const match of document.querySelectorAll<HTMLElement>(selector)) {
      const block = match.closest("pre") ?? match;
      if (last?.contains(block) || block.closest(TAG)) continue;
      last = block;
      found.add(block);
    }
    const changed = new Set<ShadowRoot>();
    for (const block of new Set([...blocks, ...found])) {
      let example = block[EXAMPLE];
      if (example && !blocks.has(block)) continue;
      const isFound = found.has(block);
      const root = block.parentElement && (isFound ? rootOf(block.parentElement) : roots.get(block.parentElement));
      if (root && !(isFound && example?.parentNode === root)) changed.add(root);
      if (!isFound) {
        if (example?.hides) block.style.display = "";
        if (example && block.shadowRoot?.contains(example)) cover(block);
        example?.remove();
        block[EXAMPLE] = undefined;
        blocks.delete(block);
        continue;
      }
      if (!example) {
        example = block[EXAMPLE] = document.createElement(TAG) as ExampleElement;
        example.source = block;
        for (const name of ATTRIBUTES) if (name in defaults) example.setAttribute(name, defaults[name] ?? "");
        blocks.add(block);
      }
      if (!root && block.matches("div")) {
        if (!example.parentNode) cover(block, example);
      } else if (!root && block.nextSibling !== example) {
        example.hides = true;
        block.style.display = "none";
        block.after(example);
      }
    }
    changed.forEach(arrange);
  };
  scan();
  new MutationObserver(scan).observe(document, { childList: true, attributeFilter: ["class"], subtree: true });
}
