"""`openspiel:NAME`: a game of OpenSpiel's as rules."""

import collections
import functools
import importlib
import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._game import AnyMove, Position
from ._rules import Rules

try:
    import pyspiel
    from open_spiel.python.observation import make_observation
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("install afterstate-games with its `openspiel` extra") from missing

# A model's inputs are fitted to this many positions, so saved models depend on both numbers.
PROBED_PLIES = 4000
MOST_THRESHOLDS = 32
MEETINGS_CHECKED = 300


# An observer, what fills its array with a player's view of a state, and what gives that array's floats.
Observer = tuple[object, Callable[[object, Position, int], None], Callable[[], bytes]]


@dataclass(frozen=True)
class Shortcuts:
    """What the native module needs to make an afterstate's inputs without running Python code."""

    # OpenSpiel's number for each side.
    players: tuple[int, int]
    current_player: Callable[[Position], int]
    new_observer: Callable[[], Observer]
    # For each element of an observation, in rising order. Each has an input, for being above it.
    thresholds: list[list[float]]
    # Where the inputs begin when the second side is to move.
    second_offset: int


class OpenSpielRules(Rules):
    """Side 0 is whoever begins. OpenSpiel ends its games by its own rules, repetitions included."""

    has_plain_states = False

    def __init__(self, name: str) -> None:
        self.game = game = load(name)
        self.name, self.start = (
            f"openspiel:{str(game).removesuffix('()')}",
            game.new_initial_state(),
        )
        kind = type(self.start)
        self.moves, self.after, self.draw = kind.legal_actions, kind.child, drawing
        first = self.start.current_player()
        self.status = status_of(first)
        self.write_moves = write_moves
        probed = list(self.random_games(PROBED_PLIES))
        self._fit_inputs(probed, (first, 1 - first))
        self.identity = identity if self._has_no_memory(probed) else None

    def _fit_inputs(self, states: list[Position], players: tuple[int, int]) -> None:
        """Where both sides see one picture, each side's turn gets inputs of its own."""
        new_observer = functools.partial(observer_of, self.game)
        observer, fill, read = new_observer()

        def seen(state: Position, player: int) -> NDArray[np.float32]:
            fill(observer, state, player)
            return np.frombuffer(read(), np.float32)

        one, other = (np.array([seen(it, player) for it in states]) for player in players)
        is_relative = (one != other).any(axis=1).mean() > 0.5
        thresholds = [thresholds_of(values) for values in np.concatenate([one, other]).T]
        inputs = sum(map(len, thresholds))
        offset, turn = 0 if is_relative else inputs, type(self.start).current_player
        self.openspiel = Shortcuts(players, turn, new_observer, thresholds, offset)
        self.feature_count = inputs + offset + 1

    def _has_no_memory(self, states: list[Position]) -> bool:
        """Whether positions that look alike play alike, as they do not under a rule of repetition."""
        first: dict[object, Position] = {}
        meetings: list[Position] = [(first.setdefault(identity(it), it), it) for it in states]
        meetings = [(one, other) for one, other in meetings if one.history() != other.history()]
        chance = random.Random(0)
        for one, other in meetings[:MEETINGS_CHECKED]:
            while identity(one) == identity(other) and not one.is_terminal():
                action = chance.choice(one.legal_actions())
                one, other = one.child(action), other.child(action)
            if identity(one) != identity(other):
                return False
        return True

    @property
    def action_count(self) -> int:
        return int(self.game.num_distinct_actions())

    def actions(self, state: Position) -> list[int]:
        return list(state.legal_actions())

    def board(self, arena: _native.Arena, state: Position) -> _native.Board:
        if not isinstance(state, pyspiel.State) or str(state.get_game()) != str(self.game):
            raise ValueError(f"a position of {self.name} is one of its states, or moves as text")
        replayed, names = self.start.clone(), []
        for action in state.history():
            legal = replayed.legal_actions()
            names.append(write_moves(replayed, legal)[legal.index(action)])
            replayed.apply_action(action)
        return arena.board("start").after(names)

    def lent(self, state: Position) -> Position:
        return state.clone()


def load(name: str) -> Position:
    short_name = name.partition("(")[0]
    if short_name not in pyspiel.registered_names():
        # These register the games that are written in Python.
        importlib.import_module("open_spiel.python.games")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short_name not in kinds:
        fitting = ", ".join(
            sorted(it for it in kinds if kinds[it].default_loadable and not objections(kinds[it]))
        )
        raise ValueError(f"OpenSpiel has no game {short_name!r:.80}; try one of {fitting}")
    if "(" not in name and not kinds[short_name].default_loadable:
        raise ValueError(f"openspiel:{name} needs parameters, as in openspiel:misere(game=nim())")
    # Parameters can change the kind, but a game that cannot fit may be slow or unable to load.
    reasons = objections(kinds[short_name]) if "(" not in name else []
    if not reasons:
        try:
            game = pyspiel.load_game(name)
        except (RuntimeError, IndexError, TypeError, ValueError) as error:
            raise ValueError(f"OpenSpiel cannot load {name!r:.200}: {error}") from None
        reasons = objections(game.get_type(), game.num_players())
    if reasons:
        raise ValueError(
            f"openspiel:{name} cannot be played, as it has {' and '.join(reasons)}; a game must "
            "have two players in turn, a zero sum, no chance and nothing hidden"
        )
    return game


def objections(kind: Position, players: int | None = None) -> list[str]:
    types = pyspiel.GameType
    fewest, most = players or kind.min_num_players, players or kind.max_num_players
    faults = {
        f"{fewest} player{'s' * (fewest != 1)}": not fewest <= 2 <= most,
        "moves that are not made in turn": kind.dynamics != types.Dynamics.SEQUENTIAL,
        "chance": kind.chance_mode != types.ChanceMode.DETERMINISTIC,
        "hidden information": kind.information != types.Information.PERFECT_INFORMATION,
        "a sum of rewards that is not zero": kind.utility != types.Utility.ZERO_SUM,
        "no observation tensor": not kind.provides_observation_tensor,
    }
    return [fault for fault, holds in faults.items() if holds]


def status_of(first: int) -> Callable[[Position], tuple[int | None, int | None]]:
    open_with = {first: (0, None), 1 - first: (1, None)}

    def status(state: Position) -> tuple[int | None, int | None]:
        if found := open_with.get(state.current_player()):
            return found
        reward = state.returns()[first]
        return None, (reward > 0) - (reward < 0)

    return status


def observer_of(game: Position) -> Observer:
    """Filling one array is far quicker than making a list each time."""
    observation = make_observation(game)
    # The observer of a compiled game is wrapped in Python, which would double the time of a call.
    if compiled := getattr(observation, "_observation", None):
        return compiled, type(compiled).set_from, memoryview(observation.tensor).tobytes
    return observation, type(observation).set_from, lambda: observation.tensor.tobytes()


def thresholds_of(values: NDArray[np.float32]) -> list[float]:
    """Halfway between the values that were met. One that never changed may yet rise."""
    levels = np.unique(values)
    if len(levels) > MOST_THRESHOLDS:
        shares = np.linspace(0, 1, MOST_THRESHOLDS + 1)
        levels = np.unique(np.quantile(values, shares, method="lower"))
    return list(((levels[1:] + levels[:-1]) / 2).tolist()) or [float(levels[0])]


def identity(state: Position) -> tuple[object, ...]:
    facts = str(state), state.move_number(), state.current_player()
    return *facts, *state.returns(), *state.legal_actions()


def drawing(state: Position) -> str:
    return str(state).strip("\n")


def write_moves(state: Position, actions: list[AnyMove]) -> list[str]:
    """OpenSpiel's own names, without spaces, and with the action's number where two are alike."""
    player = state.current_player()
    names = ["_".join(state.action_to_string(player, action).split()) for action in actions]
    uses = collections.Counter(names)
    pairs = zip(names, actions, strict=True)
    return [name if name and uses[name] == 1 else f"{name}#{action}" for name, action in pairs]
