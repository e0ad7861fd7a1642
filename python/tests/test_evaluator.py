"""The classic loop trains a user's own evaluator."""

import csv
import pickle
import signal
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import afterstate
from afterstate import Board, Player

LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]


class Spy:
    """Scores a board by its numbers, and keeps every lesson."""

    def __init__(self):
        self.asked, self.lessons, self.threads = 0, [], set()

    def value(self, boards):
        return np.sin(boards @ np.arange(boards.shape[1], dtype=np.float32))

    def score(self, boards):
        self.asked += 1
        self.threads.add(threading.get_ident())
        return self.value(boards)

    def learn(self, boards, targets):
        self.threads.add(threading.get_ident())
        self.lessons.append((boards, targets))


def games_of(folder):
    with Path(folder, "games.csv").open() as file:
        return list(csv.DictReader(file))


def test_a_dict_ends_unbeatable_and_plays_as_it_was_graded():
    table = {}
    run = afterstate.train(recipe="quick", evaluator=table, games=9000)
    assert run.grade.unbeatable
    assert 600 < len(table) < 765
    assert run.curve["mistakes"][0] > run.curve["mistakes"][-1] == run.grade.mistakes
    assert (run.folder / "curve.png").is_file()
    assert b"afterstate._" not in pickle.dumps(run)
    assert afterstate.grade(Player(pickle.loads(pickle.dumps(run)).model)) == run.grade


def test_an_unfitted_scikit_learn_network_improves():
    network = MLPRegressor(hidden_layer_sizes=[64], learning_rate_init=0.005, random_state=0)
    run = afterstate.train(recipe="quick", evaluator=network, games=800)
    assert run.grade.mistakes < run.curve["mistakes"][0] / 2


def test_the_lessons_are_the_classic_targets_from_the_movers_side():
    spy = Spy()
    run = afterstate.train(recipe="classic", evaluator=spy, games=50)
    for game, (boards, targets) in zip(games_of(run.folder), spy.lessons, strict=True):
        order = np.argsort((boards == 1).sum(axis=1))
        boards, targets, is_second = boards[order], targets[order], game["first"] == "opponent"
        assert [(row == 0).sum() - is_second for row in boards] == list(range(len(boards)))
        assert targets[:-1] == pytest.approx(spy.value(boards)[1:], abs=1e-5)
        assert targets[-1] == {"win": 1, "draw": 0, "loss": -1}[game["result"]]
        assert (boards[-1][LINES] == 1).all(axis=1).any() == (game["result"] == "win")


@pytest.mark.parametrize("opponent", [None, "mcts@nodes=5", lambda board: board.moves[0]])
def test_it_is_called_once_a_move_and_on_the_callers_thread(opponent):
    spy = Spy()
    run = afterstate.train(evaluator=spy, opponent=opponent, games=40, interval=40, threads=3)
    moves = sum(len(targets) for _, targets in spy.lessons)
    # Besides: a trial, two points of the curve, and the grade's positions.
    assert spy.asked - 3 - run.grade.positions <= moves + 40
    assert (len(spy.lessons), spy.threads) == (40, {threading.get_ident()})


def test_a_model_like_keras_learns_a_larger_game_from_its_features():
    class Keras(Spy):
        score = None
        train_on_batch = Spy.learn

        def predict(self, boards):
            return self.value(boards)[:, None]

    model = Keras()
    run = afterstate.train("mnk:5,4,3", evaluator=model, games=1)
    # Three planes of 20 cells for each side.
    assert [boards.shape[1] for boards, _ in model.lessons] == [120]
    assert run.model(Board(run.game)) in Board(run.game).moves


@pytest.mark.parametrize(
    ("settings", "inputs"), [({}, 9 * 48 + 2), ({"encoding": "patterns"}, 566)]
)
def test_it_gets_connect_fours_features_unless_it_asks_for_patterns(settings, inputs):
    spy = Spy()
    afterstate.train("connect4", evaluator=spy, games=1, **settings)
    assert [boards.shape[1] for boards, _ in spy.lessons] == [inputs]


def test_the_run_says_what_it_cannot_do():
    run = afterstate.train(evaluator={}, games=5, out="run")
    assert "cannot be resumed or repeated" in str(run)
    for call in afterstate.load, afterstate.resume, Player, lambda it: afterstate.train(recipe=it):
        with pytest.raises(ValueError, match=r"evaluator of your own \(`dict`\)"):
            call("run")
    assert games_of(afterstate.train(recipe="run", evaluator={}).folder) == games_of("run")


@pytest.mark.parametrize("opponent", [None, "mcts@nodes=5"])
@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_keeps_its_traceback_and_the_record(kind, opponent):
    class Broken(Spy):
        def learn(self, boards, targets):
            if len(self.lessons) == 25:
                return signal.raise_signal(signal.SIGINT) if kind is KeyboardInterrupt else 1 / 0
            return super().learn(boards, targets)

    with pytest.raises(kind) as failure:
        afterstate.train(evaluator=Broken(), opponent=opponent, games=100, interval=10, out="run")
    assert traceback.extract_tb(failure.tb)[-1].name == "learn"
    assert len(games_of("run")) == 25
    assert "Stopped after 25 games" in Path("run/curve.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (lambda boards: [0.0], "gave 1 for 9"),
        (lambda boards: boards[:, 0] + np.nan, "the score NaN"),
        (lambda boards: boards @ np.ones(9), "size 9 is different from 18"),
        (lambda boards: None, "returned nothing"),
    ],
)
def test_a_bad_score_is_explained_before_any_folder_is_made(score, message):
    spy = Spy()
    spy.score = score
    with pytest.raises((ValueError, TypeError), match=message):
        afterstate.train(evaluator=spy)
    assert not Path("runs").exists()


@pytest.mark.parametrize("evaluator", [len, Spy, "table"])
def test_what_cannot_learn_is_refused(evaluator):
    with pytest.raises(TypeError, match="`evaluator` is"):
        afterstate.train(evaluator=evaluator)


def test_a_networks_setting_is_warned_of():
    with pytest.warns(RuntimeWarning, match="`layers` has no effect"):
        afterstate.train(evaluator={}, games=1, layers=[3])


def test_the_first_pickle_of_such_a_run_still_plays():
    run = pickle.loads((Path(__file__).parent / "fixtures" / "evaluator-1.pickle").read_bytes())
    assert afterstate.grade(run.model) == run.grade
