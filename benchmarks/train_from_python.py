"""Times `afterstate.train` beside the `afterstate train` command, on tic-tac-toe's two recipes.

Each side is a whole run on one thread: the games, the records, the chart and the grade. Python's
own start is left out. Build both in the same profile.

    pip install .
    cargo build --release
    python benchmarks/train_from_python.py
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import heading, row, run

import afterstate

ROUNDS = 5


def time_both(recipe: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        pythons, commands = Path(folder, "python"), Path(folder, "command")
        started = time.process_time()
        afterstate.train(recipe=recipe, out=pythons, threads=1, progress=False)
        seconds = time.process_time() - started
        command = run("train", "--recipe", recipe, "--threads", 1, "--out", commands)
        if len({(out / "model.safetensors").read_bytes() for out in (pythons, commands)}) != 1:
            sys.exit("the two models differ; build both from the same source")
    return seconds, command.cpu_seconds


def main() -> None:
    print(f"CPU seconds, the median of {ROUNDS} runs")
    heading("recipe", "Python", "command", "ratio")
    for recipe in ["classic", "default"]:
        times = [time_both(recipe) for _ in range(ROUNDS)]
        python, command = map(statistics.median, zip(*times, strict=True))
        row(recipe, f"{python:.2f}", f"{command:.2f}", f"{python / command:.2f}")


if __name__ == "__main__":
    main()
