// How requests reach the routes. In the static site, `engine/transport.js` takes this file's place.

import { Refusal } from "./refusal.js";

/** @type {Send} */
export async function send(method, path, body, signal) {
  try {
    return await fetch(`api/v1/${path.map(encodeURIComponent).join("/")}`, {
      method,
      body,
      signal,
    });
  } catch (error) {
    throw error instanceof TypeError ? new Refusal("offline") : error;
  }
}

/**
 * Deletes a run. A server has no password, so it deletes nothing.
 * @type {((run: string) => Promise<void>) | undefined}
 */
export const erase = undefined;
