import dataclasses
import json
from pathlib import Path

from . import _native
from ._arenas import AnyGame
from ._job import AnyPath, Job, path_of, seconds
from ._plan import Openings, match_plan
from ._player import Player, Who, game_of
from ._referee import USUAL_MOVE_LIMIT, Ask, Referee
from ._results import Grade, Match, read_grade, read_match

USUAL_HUNT = 3.0
AS_X = "If it takes itself for X, give it as `Player(function, game, as_x=True)`."


def grade(
    player: Who,
    game: AnyGame | None = None,
    *,
    positions: AnyPath | None = None,
    hunt: float | None = None,
    keep_going: bool = False,
    move_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> Grade:
    """Measures a player against the truth, on the whole game where it can be walked.

    `player` is anything that `Player` takes. A function is asked once in each position, so it
    should play the same move there every time. `positions` is the file of `grade --positions`.
    With `keep_going`, it forfeits where it fails to move. `move_limit` is as in `Player`.
    Where the game cannot be walked, it looks `hunt` seconds for a game that beats the player: 3
    unless there are `positions`.

    >>> grade = afterstate.grade(lambda board: board.moves[0], "tictactoe")
    >>> grade.game, grade.positions, grade.unbeatable, grade.mistakes > 1000
    ('tictactoe', 4520, False, True)
    >>> loser = ["first", "second"].index(grade.losing_seat)
    >>> Board().after(*grade.losing_line).winner == 1 - loser
    True
    """
    judged = Player(player, game, move_limit=move_limit)
    file = None if positions is None else path_of(positions)
    hunt = USUAL_HUNT * (file is None) if hunt is None else hunt and seconds("hunt", hunt)
    with Job(seed, threads_for([judged], threads), progress) as job, Referee() as referee:
        needs_no_hint = keep_going or is_shown_as_x(judged) or judged._arena.rules is not None
        if isinstance(judged._agent, tuple) and not needs_no_hint:
            return grade_function(judged._arena, *judged._agent, file, hunt, job)
        seat = referee.forgiving(judged._agent) if keep_going else judged._agent
        found = judged._arena.grade(seat, file, bool(keep_going), hunt, job)
        return read_grade(json.loads(found), judged.game)


def is_shown_as_x(player: Player) -> bool:
    return is_shown_as_x(player._who) if isinstance(player._who, Player) else player._as_x


def grade_function(
    arena: _native.Arena, name: str, ask: Ask, file: Path | None, hunt: float, job: Job
) -> Grade:
    """Its grade, with a hint if only its moves as O are bad."""
    moves_as_x: dict[bytes, str] = {}

    def grade_of(choose: Ask) -> Grade:
        found = arena.grade((name, choose), file, False, hunt, job)
        return read_grade(json.loads(found), arena.game)

    def noting(board: _native.Board) -> str:
        move = ask(board)
        if board.turn == 0:
            moves_as_x[board.cells()] = move
        return move

    found = grade_of(noting)
    if arena.game == "checkers" or {slip.board.turn for slip in found.worst} != {1}:
        return found
    if found.against is None:
        return dataclasses.replace(found, hint=f"Its worst mistakes are all made as O. {AS_X}")

    # Where the game is walked, it is cheap to be sure: let `perfect` make O's moves.
    perfect = arena.agent("perfect", USUAL_MOVE_LIMIT)

    def only_as_x(board: _native.Board) -> str:
        return arena.choose(perfect, board, Job()) if board.turn else moves_as_x[board.cells()]

    if grade_of(only_as_x).mistakes:
        return found
    return dataclasses.replace(found, hint=f"It makes mistakes only as O. {AS_X}")


def match(
    player: Who,
    opponent: Who,
    game: AnyGame | None = None,
    *,
    games: int | None = None,
    openings: Openings | None = None,
    random_plies: int | None = None,
    record: AnyPath | None = None,
    keep_going: bool = False,
    move_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
) -> Match:
    """Plays pairs of games from varied openings, with the sides swapped, and scores `player`.

    `openings` is a file, or a list of boards or their texts; `random_plies` opens each pair with
    that many random moves instead. `record` is a file to save the games in. With `keep_going`, a
    player that fails forfeits that game. `move_limit` is as in `Player`.

    >>> result = afterstate.match("perfect", "hard", "tictactoe", games=100)
    >>> result.opponent, result.games, result.losses, result.wins + result.draws
    ('hard', 100, 0, 100)
    >>> 0.5 < result.interval[0] < result.score and result.elo > 0 and result.distinct > 50
    True
    >>> result = afterstate.match("easy", lambda board: None, openings=["X../.../..."], keep_going=True)
    >>> result.openings, result.forfeits, result.failure
    ('the 1 opening given', 0, None)
    >>> result.opponent_forfeits, sorted(result.opponent_failure)
    (2, ['cause', 'position'])
    """
    if game is None:
        game = game_of(player) or game_of(opponent)
    own, other = (Player(who, game, move_limit=move_limit) for who in (player, opponent))
    plan = match_plan(own._arena, games, openings, random_plies, record, keep_going)
    with Job(seed, threads_for([own, other], threads), progress) as job, Referee() as referee:
        seats = [referee.forgiving(it._agent) if keep_going else it._agent for it in (own, other)]
        return read_match(json.loads(own._arena.play_match((seats[0], seats[1]), plan, job)))


def threads_for(players: list[Player], threads: int | None) -> int | None:
    """One thread asks a function its questions in the same order every time."""
    return 1 if any(isinstance(player._agent, tuple) for player in players) else threads
