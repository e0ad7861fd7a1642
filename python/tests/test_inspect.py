import functools
from pathlib import Path

import numpy as np
import pytest
from conftest import command, random_boards

import afterstate
from afterstate import Board


@functools.cache
def negamax(board):
    if board.is_over:
        return 0 if board.winner is None else -1
    return max(-negamax(board.after(move)) for move in board.moves)


def test_solving_in_bulk_agrees_with_plain_negamax():
    boards = list(random_boards("tictactoe", 60))
    for board, solution in zip(boards, afterstate.solve(iter(boards), threads=3), strict=True):
        assert solution.position == board.position
        assert solution.outcome == ["draw", "win", "loss"][negamax(board)]
        assert (solution.best is None) == board.is_over
        assert board.is_over or negamax(board.after(solution.best)) == -negamax(board)
    assert afterstate.solve([]) == []


def test_a_solution_has_the_commands_fields():
    boards = list(random_boards("connect4:5x4", 3))
    told = command("solve", "--game", "connect4:5x4", *(board.position for board in boards))
    for solution, line in zip(afterstate.solve(boards), told, strict=True):
        best = solution.best and str(solution.best)
        assert vars(solution) | {"best": best, "nodes": 0} == line | {"nodes": 0}


@pytest.mark.parametrize(
    ("board", "options", "kind", "cause"),
    [
        (Board("checkers"), {}, ValueError, "no exact solver"),
        ([Board(), Board("connect4")], {}, ValueError, r"board\[1\]: .* of connect4, not tic"),
        (["start", "XXXX"], {}, ValueError, r"board\[1\]: "),
        (np.full(9, 2), {}, TypeError, "give a Board"),
        (Board("connect4:8x7"), {"time_limit": 0.01}, ValueError, "did not finish in 10ms"),
    ],
)
def test_what_cannot_be_solved_is_named(board, options, kind, cause):
    with pytest.raises(kind, match=cause):
        afterstate.solve(board, **options)


@pytest.mark.parametrize("player", ["trained", "trained@nodes=300", "hard"])
def test_an_analysis_has_the_commands_fields(player):
    analysis = afterstate.analyze(player, Board("connect4", "4453"), picture="ours.svg")
    [told] = command("analyze", player, "4453", "--game", "connect4", "--picture", "its.svg")
    moves = [{"at_most": False, "probability": None} | each for each in told["moves"]]
    assert [vars(each) | {"move": str(each.move)} for each in analysis.moves] == moves
    texts = {"best": str(analysis.best), "line": list(map(str, analysis.line))}
    assert vars(analysis) | texts | {"moves": told["moves"]} == {"depth": None, "line": []} | told
    assert Path("ours.svg").read_text() == Path("its.svg").read_text()
    assert f"it plays {analysis.best}" in str(analysis)
    assert afterstate.analyze(player, "1212121", "connect4").moves == []


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("tictactoe", ["0,0 1,1", "0,1"]),
        ("connect4", ["4 4", "1"]),
        ("checkers", ["11-15", "9-13"]),
    ],
)
def test_openings_as_a_file_or_a_list_give_the_commands_match_and_records(game, lines):
    Path("book.txt").write_text("\n".join(lines))
    options = ["--game", game, "--openings", "book.txt", "--record", "its"]
    [told] = command("match", "hard", "easy", *options)
    for openings in ["book.txt", lines, [Board(game).after(*line.split()) for line in lines]]:
        result = afterstate.match("hard", "easy", game, openings=openings, record="ours")
        assert vars(result) | {"openings": told["openings"]} == told
        assert "the 2 openings" in str(result)
        assert Path("ours").read_text() == Path("its").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"openings": []}, "is empty"),
        ({"openings": ["start", "XXX/OO./... o"]}, r"openings\[1\] is a finished game"),
        ({"openings": [Board("connect4")]}, "of connect4, not tictactoe"),
        ({"openings": ["start"], "random_plies": 0}, "not both"),
    ],
)
def test_bad_openings_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        afterstate.match("easy", "hard", **options)


def test_from_the_start_perfect_players_only_draw():
    result = afterstate.match("perfect", "perfect", games=20, random_plies=0)
    assert (result.draws, result.openings) == (20, "the start")


def test_the_weights_give_the_models_scores(classic):
    boards = list(random_boards("tictactoe", 10))
    *hidden, weight, bias = classic.model.weights.values()
    units = classic.model.encode(boards)
    for weights, biases in zip(hidden[::2], hidden[1::2], strict=True):
        units = np.maximum(units @ weights + biases, 0)
    assert (units @ weight + bias).ravel() == pytest.approx(classic.model.score(boards), abs=1e-4)


def test_the_curve_ends_at_the_runs_grade(classic):
    curve = classic.curve
    assert (curve["games"][0], curve["games"][-1]) == (0, classic.games)
    assert curve["mistakes"][-1] == classic.grade.mistakes
    assert np.nansum([curve["wins"], curve["draws"], curve["losses"]]) == classic.games
    assert np.isnan(curve["baseline_score"]).all()
