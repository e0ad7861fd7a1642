"""Times the rules: random playouts beside OpenSpiel and pgx, deep perft, and reading PDN.

All times are CPU seconds. pgx plays a compiled batch, and its compilation is left out.

    pip install open-spiel pgx
    python benchmarks/rules.py
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import pgx
import pyspiel
from harness import heading, row, run

# Each game under the peers' name, with how many playouts we time.
GAMES = {
    "tictactoe": ("tic_tac_toe", 40_000_000),
    "connect4": ("connect_four", 10_000_000),
    "checkers": ("checkers", 500_000),
}
BATCH = 1024
# Counted by Aart Bik and Rein Halbersma.
PERFT = {11: 85_242_128, 12: 388_623_673}


def rate_of(play_batch: Callable[[], object]) -> float:
    play_batch()
    began, games = time.process_time(), 0
    while (seconds := time.process_time() - began) < 2:
        play_batch()
        games += BATCH
    return games / seconds


def openspiel_rate(name: str) -> float:
    """A search of one simulation plays the whole batch in C++."""
    game, rollouts = pyspiel.load_game(name), pyspiel.RandomRolloutEvaluator(BATCH, 1)
    bot = pyspiel.MCTSBot(game, rollouts, 2.0, 1, 1000, False, 1, False)
    return rate_of(lambda: bot.mcts_search(game.new_initial_state()))


def pgx_rate(name: str) -> float:
    environment = pgx.make(name)

    def step(carried: tuple[Any, Any]) -> tuple[Any, Any]:
        key, states = carried
        key, own = jax.random.split(key)
        free = states.legal_action_mask.cumsum(axis=1)
        nth = jax.random.uniform(own, (BATCH, 1)) * free[:, -1:]
        return key, jax.vmap(environment.step)(states, (free <= nth).sum(axis=1))

    def play(key: object) -> object:
        states = jax.vmap(environment.init)(jax.random.split(key, BATCH))
        _, ended = jax.lax.while_loop(lambda both: ~both[1].terminated.all(), step, (key, states))
        return ended.rewards

    compiled, key = jax.jit(play), jax.random.PRNGKey(1)
    return rate_of(lambda: compiled(key).block_until_ready())


def main(folder: Path) -> None:
    heading("playouts a second", "ours", "OpenSpiel", "pgx", "times the faster")
    for game, (name, count) in GAMES.items():
        ours = count / run("workload", "playouts", count, "--game", game).cpu_seconds
        peers = [openspiel_rate(name), 0 if game == "checkers" else pgx_rate(name)]
        row(
            game,
            *(f"{rate:,.0f}" if rate else "" for rate in (ours, *peers)),
            f"{ours / max(peers):.0f}",
        )

    heading("checkers perft", "sequences", "agrees", "CPU s")
    for depth, expected in PERFT.items():
        counted = run("moves", "--game", "checkers", "--perft", depth, "start")
        nodes = counted.lines[0]["nodes"]
        row(depth, f"{nodes:,}", "yes" if nodes == expected else "NO", f"{counted.cpu_seconds:.1f}")

    games, larger = folder / "games.pdn", folder / "larger.pdn"
    run("match", "hard", "easy", "--game", "checkers", "--games", 1000, "--record", games)
    larger.write_text(10 * games.read_text())
    heading("review", "bytes", "CPU s, best of 5")
    for file in (games, larger):
        seconds = min(run("review", file).cpu_seconds for _ in range(5))
        row(file.name, f"{file.stat().st_size:,}", f"{seconds:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
