// The one source of a run's state: the routes, asked again for as long as it trains.

const GAP = 250;

/**
 * @template {ListedRun | ListedRun[]} Runs
 * @param {import("./api.js").Api} api
 * @param {() => Promise<Runs>} ask
 * @param {(runs: Runs) => unknown} draw
 */
export async function follow(api, ask, draw, gap = GAP) {
  for (;;) {
    const runs = await ask();
    await draw(runs);
    if (![runs].flat().some(({ state }) => state === "training")) return;
    await api.wait(gap);
  }
}
