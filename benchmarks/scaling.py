"""Measures evaluations and self-play games a second, and what a second core gains.

Evaluations are of every afterstate along random games, scored together as in self-play.
The gain is in wall time, so it needs two idle cores, and training's figures are medians of several
rounds. It checks that one core and two give the same results.
The gains of more cores are a prediction, from the time that each task takes on one.

    python benchmarks/scaling.py
"""

import heapq
import tempfile
from pathlib import Path
from statistics import median

from harness import heading, row, run

EVALUATIONS = 5_000_000
GAMES = {"connect4": 60_000, "checkers": 25_000}
MORE_CORES = (8, 16)
ROUNDS = 15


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


def measure(game: str, games: int) -> tuple[list[float], set[bytes]]:
    """One round's figures, and the models that it trained."""
    seconds = run("workload", "evaluations", EVALUATIONS, "--game", game).cpu_seconds
    rates, models = [], set()
    for threads in (1, 2):
        with tempfile.TemporaryDirectory() as out:
            # A long run's yardstick takes about this share of its time.
            options = ("--games", games, "--set", f"interval={games}", "--threads", threads)
            rates.append(
                games / run("train", "--game", game, *options, "--out", out).lines[0]["seconds"]
            )
            models.add(Path(out, "model.safetensors").read_bytes())
    return [EVALUATIONS / seconds, *rates, rates[1] / rates[0]], models


def main(folder: Path) -> None:
    rates = ("evaluations a CPU second", "games/s, 1 thread", "2 threads")
    heading("game", *rates, "gain", "lowest to highest", "same model")
    for game, games in GAMES.items():
        rounds, models = zip(*(measure(game, games) for _ in range(ROUNDS)), strict=True)
        *speeds, gains = zip(*rounds, strict=True)
        row(
            game,
            *(f"{median(speed):,.0f}" for speed in speeds),
            f"{median(gains):.2f}",
            f"{min(gains):.2f} to {max(gains):.2f}",
            len(set.union(*models)) == 1,
        )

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
