// embed.html: one example that fills an iframe, configured by the fragment.

import "./embed.js";

/** Anyone can write the fragment, so it can name no workspace and save nothing. */
const ALLOWED = ["autorun", "setup", "panels", "lang", "theme"];

function show(): void {
  // Unlike a query, a fragment has no `+` for a space, and commands are full of real ones: `+inf`.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const example = document.createElement("glasskey-console");
  for (const [name, value] of given) if (ALLOWED.includes(name)) example.setAttribute(name, value);
  example.setAttribute("height", "100vh");
  example.textContent = given.get("text");
  document.documentElement.lang = given.get("lang") ?? navigator.language;
  document.body.replaceChildren(example);
}

show();
addEventListener("hashchange", show);
