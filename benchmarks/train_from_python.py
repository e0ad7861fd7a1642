"""Times `afterstate.train` beside the `afterstate train` command, on tic-tac-toe's two recipes.

Each side is a whole run on one thread: the games, the records, the chart and the grade. Python's
own start is left out. Build both in the same profile.

    pip install .
    cargo build --release
    python benchmarks/train_from_python.py
"""

import argparse
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import afterstate

ROUNDS = 5


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def time_both(binary: Path, recipe: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        ours, commands = Path(folder, "python"), Path(folder, "command")
        started = cpu_seconds()
        afterstate.train(recipe=recipe, out=ours, threads=1, progress=False)
        between = cpu_seconds()
        arguments = ["train", "--recipe", recipe, "--threads", "1", "--out", str(commands)]
        subprocess.run([binary, *arguments], check=True, capture_output=True)
        ended = cpu_seconds()
        if len({(run / "model.safetensors").read_bytes() for run in (ours, commands)}) != 1:
            raise SystemExit("the two models differ; build both from the same source")
    return between - started, ended - between


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--binary", type=Path, default=Path("target/release/afterstate"))
    binary = parser.parse_args().binary
    print(f"CPU seconds, the median of {ROUNDS} runs")
    for recipe in ["classic", "default"]:
        times = [time_both(binary, recipe) for _ in range(ROUNDS)]
        python, command = map(statistics.median, zip(*times, strict=True))
        print(
            f"{recipe:8} Python {python:.3f}; command {command:.3f}; ratio {python / command:.2f}"
        )


if __name__ == "__main__":
    main()
