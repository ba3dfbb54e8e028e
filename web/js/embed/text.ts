// Reads an example's text out of markup, as authors and highlighters write it.

/** Copy buttons, and the line numbers of Pygments, Rouge, Chroma, Prism, Shiki and highlight.js. */
const FURNITURE =
  "button,script,style,[aria-hidden=true],.gutter,.rouge-gutter,.linenos,.lineno,.ln,.lnt,.line-number,.linenumber,.line-numbers-rows,.hljs-ln-numbers";

function collect(parent: Node, wanted: boolean): string {
  let text = "";
  for (const node of parent.childNodes) {
    if (node instanceof Text && wanted) text += node.data;
    if (!(node instanceof Element) || node.matches(FURNITURE)) continue;
    const inner = collect(node, wanted || node.matches("pre"));
    text += inner;
    if (node.matches("br") ? wanted : inner && !inner.endsWith("\n") && node.matches("div,p,tr")) text += "\n";
  }
  return text;
}

/** The text of the `<pre>` in `source`, or else all of it, less the indentation that its lines share. */
export function textOf(source: Element): string {
  const isBare = !source.querySelector("pre");
  const lines = collect(source, isBare).trimEnd().split(/\r?\n/);
  let indent = Infinity;
  lines.forEach((line, index) => {
    // A line that begins straight after the opening tag has lost its indentation.
    const counts = index > 0 || !isBare || source.matches("pre");
    if (counts && line.trim()) indent = Math.min(indent, line.search(/\S/));
  });
  const dedented = lines.map((line) => line.slice(Math.min(indent, line.search(/\S|$/))));
  return dedented.join("\n").replace(/^\s*\n/, "");
}
