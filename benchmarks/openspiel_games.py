"""Trains OpenSpiel's games with the default recipe, and plays OpenSpiel's own MCTS.

First each game trains alone for a moment, for its rate. Then each row is one run, in a process of
its own. Those share the machine two at a time, so on two cores each has half of what it would use.
Name games, such as `othello`, to run only those.

    pip install '.[openspiel]'
    python benchmarks/openspiel_games.py
"""

import csv
import itertools
import multiprocessing
import re
import resource
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel
from harness import heading, row

import afterstate

MINUTES = {
    "othello": 10,
    "breakthrough(rows=6,columns=6)": 2,
    "hex(board_size=7)": 5,
    "mancala": 5,
}
SEEDS = [101, 102]
GAMES = 200
RATE_SECONDS = 3
RATE_ROUNDS = 5
SIMULATIONS = 1000


def mcts(name: str, seed: int) -> Callable[[afterstate.Board], int]:
    """With the settings of OpenSpiel's own example: one rollout, a UCT constant of 2, and its solver."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(
        pyspiel.load_game(name), rollouts, 2.0, SIMULATIONS, 1000, True, seed, False
    )
    return lambda board: int(bot.step(board.state))


def bare_afterstates(name: str, model: afterstate.Model) -> tuple[float, float]:
    """How many a second, and how many a ply, along the model's own games. It does nothing with them."""
    game = pyspiel.load_game(name)
    data = afterstate.self_play(model, games=200, random_plies=3, progress=False)
    lines = [data.moves[data.episodes == episode].tolist() for episode in range(200)]
    began, afterstates, plies = time.perf_counter(), 0, 0
    for line in itertools.cycle(lines):
        state = game.new_initial_state()
        for action in line:
            mover, legal = state.current_player(), state.legal_actions()
            for each in legal:
                state.child(each).observation_tensor(mover)
            state.apply_action(action)
            afterstates += len(legal)
        plies += len(line)
        if (seconds := time.perf_counter() - began) > RATE_SECONDS:
            break
    return afterstates / seconds, afterstates / plies


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def rates(name: str) -> tuple[float, float]:
    """Afterstates a second in training, and then in the bare loop."""
    with tempfile.TemporaryDirectory() as folder:
        # The points of a curve would weigh far more in so short a run than in a real one.
        game, length = f"openspiel:{name}", f"{2 * RATE_SECONDS}s"
        run = afterstate.train(game, time=length, interval=10**9, out=folder, progress=False)
        with Path(folder, "games.csv").open() as log:
            plies = sum(int(played["plies"]) for played in csv.DictReader(log))
        recipe = Path(folder, "recipe.toml").read_text()
    longest_opening = int(re.findall(r"random_opening = (\d+)", recipe)[0])
    # A random opening scores no afterstates.
    scored_plies = plies - run.games * longest_opening / 2
    bare, a_ply = bare_afterstates(name, run.model)
    return a_ply * scored_plies / run.seconds, bare


def rate(name: str) -> list[object]:
    rounds = sorted((rates(name) for _ in range(RATE_ROUNDS)), key=lambda it: it[0] / it[1])
    ours, bare = rounds[RATE_ROUNDS // 2]
    return [name, f"{ours:,.0f}", f"{bare:,.0f}", f"{ours / bare:.0%}"]


def measure(task: tuple[str, int]) -> list[object]:
    name, seed = task
    halfway: list[float] = []
    threading.Timer(30 * MINUTES[name], lambda: halfway.append(peak_megabytes())).start()
    with tempfile.TemporaryDirectory() as folder:
        game, length = f"openspiel:{name}", f"{MINUTES[name]}m"
        run = afterstate.train(game, time=length, seed=seed, out=folder, progress=False)
    memory = f"{halfway[0]:.0f}, {peak_megabytes():.0f}"
    scores = []
    for search in "", f"nodes={SIMULATIONS}":
        player = afterstate.Player(run.model, search=search)
        result = afterstate.match(player, mcts(name, seed), games=GAMES, seed=seed, progress=False)
        scores.append(f"{result.score:.1%} ({result.interval[0]:.0%} to {result.interval[1]:.0%})")
    return [name, seed, length, f"{run.games:,}", memory, *scores]


def main() -> None:
    names = [name for name in MINUTES if name.partition("(")[0] in (sys.argv[1:] or name)]
    heading("game", "afterstates/s in training", "in a bare loop", "share")
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        for cells in pool.imap(rate, names):
            row(*cells)
    figures = "games", "MB halfway, at the end", "no search", "@nodes=1000"
    heading("game", "seed", "training", *figures)
    with multiprocessing.Pool(2, maxtasksperchild=1) as pool:
        for cells in pool.imap(measure, [(name, seed) for name in names for seed in SEEDS]):
            row(*cells)


if __name__ == "__main__":
    main()
