// The one way in which the page remembers: across views, reloads and visits, and for Back.

const VERSION = 1;
/** Sites on one host share its storage. */
const PREFIX = `afterstate ${location.pathname.replace(/[^/]*$/, "")} `;

/**
 * A browser may refuse storage, or have no room. Then a thing lasts until the page is reloaded.
 * @template T
 * @param {() => T} work
 */
function ifAllowed(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @param {string} key the theme or the language */
export const recall = (key) => ifAllowed(() => localStorage.getItem(key)) ?? "";

/** @type {(key: string, value: string) => void} */
export const remember = (key, value) => ifAllowed(() => localStorage.setItem(key, value));

/**
 * Some plain data. Each tab has its own, and a new tab begins with the latest of any.
 * @template {object} T
 */
export class Memory {
  #key;
  /** @type {("sessionStorage" | "localStorage")[]} */
  #stores;

  /**
   * @param {string} name
   * @param {T} usual
   * @param {"tab" | "browser"} lasts
   */
  constructor(name, usual, lasts = "browser") {
    this.#key = PREFIX + name;
    this.#stores = lasts === "tab" ? ["sessionStorage"] : ["sessionStorage", "localStorage"];
    const saved = this.#stores
      .map((store) => ifAllowed(() => JSON.parse(window[store].getItem(this.#key) ?? "")))
      .find((found) => found?.version === VERSION);
    /** @type {T} */
    this.value = { ...usual, ...saved?.value };
  }

  /** @param {Partial<T>} changes */
  save(changes = {}) {
    const json = JSON.stringify({ version: VERSION, value: Object.assign(this.value, changes) });
    for (const store of this.#stores) {
      // If there is no room, what was there must not come back in its place.
      ifAllowed(() => window[store].removeItem(this.#key));
      ifAllowed(() => window[store].setItem(this.#key, json));
    }
  }

  /**
   * Ties the data to an address, so that Back and Forward bring both again.
   * @param {string} address
   * @param {boolean} isStep whether Back should lead to what was there before
   */
  mark(address, isStep) {
    this.save();
    history[isStep ? "pushState" : "replaceState"]({ [this.#key]: this.value }, "", address);
  }

  /** Takes up the data that was marked for this entry of the browser's history, if any was. */
  revisit() {
    Object.assign(this.value, history.state?.[this.#key]);
  }
}
