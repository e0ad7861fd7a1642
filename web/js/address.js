// The page's address: `#/view?key=value`.

/**
 * @param {string} view
 * @param {Record<string, string | number | undefined>} query
 */
export function addressOf(view, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return given.length ? `#/${view}?${text}` : `#/${view}`;
}

/** A query is an order, such as to begin a game. It is given once, and not again on a reload or Back. */
export function readAddress() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, query: new URLSearchParams(history.state ? "" : query) };
}

/**
 * Makes the address say what is shown, without showing it anew.
 * @param {Parameters<typeof addressOf>} where
 */
export const keepAddress = (...where) => history.replaceState({}, "", addressOf(...where));
