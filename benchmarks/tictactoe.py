"""Trains our three tic-tac-toe recipes beside OpenSpiel's tabular Q-learning.

Our time is the CPU time of the whole process on one thread, chart and grade included. OpenSpiel's is
that of its training loop alone, in self-play with its default settings. The two take turns, so that
both meet the same changes in the machine's speed.

    pip install open-spiel
    python benchmarks/tictactoe.py
"""

import csv
import functools
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from harness import Measured, heading, row, run, spread

SEEDS = range(2001, 2021)
CLASSIC_SEEDS = range(2001, 2031)
GAMES_BETWEEN_CHECKS = 10_000
# Multiplications and additions of the 9-18-9-1 network, without padding.
WEIGHTS = 9 * 18 + 18 * 9 + 9
SCORING = 2 * WEIGHTS
LEARNING = SCORING + 2 * (18 * 9 + 9) + 4 * (WEIGHTS + 18 + 9 + 1)


class QLearning:
    def __init__(self) -> None:
        import numpy
        from open_spiel.python import rl_environment
        from open_spiel.python.algorithms.tabular_qlearner import QLearner

        numpy.random.seed(1)
        self.environment = rl_environment.Environment("tic_tac_toe")
        self.agents = [QLearner(player_id=seat, num_actions=9) for seat in range(2)]
        self.games, self.seconds, self.is_unbeatable = 0, 0.0, False

    def train(self) -> None:
        began = time.process_time()
        for _ in range(GAMES_BETWEEN_CHECKS):
            step = self.environment.reset()
            while not step.last():
                agent = self.agents[step.observations["current_player"]]
                step = self.environment.step([agent.step(step).action])
            for agent in self.agents:
                agent.step(step)
        self.seconds += time.process_time() - began
        self.games += GAMES_BETWEEN_CHECKS
        self.is_unbeatable = not (self.can_lose(0) or self.can_lose(1))

    def can_lose(self, seat: int) -> bool:
        @functools.cache
        def can_lose_after(history: tuple[int, ...]) -> bool:
            step = self.environment.reset()
            for action in history:
                step = self.environment.step([action])
            if step.last():
                return bool(step.rewards[seat] < 0)
            actions = self.environment.get_state.legal_actions()
            if len(history) % 2 == seat:
                odds = self.agents[seat].step(step, is_evaluation=True).probs
                actions = [action for action in actions if odds[action] > 0]
            return any(can_lose_after((*history, action)) for action in actions)

        return can_lose_after(())


def train(folder: Path, recipe: str, seed: int, *more: object) -> Measured:
    return run("train", "--recipe", recipe, "--seed", seed, "--threads", 1, "--out", folder, *more)


def wins_in_the_mix(grade: dict[str, Any]) -> float:
    return float(
        mean(odds["win"] for seats in grade["against"].values() for odds in seats.values())
    )


def report_classic(folder: Path, runs: list[Measured]) -> None:
    curves = []
    for measured in runs:
        with (Path(measured.lines[0]["run"]) / "curve.csv").open() as file:
            curves.append(list(csv.DictReader(file)))
    heading(f"classic, {len(runs)} seeds", "wins", "draws", "losses")
    for name, point in [("first 10,000 games", 1), ("last 10,000 games", -1)]:
        results = ("wins", "draws", "losses")
        row(name, *(spread(float(curve[point][result]) for curve in curves) for result in results))
    print("\nmistakes:", spread(measured.lines[0]["grade"]["mistakes"] for measured in runs))

    with (folder / f"classic-{SEEDS[0]}" / "games.csv").open() as file:
        lengths = Counter((game["first"], int(game["plies"])) for game in csv.DictReader(file))
    needed = sum(
        count * ((9 - ply) * SCORING + LEARNING)
        for (first, plies), count in lengths.items()
        for ply in range(first != "program", plies, 2)
    )
    peak = 2e11 / run("workload", "arithmetic", 200_000_000_000).cpu_seconds
    seconds = mean(measured.cpu_seconds for measured in runs)
    print(
        f"A run needs {needed / 1e9:.2f} billion operations. The core does {peak / 1e9:.0f} billion a "
        f"second, so the limit is {needed / peak:.3f} s; we reach {needed / peak / seconds:.0%} of it."
    )


def main(folder: Path) -> None:
    # Before OpenSpiel is loaded, while this script is small.
    heading("peak memory, MB", "200,000 games", "2,000,000 games")
    for recipe in ("classic", "default"):
        sized = (
            train(folder / f"{recipe}{n}", recipe, 1, "--games", n) for n in (200_000, 2_000_000)
        )
        row(recipe, *(f"{measured.peak_megabytes:.0f}" for measured in sized))

    peer = QLearning()
    runs: dict[str, list[Measured]] = {"classic": [], "default": [], "quick": []}
    for seed in CLASSIC_SEEDS:
        for recipe in runs if seed in SEEDS else ["classic"]:
            runs[recipe].append(train(folder / f"{recipe}-{seed}", recipe, seed))
        if not peer.is_unbeatable:
            peer.train()
    while not peer.is_unbeatable:
        peer.train()

    rate = peer.games / peer.seconds
    heading(
        "learner",
        "games",
        "CPU s",
        "games/s",
        "times OpenSpiel",
        "unbeatable",
        "most mistakes",
        "fewest wins",
    )
    row("OpenSpiel", f"{peer.games:,}", f"{peer.seconds:.1f}", f"{rate:,.0f}", 1, "1 of 1", "", "")
    for recipe, measured in runs.items():
        games, seconds = measured[0].lines[0]["games"], mean(one.cpu_seconds for one in measured)
        grades = [one.lines[0]["grade"] for one in measured]
        row(
            recipe,
            f"{games:,}",
            f"{seconds:.3f}",
            f"{games / seconds:,.0f}",
            f"{games / seconds / rate:.0f}",
            f"{sum(grade['unbeatable'] for grade in grades)} of {len(grades)}",
            max(grade["mistakes"] for grade in grades),
            f"{min(map(wins_in_the_mix, grades)):.2%}",
        )
    slowest = max(one.cpu_seconds for one in runs["quick"])
    print(
        f"\nThe slowest quick run ended {peer.seconds / slowest:,.0f} times sooner than OpenSpiel."
    )
    report_classic(folder, runs["classic"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
