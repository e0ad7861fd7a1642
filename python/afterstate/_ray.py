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
CLUSTER_SWITCH = "ray._private.ray_constants.ENABLE_RAY_CLUSTER"
API_SERVER = "ray._private.node.Node.start_api_server"


def train_all(game: str, runs: list[tuple[str, Path]], address: str | None, job: Job) -> None:
    """Trains each recipe, and puts its run in the folder beside it."""
    if not runs:
        return
    with connected(address, job.threads):
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(train_one)
        folders = {task.remote(_native.VERSION, game, recipe): folder for recipe, folder in runs}
        try:
            while folders:
                count = len(runs) - len(folders)
                job.report(count / len(runs), f"runs: {count} of {len(runs)}")
                for ready in ray.wait(list(folders), timeout=0.2)[0]:
                    unpack(ray.get(ready), folders.pop(ready))
        finally:
            for waiting in folders:
                ray.cancel(waiting)


def train_one(version: str, game: str, recipe: str) -> dict[str, bytes]:
    """The files of one run, by name."""
    if version != _native.VERSION:
        raise ValueError(f"a node has afterstate-games {_native.VERSION}; install {version} there")
    with tempfile.TemporaryDirectory() as scratch:
        arena_of(game).train(recipe, Path(scratch), Job(threads=1))
        return {path.name: path.read_bytes() for path in Path(scratch).iterdir()}


def unpack(files: dict[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # The summary marks a run as finished, so it goes last.
    for name in sorted(files, key=lambda name: name == SUMMARY):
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

    with contextlib.ExitStack() as patches:
        patches.enter_context(mock.patch.dict(os.environ, quiet))
        for name, value in {CLUSTER_SWITCH: False, API_SERVER: skip_server}.items():
            try:
                patches.enter_context(mock.patch(name, value))
            except (AttributeError, ImportError) as missing:
                raise RuntimeError(
                    f"Ray {ray.__version__} cannot be kept on loopback from here; "
                    "call ray.init() yourself first, and then give `ray=True`"
                ) from missing
        yield
