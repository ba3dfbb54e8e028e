// Saves a figure as it stands. It is read into plain marks, which are written as SVG or painted for a PNG: a strict CSP
// would refuse to load the SVG as an image.

/**
 * @typedef {object} Mark
 * @property {string} tag
 * @property {Record<string, string>} attributes Its geometry and its looks, as SVG names them.
 * @property {string} text
 * @property {DOMMatrix} matrix
 */

/** @typedef {{ name: string, width: number, height: number, marks: Mark[] }} Sheet */

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const LEAST_WIDTH = 360;
/** In pixels. On iOS a larger canvas stays empty, without an error. */
const LARGEST_CANVAS = 4096 ** 2;
const GEOMETRY = ["x", "y", "width", "height", "cx", "cy", "r", "d"];
const STROKE = ["stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "stroke-opacity"];
const TYPE = ["font-family", "font-size", "font-style", "font-weight", "text-anchor", "text-decoration", "paint-order"];

/**
 * @param {Element} frame
 * @param {"SVG" | "PNG"} format
 * @param {(file: File) => void} then
 */
export function pictureOf(frame, format, then) {
  const sheet = read(/** @type {Element} */ (frame.firstElementChild));
  const stem = [...sheet.name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 60).join("").replace(/-$/, "");
  const name = `${stem}.${format.toLowerCase()}`;
  if (format === "SVG") then(new File([written(sheet)], name, { type: "image/svg+xml" }));
  else painted(sheet).toBlob((blob) => blob && then(new File([blob], name, { type: blob.type })));
}

/**
 * A computed value that any SVG reader takes: few know `color()`, which is what a mixed colour computes to.
 * @param {CSSStyleDeclaration} style
 * @param {string} property
 */
function plain(style, property) {
  const value = style.getPropertyValue(property === "text-decoration" ? "text-decoration-line" : property);
  const [, mixed, alpha] = value.match(/^color\(srgb ([^/)]+)(?:\/ (.+))?\)$/) ?? [];
  if (!mixed) return value.replace(/(?<=\d)px/g, "");
  const channels = mixed.trim().split(" ");
  const bytes = channels.map((channel) => Math.round(255 * Number(channel))).join(", ");
  return alpha ? `rgba(${bytes}, ${alpha})` : `rgb(${bytes})`;
}

/**
 * The shapes of an `<svg>`, with its corner put at a point.
 * @param {SVGSVGElement} svg
 * @param {number} x
 * @param {number} y
 * @returns {Mark[]}
 */
function marksOf(svg, x, y) {
  const origin = new DOMMatrix().translate(x, y).multiply(svg.getScreenCTM()?.inverse());
  const all = /** @type {NodeListOf<SVGGraphicsElement>} */ (svg.querySelectorAll(":not(g, .gk-ring)"));
  return [...all].flatMap((shape) => {
    const [style, sprite] = [getComputedStyle(shape), getComputedStyle(shape.parentElement ?? svg)];
    const opacity = Number(style.opacity) * Number(sprite.opacity);
    if (opacity === 0 || style.display === "none" || style.visibility === "hidden") return [];
    const looks = ["fill", "fill-opacity", "fill-rule", ...(style.stroke === "none" ? [] : STROKE)];
    looks.push(...({ text: TYPE, rect: ["rx"] }[shape.localName] ?? ["shape-rendering"]));
    const pairs = [
      ...GEOMETRY.map((name) => [name, shape.getAttribute(name)]),
      ...looks.map((name) => [name, plain(style, name)]),
      ["opacity", String(opacity)],
    ];
    const isGiven = (/** @type {unknown[]} */ [name, value]) =>
      value && !/^(auto|normal|nonzero)$/.test(String(value)) && !(value === "1" && /opacity/.test(String(name)));
    const matrix = origin.multiply(shape.getScreenCTM() ?? undefined);
    return [
      { tag: shape.localName, attributes: Object.fromEntries(pairs.filter(isGiven)), text: shape.textContent, matrix },
    ];
  });
}

/** @param {Mark["attributes"]} looks */
const fontOf = (looks) =>
  `${looks["font-style"] ?? ""} ${looks["font-weight"] ?? ""} ${looks["font-size"]}px ${looks["font-family"]}`;

const contextOf = (canvas = document.createElement("canvas")) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Lays out the title, the facts, the picture, the sentence, the legend and the caption, from the top down.
 * @param {Element} figure
 * @returns {Sheet}
 */
function read(figure) {
  for (const motion of figure.getAnimations({ subtree: true })) {
    if (motion.effect?.getComputedTiming().endTime !== Infinity) motion.finish();
  }
  const part = (/** @type {string} */ selector) => /** @type {Element} */ (figure.querySelector(selector));
  const scene = /** @type {SVGSVGElement} */ (part(".gk-stage > svg"));
  const name = figure.getAttribute("aria-label") ?? "";
  const [box, ruler] = [scene.viewBox.baseVal, contextOf()];
  const room = Math.max(box.width, LEAST_WIDTH);
  /** @type {Mark[]} */
  const marks = [];
  let y = MARGIN;

  /** @type {(source: Element, size: number) => Mark["attributes"]} Also sets the ruler to that type. */
  const typeOf = (source, size) => {
    const style = getComputedStyle(source);
    const [family, weight] = [style.fontFamily, style.fontWeight];
    const looks = { fill: plain(style, "color"), "font-family": family, "font-weight": weight, "font-size": `${size}` };
    ruler.font = fontOf(looks);
    return looks;
  };
  /** @type {(text: string, x: number, looks: Mark["attributes"]) => void} */
  const write = (text, x, looks) => {
    marks.push({ tag: "text", attributes: { x: `${x}`, y: `${y + 8}`, ...looks }, text, matrix: new DOMMatrix() });
  };
  /** @type {(source: Element, size: number, text?: string) => void} */
  const paragraph = (source, size, text = source.textContent) => {
    const looks = typeOf(source, size);
    for (const line of wrapped(text, (line) => ruler.measureText(line).width <= room)) {
      write(line, MARGIN, looks);
      y += Math.round(size * 1.45);
    }
    y += 4;
  };

  paragraph(part("h3"), 15, name);
  paragraph(part(".gk-figure-facts"), 11.5);
  y += 4;
  marks.push(...marksOf(scene, MARGIN + Math.floor((room - box.width) / 2), y));
  y += box.height + 12;
  if (figure.querySelector(".gk-telling:not(.gk-idle)")) paragraph(part(".gk-sentence"), 13.5);
  let x = MARGIN;
  for (const entry of figure.querySelectorAll(".gk-legend > li")) {
    const looks = typeOf(entry, 11.5);
    const width = 19 + ruler.measureText(entry.textContent).width;
    if (x > MARGIN && x + width > MARGIN + room) [x, y] = [MARGIN, y + 18];
    marks.push(...marksOf(/** @type {SVGSVGElement} */ (entry.firstElementChild), x, y + 2));
    write(entry.textContent, x + 19, looks);
    x += Math.ceil(width) + 14;
  }
  if (x > MARGIN) y += 24;
  paragraph(part("figcaption"), 11);

  const [width, height] = [room + 2 * MARGIN, y + MARGIN - 4];
  const ground = { width: `${width}`, height: `${height}`, fill: plain(getComputedStyle(figure), "background-color") };
  marks.unshift({ tag: "rect", attributes: ground, text: "", matrix: new DOMMatrix() });
  return { name, width, height, marks };
}

/**
 * Breaks after spaces and between Chinese characters, and inside a word that no line could hold.
 * @param {string} text
 * @param {(line: string) => boolean} fits
 */
function wrapped(text, fits) {
  const words = text.match(/[\p{sc=Han}（“][\p{sc=Han}]?[，。、；：）”！？]*|[^\s\p{sc=Han}（“]+\s*|\s+/gu) ?? [];
  /** @type {string[]} */
  const lines = [];
  for (const word of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
    const last = lines.at(-1);
    if (last !== undefined && fits((last + word).trimEnd())) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}

/** @param {Sheet} sheet */
function written({ name, width, height, marks }) {
  const { documentElement: root } = document.implementation.createDocument(SVG, "svg");
  /** @type {(tag: string, attributes: Record<string, string>, text: string) => void} */
  const add = (tag, attributes, text) => {
    const element = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    // XML has no way to hold most control characters.
    element.textContent = text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, "\uFFFD");
    root.append("\n", element);
  };
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}`, role: "img" })) {
    root.setAttribute(name, String(value));
  }
  add("title", {}, name);
  for (const { tag, attributes, text, matrix: m } of marks) {
    const numbers = [m.a, m.b, m.c, m.d, m.e, m.f].map((number) => Math.round(number * 100) / 100).join(" ");
    const all = { ...attributes };
    if (numbers !== "1 0 0 1 0 0") all.transform = `matrix(${numbers})`;
    if (tag === "text") Object.assign(all, { "dominant-baseline": "central", "xml:space": "preserve" });
    add(tag, all, text);
  }
  return new XMLSerializer().serializeToString(root);
}

/** @param {Sheet} sheet */
function painted({ width, height, marks }) {
  const scale = Math.min(2, Math.sqrt(LARGEST_CANVAS / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: scale * width, height: scale * height });
  const pen = contextOf(canvas);
  for (const { tag, attributes: looks, text, matrix } of marks) {
    const number = (/** @type {string} */ name, otherwise = 0) => Number(looks[name] ?? otherwise);
    const [x, y, path] = [number("x"), number("y"), new Path2D(looks.d)];
    if (tag === "rect") path.roundRect(x, y, number("width"), number("height"), number("rx"));
    if (tag === "circle") path.arc(number("cx"), number("cy"), Math.max(0, number("r")), 0, 2 * Math.PI);
    pen.setTransform(new DOMMatrix().scale(scale).multiply(matrix));
    pen.setLineDash((looks["stroke-dasharray"]?.match(/[\d.]+/g) ?? []).map(Number));
    Object.assign(pen, {
      fillStyle: looks.fill,
      strokeStyle: looks.stroke,
      lineWidth: number("stroke-width", 1),
      lineCap: looks["stroke-linecap"],
      lineJoin: looks["stroke-linejoin"],
    });
    let baseline = y;
    if (tag === "text") {
      const anchor = looks["text-anchor"] ?? "start";
      Object.assign(pen, { font: fontOf(looks), textAlign: anchor === "middle" ? "center" : anchor });
      const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = pen.measureText(text);
      baseline += (above - below) / 2;
    }
    const rule = /** @type {CanvasFillRule} */ (looks["fill-rule"] ?? "nonzero");
    const inks = {
      fill: () => (tag === "text" ? pen.fillText(text, x, baseline) : pen.fill(path, rule)),
      stroke: () => (tag === "text" ? pen.strokeText(text, x, baseline) : pen.stroke(path)),
    };
    const order = Object.entries(inks);
    for (const [ink, apply] of looks["paint-order"]?.startsWith("stroke") ? order.reverse() : order) {
      pen.globalAlpha = number("opacity", 1) * number(`${ink}-opacity`, 1);
      if ((looks[ink] ?? "none") !== "none") apply();
    }
  }
  return canvas;
}
