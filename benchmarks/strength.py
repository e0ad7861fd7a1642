"""Shows what is the network's doing: it alone, it with search, and the same search untrained.

    python benchmarks/strength.py connect4 trained --sets FOLDER
    python benchmarks/strength.py checkers trained
    python benchmarks/strength.py mnk:8,8,5 runs/mnk-8-8-5-001

FOLDER holds Pascal Pons's six test sets as L3_R1.txt and so on. `grade --positions` solves the moves
of a line that has no outcomes, which is slow for the hardest set.
"""

import argparse
import tempfile
from pathlib import Path

from harness import heading, row, run

SETS = ["L3_R1", "L2_R1", "L1_R1", "L2_R2", "L1_R2", "L1_R3"]
SEARCH = {"connect4": "nodes=20000", "checkers": "depth=4"}
OPPONENTS = {"checkers": ["material@depth=4", "material@depth=8"]}
EQUAL_TIME = "time=10ms"


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("game")
    parser.add_argument("models", nargs="+", help="`trained`, run folders or model files")
    parser.add_argument("--sets", type=Path, help="grade on these, instead of playing matches")
    args = parser.parse_args()

    # The first round of games comes before any learning.
    run("train", "--game", args.game, "--games", 1, "--out", scratch / "untrained")
    search = SEARCH.get(args.game, EQUAL_TIME)
    players = [model + suffix for model in args.models for suffix in ("", f"@{search}")]
    opponents = OPPONENTS.get(args.game, [f"mcts@{EQUAL_TIME}"])
    heading(*(["mistakes", *SETS, "all"] if args.sets else ["score", *opponents]))
    for player in [*players, f"{scratch / 'untrained'}@{search}"]:
        name = player.removeprefix(f"{scratch}/")
        if args.sets:
            files = (args.sets / f"{positions}.txt" for positions in SETS)
            grades = [
                run("grade", player, "--game", args.game, "--positions", f).lines[0] for f in files
            ]
            mistakes = [grade["mistakes"] for grade in grades]
            row(
                name,
                *mistakes,
                f"{sum(mistakes) / sum(grade['positions'] for grade in grades):.2%}",
            )
        else:
            matches = (
                run("match", player, other, "--game", args.game).lines[0] for other in opponents
            )
            row(
                name,
                *("{:.1%} ({:.1%} to {:.1%})".format(m["score"], *m["interval"]) for m in matches),
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
