"""A game of the user's, in the form that the native module calls. There a position is a *state*."""

import ast
import contextlib
import functools
import itertools
import random
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._game import AnyMove, Game, Position, defines
from ._job import whole

MOST_FEATURES = 100_000
REHEARSED_PLIES = 500
# Finding a game's moves looks at this many positions.
SEARCHED_FOR_MOVES = 250_000
EMPTY_CELLS = {"", " ", ".", "None"}


class Rules:
    """What any such game has. Each function takes a state first."""

    name: str
    feature_count: int
    symmetries = 1
    occurrences_to_draw: int | None = None
    reversible_plies_to_draw: int | None = None
    start: Position
    moves: Callable[[Position], Any]
    after: Callable[[Position, AnyMove], Position]
    # Gives the turn and the outcome. A finished position's turn may be `None`.
    status: Callable[[Position], tuple[int | None, int | None]]
    # Gives the inputs that hold. A game of OpenSpiel's has its `Shortcuts` instead.
    features: Callable[[Position], Any] | None = None
    openspiel: object = None
    # Gives a plain value that equal positions share, which a plain state is already.
    identity: Callable[[Position], object] | None
    has_plain_states: bool
    draw: Callable[[Position], str]
    write_moves: Callable[[Position, list[AnyMove]], list[str]]
    mirror: Callable[[Position, int], Position] | None = None
    is_reversible: Callable[[Position, AnyMove], bool] | None = None
    grid: Callable[[Position], list[list[str]]] | None = None
    # Without these, a position is written as the moves that lead to it.
    write_position: Callable[[Position], str] | None = None
    # Gives the state, or else why the text is none.
    read_position: Callable[[str], tuple[Position, str | None]] | None = None

    @property
    def action_count(self) -> int:
        """The size of an environment's action space."""
        raise NotImplementedError

    def actions(self, state: Position) -> list[int]:
        """The environments' action for each legal move."""
        raise NotImplementedError

    def board(self, arena: _native.Arena, state: Position) -> _native.Board:
        return arena.board_of_state(state)

    def lent(self, state: Position) -> Position:
        """A state that the user may keep."""
        return state

    def blame(self, raised: BaseException, state: Position) -> tuple[str, str]:
        """A message with the position, and the traceback of the user's own code."""
        lines = traceback_of(raised)
        cause = traceback.format_exception_only(raised)[-1].strip() if lines else raised
        position = state if self.has_plain_states else state.history()
        return f"{self.name} failed in {position!r:.500}: {cause}", lines

    def random_games(self, plies: int) -> Iterator[Position]:
        """This many open positions, the same each time. The features of models depend on them."""
        chance, state = random.Random(0), self.start
        for _ in range(plies):
            yield state
            with self.blaming(state):
                moves = list(self.moves(state))
                state = (
                    self.after(state, moves[int(chance.random() * len(moves))])
                    if moves
                    else self.start
                )
            with self.blaming(state):
                state = state if self.status(state)[1] is None else self.start

    @contextlib.contextmanager
    def blaming(self, state: Position) -> Iterator[None]:
        try:
            yield
        except Exception as raised:
            raise ValueError(self.blame(raised, state)[0]) from raised


class PythonRules(Rules):
    has_plain_states = True

    def __init__(self, game: Game) -> None:
        self.game, self.name = game, name_of(game)
        if not hasattr(game, "feature_count"):
            raise TypeError(f"{self.name} needs `feature_count`, the number of its inputs")
        self.feature_count = whole(
            "feature_count", constant(game, "feature_count"), 1, MOST_FEATURES
        )
        self.symmetries = whole("symmetries", constant(game, "symmetries"), 1, 1000)
        for rule in "occurrences_to_draw", "reversible_plies_to_draw":
            limit = constant(game, rule)
            setattr(self, rule, None if limit is None else whole(rule, limit, 1, 10_000))
        self.moves, self.after, self.features = game.moves, game.after, game.features
        self.mirror, self.draw, self.identity = game.mirror, game.draw, lambda state: state
        self.status = status_of(game)
        self.write_moves = lambda state, moves: [str(game.write_move(state, it)) for it in moves]
        if defines(game, "is_reversible"):
            self.is_reversible = game.is_reversible
        if defines(game, "grid"):
            self.grid = lambda state: [list(map(cell_text, row)) for row in game.grid(state)]
        with self.blaming("start"):
            self.start = game.start()
            if self.status(self.start) != (0, None):
                raise ValueError("`start` must be an open position with side 0 to move")
        self._choose_notation(self._rehearse())

    def _rehearse(self) -> list[Position]:
        """The native module asks each question once, so it cannot see an answer change."""
        known: dict[Position, list[AnyMove]] = {}
        for state in self.random_games(REHEARSED_PLIES):
            with self.blaming(state):
                try:
                    before = hash(state)
                except TypeError as error:
                    raise ValueError(
                        f"a position must be hashable, as a tuple is; {error}"
                    ) from None
                moves = list(self.moves(state))
                if known.setdefault(state, moves) != moves or list(self.moves(state)) != moves:
                    raise ValueError(
                        "`moves` gives another list when it is asked again; sort any set"
                    )
                if any(
                    self.after(state, it) != self.after(state, it) for it in moves[:1] + moves[-1:]
                ):
                    raise ValueError("`after` gives positions that differ when it is asked twice")
                if hash(state) != before:
                    raise ValueError(
                        "`after` must leave its position unchanged, and give a new one"
                    )
        return list(known)

    def _choose_notation(self, samples: Sequence[Position]) -> None:
        game = self.game
        if defines(game, "write_position") != defines(game, "read_position"):
            if defines(game, "read_position"):
                raise TypeError(f"{self.name} has `read_position`, so it needs `write_position`")
        elif defines(game, "write_position"):
            self.write_position = game.write_position
            self.read_position = functools.partial(attempt, game.read_position)
            return
        read = functools.partial(attempt, functools.partial(read_tuple, self.start))
        if all(repr(it).isascii() and read(repr(it)) == (it, None) for it in samples[:50]):
            self.write_position, self.read_position = repr, read

    @functools.cached_property
    def _numbering(self) -> tuple[dict[AnyMove, int], int]:
        """Each move's action, and how many spare ones follow, for moves that were not met."""
        seen, unplayed, moves = {self.start}, [self.start], dict[AnyMove, None]()
        while unplayed and len(seen) < SEARCHED_FOR_MOVES:
            with self.blaming(state := unplayed.pop()):
                legal = list(self.moves(state)) if self.status(state)[1] is None else []
                moves.update(dict.fromkeys(map(hashable, legal)))
                fresh = dict.fromkeys(self.after(state, move) for move in legal)
                unplayed += (after for after in fresh if after not in seen)
                seen.update(fresh)
        for state in self.random_games(20_000 if unplayed else 0):
            moves.update(dict.fromkeys(map(hashable, self.moves(state))))
        try:
            ordered = sorted(moves)
        except TypeError:
            ordered = list(moves)
        return {move: at for at, move in enumerate(ordered)}, len(moves) // 8 + 8 if unplayed else 0

    @property
    def action_count(self) -> int:
        return len(self._numbering[0]) + self._numbering[1]

    def actions(self, state: Position) -> list[int]:
        known, spare = self._numbering[0], itertools.count(len(self._numbering[0]))
        moves = map(hashable, self.moves(state))
        actions = [known[move] if move in known else next(spare) for move in moves]
        if max(actions) >= self.action_count:
            raise ValueError(f"{state!r:.500} has too many moves that random games never met")
        return actions


def traceback_of(raised: BaseException) -> str:
    """Its lines outside this package, each after a line break; nothing if it has none."""
    frames, ours = traceback.extract_tb(raised.__traceback__), Path(__file__).parent
    theirs = [frame for frame in frames if Path(frame.filename).parent != ours]
    if not theirs and not isinstance(raised, SyntaxError):
        return ""
    lines = "".join(traceback.format_list(theirs) + traceback.format_exception_only(raised))
    return f"\nTraceback (most recent call last):\n{lines.rstrip()}"


def constant(game: Game, name: str) -> object:
    value = getattr(game, name)
    return value() if callable(value) else value


def name_of(game: Game) -> str:
    """A model of the game must never be taken for one of ours, nor name a file to run."""
    name = " ".join(str(constant(game, "name") or type(game).__name__.lower()).split())
    if _native.is_python_game(name):
        raise ValueError(f"the name {name!r} reads like FILE.py:CLASS or openspiel:NAME; change it")
    try:
        _native.Arena(name)
    except ValueError:
        return name
    return f"my-{name}"


def status_of(game: Game) -> Callable[[Position], tuple[int | None, int | None]]:
    turn_of, outcome_of = game.turn, game.outcome

    def status(state: Position) -> tuple[int | None, int | None]:
        turn, outcome = turn_of(state), outcome_of(state)
        if outcome is None:
            if turn not in (0, 1):
                raise ValueError(f"`turn` must give 0 or 1, not {turn!r:.80}")
            return int(turn), None
        if outcome not in (1, 0, -1) or isinstance(outcome, bool):
            raise ValueError(f"`outcome` must give None, 1, 0 or -1, not {outcome!r:.80}")
        return int(turn) if turn in (0, 1) else None, int(outcome)

    return status


def cell_text(cell: object) -> str:
    return "" if str(cell) in EMPTY_CELLS else str(cell)


def hashable(move: AnyMove) -> AnyMove:
    return tuple(move) if isinstance(move, list) else move


def attempt(read: Callable[[str], Position], text: str) -> tuple[Position, str | None]:
    """Text is first tried as a position and then as moves, so any failure only rules out the first."""
    try:
        return read(text), None
    except ValueError as error:
        return None, str(error)
    except Exception as error:
        return None, f"`read_position` cannot read {text!r:.80}: {error!r}"


def read_tuple(start: Position, text: str) -> Position:
    """Only the whole form counts, since `3,1` may be a move."""
    with contextlib.suppress(ValueError, SyntaxError):
        value = ast.literal_eval(text)
        if repr(value).replace(" ", "") == text.replace(" ", "") and is_like(value, start):
            return value
    raise ValueError(f"write a position as {start!r:.200}, or the moves from the start")


def is_like(value: object, start: Position) -> bool:
    return type(value) is type(start) is tuple and len(value) == len(start)
