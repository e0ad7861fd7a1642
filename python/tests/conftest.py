import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import afterstate
from afterstate import Board

ROOT = Path(__file__).parents[2]
GAMES = ["tictactoe", "mnk:5,4,4", "connect4", "connect4:5x4", "checkers"]
COMMAND = Path(sys.executable).with_name("afterstate")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def classic(tmp_path_factory):
    return afterstate.train(recipe="classic", games=30_000, out=tmp_path_factory.mktemp("classic"))


@pytest.fixture(scope="session")
def afterstates_of_x():
    """Every board that a move of X can make, whoever began."""
    boards, unseen = set(), [Board(), Board(position=".../.../... o")]
    while unseen:
        board = unseen.pop()
        if board not in boards:
            boards.add(board)
            unseen += [board.after(move) for move in board.moves]
    return sorted((board for board in boards if board.turn == 1), key=repr)[1:]


def command(*arguments):
    """The JSON lines of the installed `afterstate` command."""
    done = subprocess.run([COMMAND, "--json", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def random_boards(game, games):
    """The board after each move of seeded random games."""
    choose = random.Random(0).choice
    for _ in range(games):
        board = Board(game)
        while not board.is_over:
            board = board.after(choose(board.moves))
            yield board
