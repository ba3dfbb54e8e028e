// Finds out how the host page looks. Sites switch themes in many ways, so only the resulting colours are trusted.

/** The element and its ancestors, through shadow roots. */
export function lineage(element: Element): Element[] {
  const parent = element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return [element, ...(parent instanceof Element ? lineage(parent) : [])];
}

/** Whether `element` lies on something dark. `probe` is any rendered element whose outline is not in use. */
export function isOnDark(element: Element, probe: HTMLElement): boolean {
  // Mixing makes the browser convert a colour of any notation.
  const measure = (colour: string) => {
    probe.style.outlineColor = `color-mix(in oklab,${colour},${colour})`;
    return (
      getComputedStyle(probe)
        .outlineColor.match(/-?[\d.]+(e-\d+)?/g)
        ?.map(Number) ?? []
    );
  };
  for (const ancestor of lineage(element).slice(1)) {
    const { backgroundColor } = getComputedStyle(ancestor);
    if (backgroundColor === "rgba(0, 0, 0, 0)") continue;
    const [lightness = 1, , , alpha = 1] = measure(backgroundColor);
    if (alpha > 0.5) return lightness < 0.6;
  }
  // The background is the canvas or a picture, and the text stands out from it.
  return measure(getComputedStyle(element).color)[0] > 0.6;
}
