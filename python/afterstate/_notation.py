"""Python's moves and arrays, to and from the text and bytes of the native module."""

import numbers
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Move: TypeAlias = tuple[int, int] | int | str
"""`(row, column)` from zero; in Connect Four the column from one; in checkers `"11-15"`."""

Cells: TypeAlias = NDArray[np.int8]


def read_move(text: str) -> Move:
    row, comma, column = text.partition(",")
    if comma:
        return int(row), int(column)
    return int(text) if text.isdigit() else text


def write_move(move: object, game: str) -> str:
    if isinstance(move, str):
        return move
    # Arrays and tensors of any library, and their scalars, have `tolist`.
    plain = move.tolist() if hasattr(move, "tolist") else move
    parts = plain if isinstance(plain, tuple | list) else [plain]
    if game == "checkers":
        fits, example = len(parts) >= 2, "text such as '11-15'"
    elif game.startswith("connect4"):
        fits, example = len(parts) == 1, "a column, counted from 1"
    else:
        fits, example = len(parts) == 2, "(row, column), counted from 0"
    if not fits or not all(isinstance(part, numbers.Integral) for part in parts):
        raise ValueError(f"{move!r:.80} is not a move of {game}; give {example}")
    return ",".join(map(str, parts))


def read_cells(boards: ArrayLike, arena: _native.Arena) -> Cells:
    """A flat row for each board, from one board or several, flat or in rows."""
    array, (rows, columns) = np.asarray(boards), arena.shape
    shapes = [(rows, columns), (rows * columns,)]
    if array.shape not in [*shapes, (0,)] and array.shape[1:] not in shapes:
        raise ValueError(
            f"a board of {arena.game} has the shape {shapes[0]} or {shapes[1]}, "
            f"but this array has {array.shape}"
        )
    is_checkers = arena.game == "checkers"
    if array.dtype.kind not in "iuf" or not np.isin(array, range(5 if is_checkers else 3)).all():
        meaning = "1 Black, 0 White, 4 and 3 their kings" if is_checkers else "1 X, 0 O"
        raise ValueError(f"a board holds only these numbers: 2 empty, {meaning}")
    return array.astype(np.int8).reshape(-1, rows * columns)


def array_of(cells: bytes, shape: tuple[int, int]) -> Cells:
    return np.frombuffer(bytearray(cells), np.int8).reshape(shape)
