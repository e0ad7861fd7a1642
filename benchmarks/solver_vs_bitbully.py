"""Times `afterstate solve` beside bitbully, without its opening book, on Connect Four.

Both find the exact score and one best move of the same seeded random positions. For each ply, each
starts with an empty table and keeps it between positions. Our time is the whole process's;
bitbully's leaves out Python's start and the making of its table.

    pip install bitbully
    cargo build --release
    python benchmarks/solver_vs_bitbully.py
"""

import argparse
import random
import sys
import time
from dataclasses import dataclass

from bitbully import BitBully, Board
from harness import heading, row, run

POSITIONS_AT_PLY = {8: 20, 12: 200, 14: 500, 20: 5000}
CELLS = 42


@dataclass
class Run:
    scores: list[int]
    best_columns: list[int]
    cpu_seconds: float


def random_position(plies: int, rng: random.Random) -> str:
    """The moves of a random game in which nobody has yet had a win in one."""
    board, moves = Board(), ""
    while len(moves) < plies:
        column = rng.choice(sorted(board.legal_moves()))
        board.play(column)
        moves += str(column + 1)
        if board.can_win_next():
            board, moves = Board(), ""
    return moves


def to_board(moves: str) -> Board:
    return Board([int(move) - 1 for move in moves])


def run_afterstate(positions: list[str]) -> Run:
    measured = run("solve", "--game", "connect4", *positions)
    answers, seconds = measured.lines, measured.cpu_seconds
    return Run(
        scores=[answer["score"] for answer in answers],
        best_columns=[int(answer["best"]) - 1 for answer in answers],
        cpu_seconds=seconds,
    )


def keeps_score(solver: BitBully, board: Board, column: int, score: int) -> bool:
    """Whether a move is a best one, by a single search with a null window."""
    after = board.play_on_copy(column)
    if after.can_win_next():
        return score == -((CELLS + 1 - int(after.count_tokens())) // 2)
    return bool(solver.negamax(after, alpha=-score, beta=-score + 1) <= -score)


def first_best_column(solver: BitBully, board: Board, score: int) -> int:
    """Far cheaper than bitbully's own `best_move`, which scores every move."""
    safe = board.legal_moves(non_losing=True, order_moves=True)
    *others, last = safe or board.legal_moves()
    return int(next((c for c in others if keeps_score(solver, board, c, score)), last))


def run_bitbully(solver: BitBully, boards: list[Board]) -> Run:
    scores, columns = [], []
    start = time.process_time()
    for board in boards:
        scores.append(solver.mtdf(board))
        columns.append(first_best_column(solver, board, scores[-1]))
    return Run(scores, columns, time.process_time() - start)


def compare(positions: list[str]) -> tuple[Run, Run]:
    """Runs both, and exits unless bitbully confirms our scores and moves."""
    solver, boards = BitBully(opening_book=None), [to_board(p) for p in positions]
    ours, theirs = run_afterstate(positions), run_bitbully(solver, boards)
    if len(ours.scores) != len(positions):
        sys.exit(f"afterstate answered {len(ours.scores)} of {len(positions)} positions")
    for index, position in enumerate(positions):
        score, column = theirs.scores[index], ours.best_columns[index]
        if ours.scores[index] != score:
            sys.exit(f"{position}: our score is {ours.scores[index]}, bitbully's {score}")
        same_move = column == theirs.best_columns[index]
        if not same_move and not keeps_score(solver, boards[index], column, score):
            sys.exit(f"{position}: our move {column + 1} does not keep the score {score}")
    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1, help="chooses the positions")
    parser.add_argument("--scale", type=float, default=1, help="multiplies how many there are")
    args = parser.parse_args()

    rng = random.Random(args.seed)
    heading("ply", "positions", "our CPU s", "bitbully's", "times as fast")
    for plies, count in POSITIONS_AT_PLY.items():
        positions = [random_position(plies, rng) for _ in range(max(1, round(count * args.scale)))]
        ours, theirs = compare(positions)
        seconds = (ours.cpu_seconds, theirs.cpu_seconds, theirs.cpu_seconds / ours.cpu_seconds)
        row(plies, f"{len(positions):,}", *(f"{figure:.2f}" for figure in seconds))


if __name__ == "__main__":
    main()
