import hashlib
import random
from pathlib import Path

import open_spiel.python.games  # noqa: F401
import pyspiel
import pytest
from conftest import command

import afterstate
import afterstate.pettingzoo
from afterstate import Board

BOXES = "openspiel:dots_and_boxes"
TYPES = pyspiel.GameType


def fits(kind):
    return (
        kind.default_loadable
        and kind.min_num_players <= 2 <= kind.max_num_players
        and kind.dynamics == TYPES.Dynamics.SEQUENTIAL
        and kind.chance_mode == TYPES.ChanceMode.DETERMINISTIC
        and kind.information == TYPES.Information.PERFECT_INFORMATION
        and kind.utility == TYPES.Utility.ZERO_SUM
    )


@pytest.mark.parametrize("kind", pyspiel.registered_games(), ids=lambda kind: kind.short_name)
def test_every_game_plays_or_is_refused_with_the_reason(kind):
    name = f"openspiel:{kind.short_name}"
    if not fits(kind):
        with pytest.raises(ValueError, match=r"cannot be played, as it has|needs parameters"):
            Board(name)
        return
    chance = random.Random(0)
    for _ in range(2):
        board, state = Board(name), pyspiel.load_game(kind.short_name).new_initial_state()
        first = state.current_player()
        while not state.is_terminal():
            assert (board.turn, board.moves) == (
                state.current_player() ^ first,
                state.legal_actions(),
            )
            state.apply_action(action := chance.choice(board.moves))
            board = board.after(action)
            if state.move_number() == 300:
                break
        assert Board(name, board.position) == Board(name, state) == board
        assert board.is_over == state.is_terminal()
        assert board.winner == {1: 0, -1: 1, 0: None}[state.returns()[first]]
    assert afterstate.match("easy", "easy", name, games=2).games == 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kuhn_poker", "chance and hidden information"),
        ("matrix_rps", "not made in turn"),
        ("chinese_checkers(players=3)", "3 players"),
        ("otello", "has no game 'otello'; try one of amazons"),
        ("hex(size=5)", "cannot load.*size"),
    ],
)
def test_a_refusal_names_the_reason(name, message):
    with pytest.raises(ValueError, match=message):
        Board(f"openspiel:{name}")


@pytest.mark.parametrize("name", ["dots_and_boxes", "misere(game=tic_tac_toe())"])
def test_solve_agrees_with_plain_minimax(name):
    known = {}

    def value(state):
        key = str(state), state.current_player()
        if key not in known:
            values = [value(state.child(action)) for action in state.legal_actions()]
            best = min if state.current_player() == 1 else max
            known[key] = state, best(values) if values else state.returns()[0]
        return known[key][1]

    value(pyspiel.load_game(name).new_initial_state())
    states = [state for state, _ in known.values() if not state.is_terminal()]
    assert afterstate.grade("easy", f"openspiel:{name}").positions == len(states)
    solutions = afterstate.solve(Board(f"openspiel:{name}", state) for state in states)
    for state, solution in zip(states, solutions, strict=True):
        for_mover = int(value(state)) * (1 - 2 * state.current_player())
        assert solution.outcome == ["draw", "win", "loss"][for_mover]
        assert value(state.child(solution.best)) == value(state)


def test_dots_and_boxes_ends_unbeatable_and_its_model_names_the_game():
    assert command("train", "--game", BOXES, "--out", "run")[0]["grade"]["unbeatable"]
    assert command("grade", "run")[0]["unbeatable"]
    assert afterstate.grade("run").game == BOXES


def test_a_game_with_a_memory_is_not_taken_for_a_small_one():
    # In Go a board that comes again ends the game, so equal boards are not equal positions.
    grade = afterstate.grade("easy", "openspiel:go(board_size=2,komi=0.5)", hunt=0)
    assert grade.unbeatable is None


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("hex(board_size=7)", "[256, 64]"),
        ("breakthrough(rows=6,columns=6)", "[128, 32]"),
        ("mancala", "[64, 32]"),
    ],
)
def test_the_network_is_fitted_to_the_number_of_moves(name, layers):
    command("train", "--game", f"openspiel:{name}", "--games", 1, "--out", "run")
    assert f"layers = {layers}" in Path("run/recipe.toml").read_text()


def test_counts_are_learnt():
    run = afterstate.train("openspiel:mancala", games=3000, interval=3000)
    assert run.grade.matches[0].score > 0.9
    one, other = (Board(run.game).after(pit).array for pit in (1, 2))
    assert (one != other).any()


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("mancala", "16f0079a7bba"),
        ("oware", "7aa8af629664"),
        ("othello", "7d16f26af12b"),
        ("hex(board_size=5)", "788858691df6"),
    ],
)
def test_the_inputs_stay_what_saved_models_expect(name, digest):
    board, inputs = Board(f"openspiel:{name}"), hashlib.sha256()
    while not board.is_over:
        inputs.update(board.array.tobytes())
        board = board.after(board.moves[-1])
    assert inputs.hexdigest()[:12] == digest


def test_an_environment_has_openspiels_actions():
    env = afterstate.pettingzoo.Env("openspiel:othello")
    assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [19, 26, 37, 44]
