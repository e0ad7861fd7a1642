import contextlib
import csv
import importlib
import itertools
import pickle
import shlex
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import COMMAND, ROOT, command

import afterstate
from afterstate import Board, Player

BOT = "exec:" + shlex.join([sys.executable, str(ROOT / "examples" / "bot.py")])
MUTE = "exec:" + shlex.join([sys.executable, "-c", "import time; time.sleep(600)"])
# The shortest tournament that is long enough to be stopped.
BRIEF = {"games": 10, "grade": False}


def first_free(board):
    return board.moves[0]


def middle(board):
    """What examples/bot.py plays."""
    return board.moves[len(board.moves) // 2]


def spin(_):
    while True:
        with contextlib.suppress(Exception):
            sum(range(1000))


def shrugs_off_one_alarm(_):
    with contextlib.suppress(BaseException):
        time.sleep(600)
    time.sleep(600)


class UnprintableError(Exception):
    def __str__(self):
        raise RuntimeError


def throw(error):
    raise error


def by_player(result):
    return {row["player"]: row for row in result.rows}


def games_of(result):
    with (result.folder / "games.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_table_and_the_folder_are_the_commands_and_either_goes_on_from_the_other():
    players = ["hard", "easy", "easy", BOT]
    result = afterstate.tournament(players, games=6, seed=4, out="ours")
    assert result.rows == command("tournament", *players, "--games", 6, "--seed", 4, "--out", "its")
    files = {path.name: path.read_bytes() for path in Path("its").iterdir()}
    assert files == {path.name: path.read_bytes() for path in result.folder.iterdir()}

    longer = command("tournament", *players, "--games", 10, "--seed", 4, "--out", "ours")
    assert afterstate.tournament(players, games=10, seed=4, out="its").rows == longer
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (lambda _: {}["key"], "KeyError: 'key'"),
        (lambda _: (7, 7), "off the board"),
        (lambda _: None, "None is not a move"),
        (lambda _: "\udc80" * 100_000, "past the limit"),
        (lambda _: sys.exit(3), "SystemExit: 3"),
        (lambda _: throw(UnprintableError()), "UnprintableError"),
        (lambda _: throw(GeneratorExit("\udc80")), "GeneratorExit"),
        (lambda _: time.sleep(600), "no answer in 0.3s"),
        (spin, "no answer in 0.3s"),
        (shrugs_off_one_alarm, "no answer in 0.3s"),
    ],
)
def test_a_broken_function_loses_that_game_and_nothing_else(broken, cause):
    def mostly_sound(board):
        return broken(board) if board == Board() else middle(board)

    def play(third, **options):
        players = {"a": first_free, "b": "hard", "c": third}
        return afterstate.tournament(players, games=2, random_plies=0, **options)

    result, sound = play(mostly_sound, move_limit=0.3, threads=3), play(middle)
    rows = by_player(result)
    assert [rows[name]["forfeits"] for name in "abc"] == [0, 0, 2]
    assert rows["c"]["failure"]["position"] == Board().position
    assert cause in rows["c"]["failure"]["cause"]
    assert cause in rows["c"]["ungraded"]
    assert rows["a"]["mistakes"] == by_player(sound)["a"]["mistakes"] > 0
    for game, twin in zip(games_of(result), games_of(sound), strict=True):
        assert game["result"] == "second" if game["first"] == "c" else game == twin
    assert "c forfeited 2 games" in str(result)


def test_off_the_main_thread_a_late_answer_is_still_a_forfeit():
    players = {"late": lambda board: time.sleep(0.4) or first_free(board), "easy": "easy"}
    with ThreadPoolExecutor() as pool:
        call = pool.submit(afterstate.tournament, players, games=2, move_limit=0.3, grade=False)
    assert [row["forfeits"] for row in call.result().rows] == [0, 2]


def test_the_callers_alarm_and_handlers_are_put_back():
    before = signal.signal(signal.SIGALRM, print), signal.getsignal(signal.SIGINT)
    signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        afterstate.tournament([first_free, middle], **BRIEF)
    finally:
        left, handler = signal.setitimer(signal.ITIMER_REAL, 0)[0], signal.getsignal(signal.SIGALRM)
        signal.signal(signal.SIGALRM, before[0])
    assert (900 < left < 1000, handler, signal.getsignal(signal.SIGINT)) == (True, print, before[1])


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("caught", [(), BaseException])
def test_ctrl_c_saves_and_is_no_forfeit_even_if_the_function_catches_it(threads, caught):
    calls = itertools.count()

    def interrupted_once(board):
        if next(calls) == 40:
            with contextlib.suppress(caught):
                signal.raise_signal(signal.SIGINT)
        return middle(board)

    players = [interrupted_once, first_free, "easy"]
    with pytest.raises(KeyboardInterrupt, match="out='stopped'"):
        afterstate.tournament(players, **BRIEF, threads=threads, out="stopped")
    # Games are saved in order, and among several threads the first may be the last to end.
    has_games = threads == 1 or Path("stopped/games.csv").exists()
    if has_games:
        assert 1 < len(Path("stopped/games.csv").read_text().splitlines()) < 31
    resumed = afterstate.tournament(players, **BRIEF, out="stopped")
    so_far = next(calls)
    whole = afterstate.tournament(players, **BRIEF)
    assert (resumed.rows, games_of(resumed)) == (whole.rows, games_of(whole))
    if has_games:
        assert so_far - 40 < next(calls) - so_far, "it went on, and did not begin again"


def test_a_function_that_was_changed_does_not_get_the_old_ones_table():
    afterstate.tournament({"a": lambda board: board.moves[0], "b": "easy"}, **BRIEF, out="t")
    with pytest.raises(ValueError, match="another player under the name `a`"):
        afterstate.tournament({"a": lambda board: board.moves[-1], "b": "easy"}, **BRIEF, out="t")


@pytest.mark.parametrize(
    ("players", "options", "kind", "cause"),
    [
        (["easy"], {}, ValueError, "2 to 200 players, not 1"),
        ("easy", {}, TypeError, "a dict from a name"),
        ({"a": "easy", "b": "hrad"}, {}, ValueError, r"players\['b'\]: .*not a player"),
        ({"a": "easy", "b": 3}, {}, TypeError, r"players\['b'\]: a player is"),
        (["easy", "hard"], {"move_limit": float("nan")}, ValueError, "^`move_limit` must be"),
        (["easy", "hard"], {"ray": 4}, TypeError, "True or an address"),
        (["easy"] * 200, {"games": 10**6}, ValueError, "100,000,000 games at most"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_folder(players, options, kind, cause):
    with pytest.raises(kind, match=cause):
        afterstate.tournament(players, **options)
    assert not list(Path().glob("runs/*"))


def test_names_and_causes_stay_text():
    players = {"<b>\x1b[2J": lambda _: throw(ValueError("<i>\x1b[2J")), "配方": "easy"}
    result = afterstate.tournament(players, **BRIEF)
    assert "\x1b" not in str(result)
    assert not any(tag in result._repr_html_() for tag in ["<b>", "<i>"])
    assert "data:image/svg+xml" in result._repr_html_()
    heading, chinese, _ = str(result).splitlines()[:3]
    assert len(heading) == len(chinese) + 2


def test_a_program_plays_in_every_call_and_does_not_outlive_it():
    before = psutil.Process().children()
    assert afterstate.grade(BOT) == afterstate.grade(middle)
    assert afterstate.match(BOT, "easy", games=20) == afterstate.match(middle, "easy", games=20)
    assert afterstate.analyze(BOT, Board()).best == Player(BOT)(Board()) == (1, 1)
    moves = [afterstate.self_play(who, games=9).moves.tolist() for who in (BOT, middle)]
    assert moves[0] == moves[1]
    assert pickle.loads(pickle.dumps(Player(BOT, move_limit=30)))(Board()) == (1, 1)
    assert set(psutil.Process().children()) <= set(before)


def test_the_installed_command_is_an_engine():
    engine = "ugi:" + shlex.join([str(COMMAND), "engine", "trained"])
    inside = afterstate.match("trained", "hard", games=20)
    assert afterstate.match(engine, "hard", games=20) == inside
    assert command("match", engine, "hard", "--games", 20)[0]["score"] == inside.score


@pytest.mark.parametrize("silent", [MUTE, Player(MUTE), spin, Player(spin, move_limit=600)])
def test_a_calls_move_limit_holds_for_programs_and_functions(silent):
    with pytest.raises(ValueError, match=r"(?s)failed in.*no answer in (200ms|0.2s)"):
        afterstate.grade(silent, move_limit=0.2)
    result = afterstate.match(silent, "easy", games=2, move_limit=0.2, keep_going=True)
    assert (result.losses, result.forfeits, result.opponent_forfeits) == (2, 2, 0)


def test_the_benchmarks_field_gives_one_table(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    benchmark = importlib.import_module("tournament")
    silent = benchmark.Silent()
    players = benchmark.field(tmp_path, functions=3) | {"silent": Player(silent, move_limit=0.01)}
    rows = by_player(afterstate.tournament(players, games=2))
    broken = {"crashes", "raises", "illegal", "silent"}
    assert set(list(rows)[-4:]) == broken
    for name, row in rows.items():
        assert (row["forfeits"] > 0) == (row["mistakes"] is None) == (name in broken)
    assert rows["perfect"]["mistakes"] == 0
    assert rows["ONNX"]["mistakes"] == rows["trained"]["mistakes"]
    assert rows["C"]["mistakes"] == afterstate.grade(lambda board: board.moves[-1]).mistakes
    assert silent.waited > 0
