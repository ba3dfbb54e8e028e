// An example's log is short, and shows its end. A reply longer than that is shown from its command instead.

export function revealCommands(root: ShadowRoot, signal: AbortSignal): void {
  const revealed = new WeakSet<Element>();
  const observer = new MutationObserver(() => {
    for (const scroller of root.querySelectorAll(".gk-guest[data-face=log] .gk-scroller")) {
      const entry = scroller.querySelector(".gk-block:last-child > .gk-entry:last-child:has(> .gk-echo)");
      if (!entry || revealed.has(entry)) continue;
      const hidden = scroller.getBoundingClientRect().top - entry.getBoundingClientRect().top;
      if (hidden <= 0) continue;
      scroller.scrollTop -= hidden;
      revealed.add(entry);
    }
  });
  observer.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
