// What a page has run before an example, as `glasskey check` reads it: the code blocks above, and the marks in comments.

import type { ExampleElement } from "./element.js";

interface Marks {
  isFresh: boolean;
  skips: boolean;
  /** Set-up commands and waits. */
  texts: string[];
}

const noMarks = (): Marks => ({ isFresh: false, skips: false, texts: [] });

/** check/src/marks.rs reads them all; these are the ones that change the data. */
function readComment(comment: string, marks: Marks): void {
  const [, words = "", setup] = /^\s*glasskey:(.*?)(?:(?<=[:;\n]\s*)setup(.*))?$/s.exec(comment) ?? [];
  if (setup) marks.texts.push(setup);
  for (const mark of words.split(/[;\n]/).map((mark) => mark.trim())) {
    marks.isFresh ||= mark === "fresh";
    marks.skips ||= mark === "skip";
    if (/^wait \d+$/.test(mark)) marks.texts.push(`@${mark}`);
  }
}

/** The texts that bring an empty server to where `element` begins. Only upgraded blocks build on one another. */
export function earlierTexts(element: ExampleElement, all: ExampleElement[]): string[] {
  const bySource = new Map<Node, ExampleElement>(all.map((example) => [example.source, example]));
  const buildsOn = element.source !== element && !element.brief.workspace;
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_COMMENT);
  let [texts, marks] = [[] as string[], noMarks()];
  let block: Node | undefined;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Comment) readComment(node.data, marks);
    const example = bySource.get(node);
    if (!(example || node.nodeName === "PRE") || block?.contains(node)) continue;
    block = node;
    if (example === element && !buildsOn) return element.brief.workspace ? [] : marks.texts;
    if (example !== node) {
      if (marks.isFresh) texts = [];
      if (!marks.skips) texts.push(...marks.texts);
      if (example === element) return texts;
      if (example && !marks.skips && !example.brief.workspace) texts.push(example.brief.text);
    }
    marks = noMarks();
  }
  return [];
}
