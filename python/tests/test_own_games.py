import copy
import functools
import gc
import pickle
import random
import subprocess
import traceback
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT, command, random_boards
from gymnasium.utils.env_checker import check_env
from own_games import Coins, Count, Ring, TicTacToe, Triples
from pettingzoo.test import api_test

import afterstate
import afterstate.gymnasium
import afterstate.pettingzoo
from afterstate import Board, Player, Selector

FILE = Path(__file__).with_name("own_games.py")
STONES = f"{ROOT / 'examples' / 'stones.py'}:Stones"


def minimax_of(game):
    """The value for side 0, with no negation anywhere."""

    @functools.cache
    def value(position):
        if (outcome := game.outcome(position)) is not None:
            return outcome
        values = [value(game.after(position, move)) for move in game.moves(position)]
        return min(values) if game.turn(position) else max(values)

    return value


def refusal(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 1, done.stdout
    return done.stderr


@pytest.fixture(scope="module")
def coins(tmp_path_factory):
    return afterstate.train(Coins(), out=tmp_path_factory.mktemp("coins"))


@pytest.mark.parametrize(("game", "plies"), [(Coins(), 0), (Triples(), 6), (Triples(9), 0)])
def test_solve_agrees_with_plain_minimax(game, plies):
    value, boards = minimax_of(game), set(random_boards(game, 150))
    if plies:
        boards = [it for it in boards if len(it.state.other) >= plies][:20]
    assert len(boards) >= 20
    for board, solution in zip(boards, afterstate.solve(boards), strict=True):
        for_mover = value(board.state) * (1 - 2 * board.turn)
        assert solution.outcome == ["draw", "win", "loss"][for_mover]
        assert board.is_over or value(board.after(solution.best).state) == value(board.state)


def test_a_game_with_extra_turns_ends_unbeatable(coins):
    assert coins.grade.unbeatable
    # Against every opponent, by the rules alone.
    game, value = Coins(), minimax_of(Coins())

    @functools.cache
    def worst(board, side):
        if board.is_over:
            return game.outcome(board.state) * (1 - 2 * side)
        moves = [coins.model.choose(board)] if board.turn == side else board.moves
        return min(worst(board.after(move), side) for move in moves)

    assert [worst(Board(game), side) for side in (0, 1)] >= [
        value(game.start()),
        -value(game.start()),
    ]


def test_other_scores_follow_extra_turns_as_ours_do(coins):
    coins.model.save_onnx("coins.onnx")
    players = [Selector(coins.model.score, Coins()), Selector.from_onnx("coins.onnx", Coins())]
    assert [afterstate.grade(it).unbeatable for it in players] == [True, True]
    run = afterstate.train(
        Coins(), "classic", evaluator={}, games=20_000, exploration=0.5, caution=1
    )
    assert run.grade.mistakes < afterstate.grade("easy", Coins()).mistakes / 4


def test_tictactoe_in_python_has_the_exact_counts():
    name = f"{FILE}:TicTacToe"
    counts = [command("moves", "start", "--perft", n, "--game", name)[0]["nodes"] for n in (5, 9)]
    assert counts == [15_120, 127_872]
    grade = afterstate.grade("easy", TicTacToe())
    assert (grade.game, grade.positions, grade.value) == ("my-tictactoe", 4520, "draw")
    odds = grade.against["easy"]["first"]
    assert list(odds.values()) == pytest.approx([737 / 1260, 8 / 63, 121 / 420])
    assert str(Board(TicTacToe(), "1,1 0,2")).replace(" ", "").split() == [
        "|..O|",
        "|.X.|",
        "|...|",
    ]


def test_a_listed_game_is_asked_nothing_more():
    game = Triples(8)
    afterstate.check_game(game)
    game.fails_at = game.calls + 1
    assert afterstate.train(game, games=3000, layers=[8]).grade.positions > 1000


def test_a_large_game_learns_and_repeats_whatever_the_threads():
    runs = [afterstate.train(Triples(), games=600, threads=n, interval=600) for n in (1, 2)]
    assert runs[0].model == runs[1].model
    assert (runs[0].grade.unbeatable, runs[0].grade.matches[0].opponent) == (None, "easy")
    assert runs[0].grade.matches[0].score > 0.8


def test_the_greedy_shortcut_learns_what_a_search_does():
    class Searched(Triples):
        """A game that speaks of reversible moves is left to the search."""

        def is_reversible(self, claims, number):
            return False

    runs = [afterstate.train(game, games=400, interval=400) for game in (Triples(), Searched())]
    logs = [Path(run.folder, "games.csv").read_bytes() for run in runs]
    assert logs[0] == logs[1]


def test_a_position_outlives_the_memory_of_it():
    chance = random.Random(0)
    digits = tuple(chance.randrange(10) for _ in range(290))
    board = Board(Count()).after(*digits)
    afterstate.match("easy", "easy", Count(), games=100)
    gc.collect()
    assert board.state == digits
    assert (
        board.after(7) == Board(Count(), (*digits, 7)) == pickle.loads(pickle.dumps(board.after(7)))
    )


def test_an_exception_keeps_its_traceback_the_position_and_the_run():
    game = Triples(24)
    afterstate.check_game(game)
    game.fails_at = game.calls + 60_000
    with pytest.raises(
        ValueError, match=r"saved after [\d,]+ games.*failed in Claims\(.*a slip"
    ) as caught:
        afterstate.train(game, games=1500, interval=1500, out="run")
    assert isinstance(caught.value.__cause__, KeyError)
    assert traceback.extract_tb(caught.value.__cause__.__traceback__)[-1].name == "after"
    whole = afterstate.train(game, games=1500, interval=1500)
    assert afterstate.resume("run", game=game).model == whole.model


def test_the_command_prints_the_traceback():
    told = refusal("train", "--game", f"{FILE}:Triples(fails_at=3000)")
    assert "triples failed in Claims(" in told
    assert 'raise KeyError("a slip")' in told


def test_ctrl_c_in_the_rules_is_ctrl_c():
    class Stopped(Triples):
        def after(self, claims, number):
            if self.fails_at:
                raise KeyboardInterrupt
            return super().after(claims, number)

    afterstate.check_game(game := Stopped())
    game.fails_at = True
    with pytest.raises(KeyboardInterrupt):
        afterstate.match("easy", "easy", game, seed=5)


def test_positions_that_recur_are_drawn_by_the_games_own_rule():
    assert Board(Ring()).after(*["up", "down"] * 2).is_over
    patient = type("Patient", (Ring,), {"occurrences_to_draw": None, "reversible_plies_to_draw": 6})
    line = [Board(patient()).after(*["up", "down"] * pairs) for pairs in (2, 3)]
    assert [(it.is_over, it.winner) for it in line] == [(False, None), (True, None)]
    assert afterstate.train(Ring(), games=2000).grade.matches[0].losses == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": lambda _: [0, 12, 0, 0]}, "must be hashable"),
        ({"start": lambda _: (0, 12, 0, 1)}, "side 0 to move"),
        ({"turn": lambda _, at: -at[3]}, "`turn` must give 0 or 1, not -1"),
        ({"outcome": lambda _, at: at[0] == at[1]}, "must give None, 1, 0 or -1, not False"),
        ({"moves": lambda _, at: [1] * (at[0] < 5)}, "a pass is a move"),
        ({"moves": lambda _, at: random.sample([1, -1], 2)}, "another list"),
        ({"features": lambda _, at: [at[2]]}, "turns on input -"),
        ({"write_move": lambda _, at, move: str(abs(move))}, "read back as itself"),
        ({"symmetries": 2}, "needs `mirror`"),
        (
            {"symmetries": 2, "mirror": lambda _, at, nth: (12 - at[1], 12 - at[0], *at[2:])},
            "`mirror`",
        ),
        (
            {"write_position": lambda _, at: "x", "read_position": lambda g, _: g.start()},
            "give back",
        ),
        ({"grid": lambda _, at: [[1, 2], [3]]}, "same number of cells"),
        ({"name": "other.py:Game"}, "change it"),
    ],
)
def test_no_job_answers_for_a_broken_game(change, message):
    broken = type("Broken", (Coins,), change)
    for job in afterstate.check_game, Board, afterstate.train:
        with pytest.raises(ValueError, match=message):
            job(broken())


def test_moves_are_the_games_own_and_text_is_their_names():
    board = Board(Triples()).after(0, "2")
    assert (board.position, board.state.own, board.moves[0]) == ("1 2", {0}, 2)
    assert Player(lambda it: it.moves[-1], Triples())(board) == 24
    assert [it.move for it in afterstate.analyze("easy", board).moves] == board.moves
    with pytest.raises(ValueError, match="1 is not a legal move"):
        board.after(1)
    assert (
        Board(Coins(), "-1 2 -2")
        == Board(Coins(), "(2, 9, -3, 1)")
        == Board(Coins(), (2, 9, -3, 1))
    )
    with pytest.raises(ValueError, match="no moves lead from the start"):
        Board(Coins(), "(2, 9, 50, 1)")


def test_games_of_one_name_do_not_mix():
    with pytest.raises(ValueError, match="another game"):
        Player("hard", Coins())(Board(Coins((1, 2, 3))))


@pytest.mark.parametrize("name", ["my game.py", "GAME.PY:Stones", "game.py: Stones()"])
def test_a_file_is_named_as_people_save_it(name):
    source = (ROOT / "examples" / "stones.py").read_text()
    Path(name.partition(":")[0]).write_text(source, "utf-8-sig", newline="\r\n")
    assert Board(name).moves == [1, 2, 3]


def test_no_file_names_code_to_run(coins):
    Path("evil.py").write_text("open('ran', 'w')")
    Path("recipe.toml").write_text('game = "evil.py:Game"')
    assert "name the game yourself" in refusal("train", "--recipe", "recipe.toml")
    assert "name the game yourself" in refusal("grade", coins.folder)
    with pytest.raises(ValueError, match="no file can name code"):
        afterstate.train(recipe="recipe.toml")
    data = (coins.folder / "model.safetensors").read_bytes()
    Path("e.py").write_text("open('ran', 'w')")
    Path("model.safetensors").write_bytes(data.replace(b"coins", b"e.py:"))
    with pytest.raises(ValueError, match="no file can name code"):
        afterstate.grade("model.safetensors")
    assert not Path("ran").exists()


def test_every_command_takes_a_game_in_python():
    def ask(*words):
        return command(*words, "--game", STONES)

    assert ask("train", "--out", "run", "--games", 5000)[0]["grade"]["unbeatable"]
    assert ask("train", "--recipe", "classic", "--games", 100)[0]["games"] == 100
    assert ask("grade", "run")[0]["mistakes"] == 0
    assert [it["after"] for it in ask("moves", "(2, 1)")[0]["moves"]] == ["(1, 0)", "(0, 0)"]
    assert ask("solve", "3 3")[0]["best"] == ask("analyze", "run@depth=4", "3 3")[0]["best"] == "3"
    assert ask("match", "run", "easy", "--record", "games.jsonl", "--games", 20)[0]["score"] > 0.9
    assert len(ask("review", "games.jsonl", "--player", "run")) == 20
    bot = f"exec:python3 {ROOT / 'examples' / 'bot.py'}"
    engine = f"ugi:{COMMAND} engine run --game {STONES}"
    rows = ask("tournament", engine, bot, "easy", "--games", 20)
    assert [(it["unbeatable"], it["forfeits"]) for it in rows] == [
        (True, 0),
        (False, 0),
        (False, 0),
    ]
    assert ask("compare", "quick", "--seeds", 2)[0]["unbeatable"] == 2
    assert ask("export", "run", "--onnx", "run.onnx")[0]["width"] == 22
    play = [COMMAND, "play", "run", "--game", STONES]
    assert (
        "You lose." in subprocess.run(play, input="1\n" * 21, capture_output=True, text=True).stdout
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [Coins(), Triples()])
def test_the_environments_checks_pass(game):
    api_test(afterstate.pettingzoo.env(game), num_cycles=100)
    check_env(afterstate.gymnasium.Env(game, "easy"), skip_render_check=True)


def test_the_environments_follow_extra_turns(coins):
    env, turns = afterstate.pettingzoo.Env(Coins()), []
    act = afterstate.pettingzoo.policy(coins.model, Coins())
    assert env.action_space("player_0").n == 4
    while not env.board.is_over:
        turns.append(env.board.turn)
        assert env.agent_selection == f"player_{turns[-1]}"
        expected = env.board.after(coins.model.choose(env.board))
        env.step(act(env.last()[0]))
        assert copy.deepcopy(env).board == expected
    assert (np.diff(turns) == 0).any()
    assert env.rewards["player_0"] == minimax_of(Coins())(Coins().start())

    alone = afterstate.gymnasium.Env(Coins(), "easy", first="opponent")
    for seed in range(20):
        alone.reset(seed=seed)
        while not alone.board.is_over:
            assert alone.board.turn == 1
            alone.step(alone.action_masks().argmax())


def test_self_play_gives_the_games_inputs():
    data = afterstate.self_play("easy", Coins(), games=5)
    assert np.flatnonzero(data.boards[0]).tolist() == Coins().features(Coins().start())
    assert set(data.moves) <= {0, 1, 2, 3}
