"""Measures evaluations and self-play games a second, and what a second core gains.

The gain is in wall time, so it needs two idle cores. It checks that both give the same results.

    python benchmarks/scaling.py
"""

import tempfile
from pathlib import Path

from harness import heading, row, run

EVALUATIONS = 5_000_000
GAMES = {"connect4": 150_000, "checkers": 50_000}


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
