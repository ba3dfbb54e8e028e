// Playwright's side of WebDriver BiDi is ahead of Firefox 153's in two places. Neither has a setting.

const inner = (object) => object._connection.toImpl(object);

/** Playwright sets the colour scheme of every context, by a command that Firefox does not know. */
export function leaveColourScheme(browser) {
  const session = inner(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (method, ...rest) => method === "emulation.setMediaFeaturesOverride" || send(method, ...rest);
}

/** Playwright ignores a download that has no id, and Firefox gives none. */
export function nameDownloads(page) {
  for (const type of ["browsingContext.downloadWillBegin", "browsingContext.downloadEnd"]) {
    inner(page).delegate._session.prependListener(type, (event) => (event.download ??= event.url));
  }
}
