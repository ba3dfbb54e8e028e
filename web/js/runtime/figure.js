// What a figure needs of the browser: the whole screen, and a pinch.

/**
 * Raises a figure's frame over the page, and then to the whole screen where the browser allows that.
 * @param {HTMLElement} frame
 * @param {() => void} left Called if the browser ends it.
 * @returns {() => void} Ends it, and gives the focus back.
 */
export function fillScreen(frame, left) {
  const root = /** @type {Document | ShadowRoot} */ (frame.getRootNode());
  const opener = /** @type {HTMLElement | null} */ (root.activeElement);
  const stage = /** @type {HTMLElement} */ (frame.querySelector(".gk-stage"));
  const figure = /** @type {HTMLElement} */ (frame.firstElementChild);
  const ended = new AbortController();
  const { signal } = ended;
  frame.popover = "manual";
  frame.showPopover?.();
  // An iPhone has no such method and a frame may be refused. The window is filled already.
  figure.requestFullscreen?.().then(
    () => void (signal.aborted && leaveScreen()),
    () => {},
  );
  const leaveScreen = () => root.fullscreenElement === figure && document.exitFullscreen().catch(() => {});
  figure.addEventListener("fullscreenchange", () => root.fullscreenElement === figure || left(), { signal });
  frame.addEventListener("keydown", (event) => keepFocus(frame, event), { signal });
  stage.focus();
  return async () => {
    ended.abort();
    frame.popover = null;
    await leaveScreen();
    (frame.contains(opener) ? opener : stage)?.focus();
  };
}

/**
 * Tab goes round the figure, since the rest of the page is behind it.
 * @param {HTMLElement} frame
 * @param {KeyboardEvent} event
 */
function keepFocus(frame, event) {
  if (event.key !== "Tab") return;
  const all = /** @type {NodeListOf<HTMLElement>} */ (frame.querySelectorAll("button, input, select, [tabindex='0']"));
  const stops = [...all].filter((stop) => stop.offsetParent);
  if (event.shiftKey) stops.reverse();
  if (event.target !== stops.at(-1)) return;
  event.preventDefault();
  stops[0]?.focus();
}

/**
 * The point between two fingers and the distance between them; nothing for fewer.
 * @param {TouchEvent} event
 */
export function pinch({ touches }) {
  const [one, other] = [touches[0], touches[1]];
  if (!one || !other) return [];
  const [across, down] = [one.clientX - other.clientX, one.clientY - other.clientY];
  return [one.clientX - across / 2, one.clientY - down / 2, Math.hypot(across, down) || 1];
}
