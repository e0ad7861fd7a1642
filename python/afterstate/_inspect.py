"""Questions about positions: their exact value, and what a player makes of them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import overload

from . import _html
from ._arenas import AnyGame, arena_of
from ._board import Board, board_in, wrap
from ._job import AnyPath, Job, path_of, seconds
from ._notation import Move
from ._player import Player, Who, game_of
from ._results import Json, aligned, known, read_line


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The `outcome` of a `position` under perfect play, for the side to move: win, draw or loss.

    `best` keeps it, and is `None` if the game is over. In Connect Four, `score` is Pascal Pons's:
    the sooner the win, the higher. The solver visited `nodes` positions; it remembers earlier ones.
    """

    position: str
    outcome: str
    score: int | None
    best: Move | None
    nodes: int

    def __str__(self) -> str:
        score = "" if self.score is None else f" (score {self.score})"
        best = "the game is over" if self.best is None else f"best move {self.best}"
        return f"{self.position}: a {self.outcome} for the side to move{score}; {best}"

    def _repr_html_(self) -> str:
        return _html.paragraph(str(self))


@dataclass(frozen=True, kw_only=True)
class MoveScore:
    """What a player makes of a `move`, for the side that plays it.

    A `score` is about 1 for a win and -1 for a loss; with `at_most`, a search showed only that the
    move is no better. `easy`, `hard` and functions give its `probability` instead.
    """

    move: Move
    score: float | None
    at_most: bool = False
    probability: float | None = None

    def _label(self) -> str:
        if self.score is not None:
            return f"{'≤' * self.at_most}{self.score:+.2f}"
        return "?" if self.probability is None else f"{self.probability:.0%}"


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """In `position` a player plays `best`, after `nodes` positions. `moves` has each legal one.

    A search reached `depth` plies, and expects the `line` of moves that begins with `best`.

    >>> analysis = afterstate.analyze("trained@depth=4", Board("connect4", "4455"))
    >>> analysis.line[0] == analysis.best, analysis.depth <= 4
    (True, True)
    """

    position: str
    best: Move | None
    nodes: int
    moves: list[MoveScore]
    depth: int | None = None
    line: tuple[Move, ...] = ()

    def _heading(self) -> str:
        verdict = "the game is over" if self.best is None else f"it plays {self.best}"
        line = f"; at depth {self.depth} it expects {' '.join(map(str, self.line))}"
        return f"{self.position}: {verdict}{line * bool(self.line)}"

    def _table(self) -> list[list[str]]:
        rows = [[str(each.move), each._label()] for each in self.moves]
        return rows and [["move", "opinion"], *rows]

    def __str__(self) -> str:
        return "\n".join([self._heading(), *aligned(self._table())])

    def _repr_html_(self) -> str:
        return _html.paragraph(self._heading()) + _html.table(self._table())


# A text is an iterable of texts too.
@overload
def solve(  # type: ignore[overload-overlap]
    board: Board | str,
    game: AnyGame | None = ...,
    *,
    time_limit: float = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> Solution: ...
@overload
def solve(
    board: Iterable[Board | str],
    game: AnyGame | None = ...,
    *,
    time_limit: float = ...,
    threads: int | None = ...,
    progress: bool = ...,
) -> list[Solution]: ...
def solve(
    board: Board | str | Iterable[Board | str],
    game: AnyGame | None = None,
    *,
    time_limit: float = 60,
    threads: int | None = None,
    progress: bool = True,
) -> Solution | list[Solution]:
    """The exact value of a board, or a list for many boards, which are solved on all cores.

    Text is a position of `game`. Each board may take `time_limit` seconds. Checkers has no solver.

    >>> solution = afterstate.solve(Board("connect4", "121212"))
    >>> solution.position, solution.outcome, solution.score, solution.best, solution.nodes < 10
    ('121212', 'win', 18, 1, True)
    >>> [each.outcome for each in afterstate.solve(["X../.O./...", "XO./.../..."])]
    ['draw', 'win']
    """
    if not isinstance(board, Board | Iterable):
        raise TypeError(f"give a Board, or a list of boards, not {board!r:.80}")
    is_one = isinstance(board, Board | str)
    given = [board] if isinstance(board, Board | str) else list(board)
    games = (each.game for each in given if isinstance(each, Board))
    arena = arena_of(next(games, None) if game is None else game)
    boards = [
        board_in(arena, each, "board" if is_one else f"board[{at}]")
        for at, each in enumerate(given)
    ]
    with Job(0, threads, progress) as job:
        found = json.loads(arena.solve(boards, seconds("time_limit", time_limit), job))
    found = [with_best(each, wrap(arena, it)) for each, it in zip(found, boards, strict=True)]
    solutions = [Solution(**known(Solution, {"score": None} | each)) for each in found]
    return solutions[0] if is_one else solutions


def analyze(
    player: Who,
    board: Board | str,
    game: AnyGame | None = None,
    *,
    picture: AnyPath | None = None,
    move_limit: float | None = None,
    seed: int = 0,
) -> Analysis:
    """A player's move, and its opinion of every legal one. `picture` is a PNG or SVG to draw.

    >>> analysis = afterstate.analyze("perfect", Board().after((0, 0)))
    >>> analysis.position, analysis.best, len(analysis.moves), analysis.nodes > 0
    ('X../.../... o', (1, 1), 8, True)
    >>> first = analysis.moves[0]
    >>> first.move, first.score, first.at_most, first.probability
    ((0, 1), -1.0, False, None)
    """
    if game is None:
        game = board.game if isinstance(board, Board) else game_of(player)
    asked = Player(player, game, seed=seed, move_limit=move_limit)
    arena, file = asked._arena, None if picture is None else path_of(picture)
    board = wrap(arena, board_in(arena, board, "board"))
    found = json.loads(arena.analyze(asked._agent, board._board, file, asked._job))
    moves = [MoveScore(**each | {"move": board._read(each["move"])}) for each in found["moves"]]
    read = {"moves": moves, "line": tuple(read_line(board, found.get("line", [])))}
    return Analysis(**known(Analysis, with_best(found, board) | read))


def with_best(data: Json, board: Board) -> Json:
    return data | {"best": data["best"] and board._read(data["best"])}
