"""What the jobs give back, and how it is shown. The fields are those of `--json`."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _html
from ._board import Board
from ._model import Model
from ._notation import Move

Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Match:
    """A player's results, as `match` gives them.

    `score` counts a draw as a half, and has a 95% `interval`. `elo` is the difference that it
    implies, or `None` at a score of 0 or 1. `distinct` counts the games that differ from each other.
    `openings` completes "The games were opened from …".

    With `keep_going`, the player lost `forfeits` games by failing to move, and `failure` has the
    `"position"` and the `"cause"` of the first. The opponent has the same two.
    """

    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    interval: list[float]
    elo: float | None
    distinct: int
    # An older pickle lacks these.
    openings: str = field(default="", compare=False)
    forfeits: int = 0
    failure: dict[str, str] | None = None
    opponent_forfeits: int = 0
    opponent_failure: dict[str, str] | None = None

    def __str__(self) -> str:
        low, high = self.interval
        said = [
            f"Against {self.opponent}: {self.score:.1%} (95% interval {low:.1%} to {high:.1%}); "
            f"{self.wins} won, {self.draws} drawn, {self.losses} lost."
            + (f" Opened from {self.openings}." if self.openings else "")
        ]
        if self.failure:
            said.append(forfeits("It", self.forfeits, self.failure))
        if self.opponent_failure:
            said.append(forfeits(self.opponent, self.opponent_forfeits, self.opponent_failure))
        return "\n".join(map(printable, said))

    def _repr_html_(self) -> str:
        return "".join(map(_html.paragraph, str(self).splitlines()))


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A move that turns the value `before` into the value `after`, and the `right` moves.

    >>> mistake = afterstate.grade("hard").worst[0]
    >>> mistake.before, mistake.after
    ('win', 'loss')
    >>> mistake.played in set(mistake.board.moves) - set(mistake.right)
    True
    """

    board: Board
    played: Move
    right: list[Move]
    before: str
    after: str


@dataclass(frozen=True, kw_only=True)
class Grade:
    """How good a player is. What does not apply to its game is `None` or empty.

    It made `mistakes` in `positions` solved ones, and `worst` has a few of them. Where those are a
    sample, `interval` holds the true share of mistakes with 95% confidence.

    Where the whole game is walked, `unbeatable` is proved, and `against` has the exact odds. If it
    can be beaten, `losing_line` has both sides' moves in a shortest game that holds it below the
    game's value, and `losing_seat` is its seat there: `"first"` or `"second"`.

    Elsewhere a hunt may find such a line. `hunt` has the `"games"` and `"positions"` that it covered.

    Where solved positions say too little, `matches` has its matches against the baselines.

    `hint` is advice for a function that seems to take itself for X when it plays O.

    A walked game has the `value` win, draw or loss for the side that begins. With `keep_going`, the
    player failed to move in `forfeits` positions, and `failure` is one of them, as in a `Match`.

    >>> grade = afterstate.grade("easy")
    >>> round(1260 * grade.against["easy"]["first"]["win"])
    737
    >>> grade.interval, grade.matches, grade.hint, grade.hunt
    (None, [], None, None)
    >>> grade.value, grade.forfeits, grade.failure
    ('draw', 0, None)
    """

    game: str
    positions: int | None
    mistakes: int | None
    interval: list[float] | None
    worst: list[Mistake]
    unbeatable: bool | None
    losing_line: list[Move] | None
    losing_seat: str | None
    against: dict[str, dict[str, dict[str, float]]] | None
    matches: list[Match]
    hint: str | None = field(default=None, compare=False)
    value: str | None = field(default=None, compare=False)
    forfeits: int = 0
    failure: dict[str, str] | None = None
    hunt: Json | None = field(default=None, compare=False)

    def _sentences(self) -> list[str]:
        said = [str(match) for match in self.matches]
        if self.positions is not None:
            said.insert(0, f"Mistakes: {self.mistakes:,} in {self.positions:,} positions.")
        if self.failure:
            count = f"{self.forfeits:,} position{'s' * (self.forfeits != 1)}"
            said.append(printable(f"It failed to move in {count}; for one: {told(self.failure)}"))
        if self.losing_line is not None:
            line = ", ".join(map(str, self.losing_line))
            said.append(f"It can be beaten when it moves {self.losing_seat}: {line}")
        elif self.unbeatable:
            said.append("Unbeatable: no opponent can hold it below the game's value.")
        elif self.hunt:
            said.append(f"A hunt found no way to beat it in {self.hunt['games']:,} games.")
        return [*said, self.hint] if self.hint else said

    def _odds(self) -> list[list[str]]:
        rows = [
            [f"against {name}, moving {seat}", *(f"{share:.2%}" for share in odds.values())]
            for name, seats in (self.against or {}).items()
            for seat, odds in seats.items()
        ]
        return rows and [["Exact odds", "win", "draw", "loss"], *rows]

    def __str__(self) -> str:
        return "\n".join(self._sentences() + aligned(self._odds()))

    def _repr_html_(self) -> str:
        parts, board = list(map(_html.paragraph, self._sentences())), Board(self.game)
        for move in self.losing_line or []:
            who = "it plays" if board.turn == (self.losing_seat == "second") else "you play"
            board = board.after(move)
            parts.append(board._html(f"{who} {move}"))
        return "".join(parts) + _html.table(self._odds())


@dataclass(frozen=True, kw_only=True)
class Run:
    """A finished training. Its `folder` holds the model, the recipe, every game and the chart.

    After training an `evaluator` of your own, `model` is no `Model` but the `Selector` that plays by it.

    >>> curve = afterstate.train(games=1000).curve
    >>> int(curve["games"][-1]), bool(curve["mistakes"][-1] < curve["mistakes"][0])
    (1000, True)
    """

    folder: Path
    game: str
    seed: int
    games: int
    seconds: float
    model: Model
    grade: Grade

    @property
    def curve(self) -> dict[str, NDArray[np.float64]]:
        """The columns of the folder's `curve.csv`, with NaN for what was not measured."""
        heading, *lines = (self.folder / "curve.csv").read_text("utf-8").splitlines()
        rows = np.array([[float(cell or "nan") for cell in line.split(",")] for line in lines])
        return dict(zip(heading.split(","), rows.T, strict=True))

    def _heading(self) -> str:
        played = f"{self.folder}: {self.games:,} games of {self.game} in {self.seconds:.2f} s."
        unsaved = " The folder has no copy of your evaluator, so it cannot be resumed or repeated."
        return played if isinstance(self.model, Model) else played + unsaved

    def __str__(self) -> str:
        return f"{self._heading()}\n{self.grade}"

    def _repr_html_(self) -> str:
        chart = _html.chart(self.folder / "curve.svg")
        return _html.paragraph(self._heading()) + chart + self.grade._repr_html_()


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """What `compare` gives. `rows` are the lines of `afterstate compare --json`, one a recipe.

    Its `folder` holds the runs, the table as CSV, and the chart.
    """

    folder: Path
    rows: list[Json]

    def _table(self) -> list[list[str]]:
        def cell(value: Json | str | int | None) -> str:
            if not isinstance(value, dict):
                return "-" if value is None else str(value)
            mean, interval = value["mean"], value["interval"]
            digits = 0 if mean >= 1000 else 1 if mean >= 10 else 3
            text = f"{{:,.{digits}f}}".format
            if not interval:
                return text(mean)
            low, high = interval
            if text(mean - low) == text(high - mean):
                return f"{text(mean)} ± {text(high - mean)}"
            # It was cut at the end of the measure's range.
            return f"{text(mean)} ({text(low)} to {text(high)})"

        # Where nothing can be proved, a count of 0 would read as "all can be beaten".
        hidden = ["provable", "settings"] + ([] if self.rows[0]["provable"] else ["unbeatable"])
        filled = [key for key in self.rows[0] if any(row[key] is not None for row in self.rows)]
        keys = [key for key in filled if key not in hidden]
        headings = [key.replace("_", " ") for key in keys]
        return [headings, *([cell(row[key]) for key in keys] for row in self.rows)]

    def __str__(self) -> str:
        return "\n".join(aligned(self._table()))

    def _repr_html_(self) -> str:
        return _html.table(self._table()) + _html.chart(self.folder / "compare.svg")


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [
        "   ".join([name + " " * (widths[0] - width_of(name)), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]


def width_of(text: str) -> int:
    """A Chinese character takes two columns."""
    return len(text) + sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)


def printable(text: str) -> str:
    """A player's text, made safe for a terminal."""
    return "".join(" " if unicodedata.category(sign) == "Cc" else sign for sign in text)


def forfeits(who: str, count: int, first: dict[str, str]) -> str:
    games = f"{count:,} game{'s' * (count != 1)}"
    return f"{who} forfeited {games}; the first: {told(first)}"


def told(failure: dict[str, str]) -> str:
    return f"in {failure['position']}, {failure['cause']}"


def known(kind: type[Any], data: Json) -> Json:
    return {each.name: data[each.name] for each in fields(kind) if each.name in data}


def read_match(data: Json) -> Match:
    return Match(**known(Match, data))


def read_line(board: Board, texts: list[str]) -> Iterator[Move]:
    for text in texts:
        yield (move := board._read(text))
        board = board.after(move)


def read_grade(data: Json, game: str) -> Grade:
    def mistake(slip: Json) -> Mistake:
        board = Board(game, slip["position"])
        return Mistake(
            board=board,
            played=board._read(slip["played"]),
            right=list(map(board._read, slip["right"])),
            before=slip["from"],
            after=slip["to"],
        )

    typed = {
        "game": game,
        "worst": list(map(mistake, data["worst"])),
        "losing_line": data["losing_line"] and list(read_line(Board(game), data["losing_line"])),
        "matches": list(map(read_match, data["matches"])),
        "hint": None,
    }
    return Grade(**known(Grade, data | typed))


def read_run(data: Json, folder: Path, model: Model) -> Run:
    grade = read_grade(data["grade"], model.game)
    typed = {"folder": folder, "model": model, "grade": grade, "game": model.game}
    return Run(**known(Run, data | typed))
