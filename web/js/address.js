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

export function readAddress() {
  const [, view = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, query: new URLSearchParams(query) };
}

/**
 * Makes the address say what is shown, without showing it anew.
 * @param {Parameters<typeof addressOf>} where
 */
export const keepAddress = (...where) => history.replaceState(null, "", addressOf(...where));

/**
 * @param {URLSearchParams} query
 * @returns {Player | undefined}
 */
export function playerIn(query) {
  const [name, run, level] = ["name", "run", "level"].map((key) => query.get(key) ?? undefined);
  if (name || run) return { name, run, level: Number(level) || undefined };
}
