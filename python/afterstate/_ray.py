"""Trains the runs of a comparison on Ray, and brings their folders back through it."""

import contextlib
import logging
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from . import _native
from ._job import Job, arena_of

try:
    import ray
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("install afterstate-games with its `ray` extra") from missing

RETRIES = 5
SUMMARY = "summary.json"
# Given these, Ray asks no cloud's metadata service which accelerators there are.
PLAIN_NODE: dict[str, Any] = {"include_dashboard": False, "num_gpus": 0, "resources": {"TPU": 0}}


def train_all(
    game: str, runs: list[tuple[str, str, int]], folder: Path, address: str | None, job: Job
) -> None:
    """Fills `folder` with the runs that it lacks. Each is a name, a recipe's text and a seed."""
    finished = folder.glob(f"*/*/{SUMMARY}")
    done = {path.with_name("recipe.toml").read_text(encoding="utf-8") for path in finished}
    missing_runs = [run for run in runs if run[1] not in done]
    if not missing_runs:
        return
    with connected(address, job.threads):
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(train_one)
        waiting = [task.remote(_native.VERSION, game, *run) for run in missing_runs]
        try:
            while waiting:
                count = len(runs) - len(waiting)
                job.report(count / len(runs), f"runs: {count} of {len(runs)}")
                ready, waiting = ray.wait(waiting, timeout=0.2)
                for files in ray.get(ready):
                    unpack(files, folder)
        finally:
            for run in waiting:
                ray.cancel(run)


def train_one(version: str, game: str, name: str, recipe: str, seed: int) -> dict[str, bytes]:
    """The files of one run, by their paths in a comparison's folder."""
    if version != _native.VERSION:
        raise ValueError(f"a node has afterstate-games {_native.VERSION}; install {version} there")
    with tempfile.TemporaryDirectory() as scratch:
        arena_of(game).compare([(name, recipe)], 1, Path(scratch), Job(seed, threads=1))
        paths = Path(scratch).glob("*/*/*")
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}


def unpack(files: dict[str, bytes], folder: Path) -> None:
    # The summary marks a run as finished, so it goes last.
    for name in sorted(files, key=lambda name: name.endswith(SUMMARY)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[name])


@contextlib.contextmanager
def connected(address: str | None, cpus: int | None) -> Iterator[None]:
    """The caller's own connection if there is one; else the cluster at `address`, or a new one."""
    if ray.is_initialized():
        if address is not None:
            raise ValueError("Ray is connected already; use `ray=True`, or call ray.shutdown()")
        yield
        return
    with contextlib.ExitStack() as stack:
        stack.callback(ray.shutdown)
        if address in (None, "local"):
            stack.enter_context(loopback_only())
            ray.init("local", num_cpus=cpus, logging_level=logging.WARNING, **PLAIN_NODE)
        else:
            ray.init(address, logging_level=logging.WARNING)
        yield


@contextlib.contextmanager
def loopback_only() -> Iterator[None]:
    """Keeps the nodes that are started meanwhile from binding or calling any other address.

    Ray has no public switch for that. With clusters enabled, which it reads on import, it finds its
    own address by connecting outwards. And its API server, which tasks do not need, asks three
    clouds' metadata services even when the dashboard and the usage statistics are off.
    """
    quiet = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

    def skip_server(node: object, **_: object) -> None:
        vars(node)["_webui_url"] = None

    with (
        mock.patch.dict(os.environ, quiet),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        mock.patch("ray._private.node.Node.start_api_server", skip_server),
    ):
        yield
