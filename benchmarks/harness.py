"""Runs the release build as a user would, and measures the whole process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BINARY = Path(os.environ.get("AFTERSTATE", "target/release/afterstate"))


@dataclass
class Measured:
    lines: list[Any]
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def start(*arguments: object) -> "subprocess.Popen[str]":
    if not BINARY.is_file():
        sys.exit(f"{BINARY} is not there; run `cargo build --release`, or set AFTERSTATE")
    command = [str(BINARY.resolve()), *map(str, arguments), "--json"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def run(*arguments: object, status: int = 0) -> Measured:
    """The peak memory is at least this script's own, which a child starts as a copy of."""
    began = time.perf_counter()
    with start(*arguments) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, ended, usage = os.wait4(process.pid, 0)
    wall_seconds = time.perf_counter() - began
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"afterstate failed on {arguments}")
    lines = [json.loads(line) for line in output.splitlines()]
    return Measured(lines, usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


class Conversation:
    """`moves`, `analyze` or `solve`, asked about one position after another."""

    def __init__(self, *arguments: object) -> None:
        self.process = start(*arguments)

    def ask(self, position: str) -> dict[str, Any]:
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        print(position, file=self.process.stdin, flush=True)
        return dict(json.loads(self.process.stdout.readline()))


def heading(*names: str) -> None:
    print()
    row(*names)
    row("---", *["---:"] * (len(names) - 1))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def spread(values: Iterable[float]) -> str:
    """The mean and the standard deviation."""
    sample = list(values)
    mean = sum(sample) / len(sample)
    deviation = (sum((value - mean) ** 2 for value in sample) / (len(sample) - 1)) ** 0.5
    return f"{mean:,.0f} ± {deviation:,.0f}"
