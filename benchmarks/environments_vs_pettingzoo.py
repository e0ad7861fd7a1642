"""Times our PettingZoo environments beside PettingZoo's own, on the same seeded random games.

A step is one turn of the usual loop: `agent_iter`, `last` and `step`. Resets are timed too, and the
choice of actions is not. PettingZoo's games are timed as `env()` makes them, and as `raw_env()`,
which drops the wrappers that check the actions and the order of calls.

    pip install '.[pettingzoo]' pygame
    python benchmarks/environments_vs_pettingzoo.py
"""

import random
import time

import numpy as np
from harness import heading, row
from pettingzoo import AECEnv
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.classic.tictactoe import tictactoe

from afterstate.pettingzoo import Env

GAMES = 200
ROUNDS = 5


def random_game(env: AECEnv, rng: random.Random) -> list[int | None]:
    actions: list[int | None] = []
    env.reset()
    for _ in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        actions.append(
            None if is_over else rng.choice(np.flatnonzero(seen["action_mask"]).tolist())
        )
        env.step(actions[-1])
    return actions


def steps_a_second(env: AECEnv, games: list[list[int | None]]) -> float:
    started = time.process_time()
    for actions in games:
        env.reset()
        for _, action in zip(env.agent_iter(), actions, strict=True):
            env.last()
            env.step(action)
    return sum(map(len, games)) / (time.process_time() - started)


def main() -> None:
    print(f"Steps a CPU-second, the best of {ROUNDS} rounds of {GAMES} games")
    heading("game", "ours", "`env()`", "ratio", "`raw_env()`", "ratio")
    for game, theirs in [("tictactoe", tictactoe), ("connect4", connect_four)]:
        envs, rng = [Env(game), theirs.env(), theirs.raw_env()], random.Random(0)
        games = [random_game(envs[0], rng) for _ in range(GAMES)]
        rounds = [[steps_a_second(env, games) for env in envs] for _ in range(ROUNDS)]
        ours, wrapped, raw = np.max(rounds, axis=0)
        ratios = [f"{ours / speed:.1f}" for speed in (wrapped, raw)]
        row(game, f"{ours:,.0f}", f"{wrapped:,.0f}", ratios[0], f"{raw:,.0f}", ratios[1])


if __name__ == "__main__":
    main()
