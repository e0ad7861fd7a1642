"""Finds the slowest `solve` of a Connect Four position: of all up to ply 4, and of a sample after that.

Each sampled position has a process of its own, so that it gains nothing from the others.

    python benchmarks/openings.py
"""

import itertools
import random
import time

from harness import Conversation, heading, row, run

COLUMNS = "1234567"
SAMPLED_PLIES = range(5, 13)
SAMPLE = 40


def main() -> None:
    heading("plies", "positions", "mean s", "slowest s", "slowest position")
    solver, timed = Conversation("solve", "--game", "connect4"), []
    for plies in range(5):
        for moves in itertools.product(COLUMNS, repeat=plies):
            began, position = time.perf_counter(), "".join(moves) or "start"
            solver.ask(position)
            timed.append((time.perf_counter() - began, position))
    report("0 to 4", timed)

    chance, referee = random.Random(1), Conversation("moves", "--game", "connect4")
    for plies in SAMPLED_PLIES:
        timed = []
        while len(timed) < SAMPLE:
            position = "".join(chance.choices(COLUMNS, k=plies))
            if referee.ask(position).get("status") == "open":
                timed.append((run("solve", "--game", "connect4", position).cpu_seconds, position))
        report(plies, timed)


def report(plies: object, timed: list[tuple[float, str]]) -> None:
    slowest, position = max(timed)
    mean = sum(seconds for seconds, _ in timed) / len(timed)
    row(plies, f"{len(timed):,}", f"{mean:.3f}", f"{slowest:.2f}", position)


if __name__ == "__main__":
    main()
