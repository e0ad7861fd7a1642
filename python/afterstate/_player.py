import os
from collections.abc import Callable
from typing import TypeAlias

from . import _native
from ._board import Board, unwrap, wrap
from ._job import AnyPath, Job, arena_of, name_of
from ._model import Model
from ._notation import Move, read_move, write_move

Who: TypeAlias = AnyPath | Model | Callable[[Board], Move]


class Player:
    """Anything that chooses moves. Call it with a board.

    `who` is a name of the command line (`"hard"`, `"trained@depth=4"`, a path), a `Model`, or a
    function from a board to a move. `search`, such as `"nodes=20000"`, is what would follow the
    `@`. `game` defaults to the model's, else tic-tac-toe. `seed` fixes its random choices.

    >>> player = Player("trained", "connect4", search="depth=4")
    >>> player(Board(player.game, "12121"))
    1
    """

    def __init__(
        self, who: Who, game: str | None = None, *, search: str = "", seed: int = 0
    ) -> None:
        self._arguments = who, game, search
        self._arena = arena = arena_of(game_of(who) if game is None else game)
        self._job = Job(seed)
        self._agent: _native.Agent | tuple[str, Callable[[_native.Board], str]]
        if isinstance(who, Model):
            self._agent = arena.agent_from_model(who._model, search)
        elif isinstance(who, str | os.PathLike):
            self._agent = arena.agent(name_of(who) + (f"@{search}" if search else ""))
        elif not callable(who):
            raise TypeError(f"a player is a name, a path, a Model or a function, not {who!r:.80}")
        elif search:
            raise ValueError("only a name or a Model can be given a search; leave out `search`")
        elif isinstance(who, Player):
            if who.game != arena.game:
                raise ValueError(f"this player plays {who.game}, not {arena.game}")
            self._agent, self._job = who._agent, Job(seed or who._job.seed)
        else:
            name, game = getattr(who, "__name__", type(who).__name__), arena.game
            self._agent = name, lambda board: write_move(who(wrap(arena, board)), game)

    @property
    def game(self) -> str:
        """The name of the game that it plays."""
        return self._arena.game

    def __call__(self, board: Board) -> Move:
        return read_move(self._choose(unwrap(board)))

    def _choose(self, board: _native.Board) -> str:
        return self._arena.choose(self._agent, board, self._job)

    def _with_seed(self, seed: int) -> "Player":
        """A copy whose moves leave this player as it is."""
        player = Player.__new__(Player)
        vars(player).update(vars(self), _job=Job(seed))
        if isinstance(self._agent, _native.Agent):
            player._agent = self._agent.copy()
        return player

    def __getstate__(self) -> tuple[Who, str | None, str, int]:
        return *self._arguments, self._job.seed

    def __setstate__(self, state: tuple[Who, str | None, str, int]) -> None:
        who, game, search, seed = state
        vars(self).update(vars(Player(who, game, search=search, seed=seed)))

    def __repr__(self) -> str:
        who, _, search = self._arguments
        return f"Player({who!r}, {self.game!r}{f', search={search!r}' if search else ''})"


def game_of(who: Who) -> str | None:
    """The game that a player is made for, if it is made for one."""
    if isinstance(who, Model | Player):
        return who.game
    return _native.game_of_player(name_of(who)) if isinstance(who, str | os.PathLike) else None
