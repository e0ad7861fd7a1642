// What the tests run, and a static host that does nothing but hand out files.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

export const BINARY =
  process.env.AFTERSTATE ?? join(import.meta.dirname, "../../target/debug/afterstate");
// In full, since npm takes a path such as out/file for a repository.
export const BUILD = process.env.AFTERSTATE_BUILD && resolve(process.env.AFTERSTATE_BUILD);

const PREFIX = "/a/class/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves a folder under a sub-path. `served` gathers the files that were asked for. */
export async function host(folder) {
  const served = new Set();
  const server = createServer(async ({ url }, response) => {
    const path = new URL(url, "http://localhost").pathname;
    const file = join(folder, path.slice(PREFIX.length) || "index.html");
    const bytes = path.startsWith(PREFIX) && (await readFile(file).catch(() => null));
    if (!bytes) return response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
    served.add(file);
    response
      .writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}${PREFIX}`;
  return { address, served, close: () => server.close().closeAllConnections() };
}
