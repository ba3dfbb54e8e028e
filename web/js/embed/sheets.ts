// Styles for a shadow root that a page's policy cannot refuse.

/** Safari before 16.4 has no such sheets. There an example is bare, and can still say that the browser is too old. */
export function sheetsOf(css: string): CSSStyleSheet[] {
  if (!document.adoptedStyleSheets) return [];
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [sheet];
}
