"""Measures evaluations and self-play games a second, and what a second core gains.

The gain is in wall time, so it needs two idle cores. It checks that both give the same results.
The gains of more cores are a prediction, from the time that each task takes on one.

    python benchmarks/scaling.py
"""

import heapq
import tempfile
from pathlib import Path

from harness import heading, row, run

EVALUATIONS = 5_000_000
GAMES = {"connect4": 60_000, "checkers": 25_000}
MORE_CORES = (8, 16)


def span(tasks: list[float], cores: int) -> float:
    """How long some tasks take, if each goes to the core that is free first."""
    busy = [0.0] * cores
    for seconds in tasks:
        heapq.heapreplace(busy, busy[0] + seconds)
    return max(busy)


def predict() -> None:
    """Each group of tasks is taken to wait for the one before, though games and learning overlap.

    It leaves out what waking a thread costs, and any shortage of cache or memory bandwidth.
    """
    heading("game", "not split", *(f"predicted gain on {cores} cores" for cores in MORE_CORES))
    for game, games in GAMES.items():
        timed = run("workload", "training", games, "--game", game).lines[0]
        whole, groups = timed["seconds"], timed["tasks"]
        serial = whole - sum(map(sum, groups))
        times = (serial + sum(span(tasks, cores) for tasks in groups) for cores in MORE_CORES)
        row(game, f"{serial / whole:.1%}", *(f"{whole / seconds:.1f}" for seconds in times))


def main(folder: Path) -> None:
    heading(
        "game", "evaluations a CPU second", "games/s, 1 thread", "2 threads", "gain", "same model"
    )
    for game, games in GAMES.items():
        evaluations = (
            EVALUATIONS / run("workload", "evaluations", EVALUATIONS, "--game", game).cpu_seconds
        )
        rates, models = [], set()
        for threads in (1, 2):
            out = folder / f"{game}-{threads}"
            # A long run's yardstick takes about this share of its time.
            options = ("--games", games, "--set", f"interval={games}", "--threads", threads)
            rates.append(
                games / run("train", "--game", game, *options, "--out", out).lines[0]["seconds"]
            )
            models.add((out / "model.safetensors").read_bytes())
        figures = (f"{rate:,.0f}" for rate in (evaluations, *rates))
        row(game, *figures, f"{rates[1] / rates[0]:.2f}", len(models) == 1)

    predict()

    one, two = (
        run(
            "compare", "classic", "default", "--seeds", 20, "--threads", n, "--out", folder / str(n)
        )
        for n in (1, 2)
    )
    tables = [[line | {"seconds": None} for line in measured.lines] for measured in (one, two)]
    heading("compare", "seconds, 1 thread", "2 threads", "gain", "same table")
    seconds = (one.wall_seconds, two.wall_seconds, one.wall_seconds / two.wall_seconds)
    row("classic default --seeds 20", *(f"{x:.2f}" for x in seconds), tables[0] == tables[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
