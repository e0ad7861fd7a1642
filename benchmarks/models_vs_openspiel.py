"""Plays the built-in Connect Four and checkers models against OpenSpiel's MCTS, at equal time a move.

Games are played in pairs from two random moves. OpenSpiel referees. Its checkers is not WCDF's: it
draws after 20 moves each with no capture, and a game that leaves WCDF's rules counts as a draw here.
Our player is shown only the position, so it cannot see a draw coming.

    pip install open-spiel
    python benchmarks/models_vs_openspiel.py
"""

import random
import re
from collections import Counter
from itertools import pairwise

import pyspiel
from harness import Conversation, heading, row

MILLISECONDS = 20
PAIRS = 20


def square_name(number: str) -> str:
    """OpenSpiel's first player starts at the bottom, so the board is turned."""
    rank, index = divmod(int(number) - 1, 4)
    return f"{'hgfedcba'[2 * index + 1 - rank % 2]}{rank + 1}"


def steps(game: str, move: str) -> list[str]:
    """OpenSpiel's names for the actions of one of our moves."""
    if game == "connect4":
        return [str(int(move) - 1)]
    return [a + b for a, b in pairwise(map(square_name, re.split("[-x]", move)))]


def play(
    game: str, name: str, pair: int, seat: int, rules: Conversation, model: Conversation
) -> float:
    theirs, opening = pyspiel.load_game(name), random.Random(pair)
    rollouts = pyspiel.RandomRolloutEvaluator(1, pair)
    bot = pyspiel.MCTSBot(
        theirs,
        rollouts,
        2.0,
        10**9,
        1000,
        True,
        pair,
        False,
        max_wall_clock_time=MILLISECONDS / 1000,
    )
    state, position, plies = theirs.new_initial_state(), "start", 0
    while not state.is_terminal():
        legal = {move["move"]: move["after"] for move in rules.ask(position)["moves"]}
        mover, planned = state.current_player(), None
        if plies < 2:
            planned = steps(game, opening.choice(list(legal)))
        elif mover == seat:
            planned = steps(game, model.ask(position)["best"])
        taken: list[str] = []
        while state.current_player() == mover and taken != planned:
            names = {state.action_to_string(a).lstrip("xo"): a for a in state.legal_actions()}
            step = (
                planned[len(taken)]
                if planned
                else state.action_to_string(bot.step(state)).lstrip("xo")
            )
            state.apply_action(names[step])
            taken.append(step)
        played = [after for move, after in legal.items() if steps(game, move) == taken]
        if not played or state.current_player() != (plies + 1) % 2:
            break
        position, plies = played[0], plies + 1
    return float(state.returns()[seat])


def main() -> None:
    heading(f"{MILLISECONDS} ms a move", "won", "drawn", "lost", "score")
    for game, name in [("connect4", "connect_four"), ("checkers", "checkers")]:
        rules = Conversation("moves", "--game", game)
        model = Conversation("analyze", f"trained@time={MILLISECONDS}ms", "--game", game)
        results = Counter(play(game, name, n // 2, n % 2, rules, model) for n in range(2 * PAIRS))
        row(
            game,
            results[1],
            results[0],
            results[-1],
            f"{(results[1] + results[0] / 2) / (2 * PAIRS):.1%}",
        )


if __name__ == "__main__":
    main()
