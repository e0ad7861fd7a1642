"""Spreads work over Ray. Its results come back through Ray, so no shared disk is needed."""

import contextlib
import itertools
import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

from . import _native
from ._arenas import arena_of
from ._job import Job

try:
    import ray
    from ray import cloudpickle
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("install afterstate-games with its `ray` extra") from missing

Result = TypeVar("Result")

RETRIES = 5
# The tasks for each CPU that may be begun and not yet taken, where they are taken in order.
AHEAD = 4
SUMMARY = "summary.json"
# Given these, Ray asks no cloud's metadata service which accelerators there are.
PLAIN_NODE: dict[str, Any] = {"include_dashboard": False, "num_gpus": 0, "resources": {"TPU": 0}}
CLUSTER_SWITCH = "ray._private.ray_constants.ENABLE_RAY_CLUSTER"
API_SERVER = "ray._private.node.Node.start_api_server"


def spread(
    work: Callable[..., Result],
    tasks: Sequence[tuple[object, ...]],
    take: Callable[[int, Result], None],
    noun: str,
    address: str | None,
    job: Job,
    in_order: bool = False,
) -> None:
    """Calls `work` with each task's arguments, on a CPU each. `take` gets the task's index and its
    result as soon as that is ready, or `in_order`. The progress line counts them as `noun`."""
    if not tasks:
        return
    with connected(address, job.threads):
        remote = ray.remote(num_cpus=1, max_retries=RETRIES)(on_node)
        # Results that wait for an earlier one take memory, so only a few are begun ahead.
        cpus = int(ray.cluster_resources().get("CPU", 0))
        most = AHEAD * max(cpus, AHEAD) if in_order else len(tasks)
        shared: Any = ray.put(work)
        unbegun, taken = enumerate(tasks), 0
        waiting: dict[Any, int] = {}
        try:
            while taken < len(tasks):
                for at, task in itertools.islice(unbegun, most - len(waiting)):
                    waiting[remote.remote(_native.VERSION, shared, task)] = at
                job.report(taken / len(tasks), f"{noun}: {taken} of {len(tasks)}")
                wanted = [next(iter(waiting))] if in_order else list(waiting)
                for ready in ray.wait(wanted, timeout=0.2)[0]:
                    take(waiting.pop(ready), ray.get(ready))
                    taken += 1
        finally:
            for unfinished in waiting:
                ray.cancel(unfinished)


def check_portable(thing: object, name: str) -> None:
    try:
        cloudpickle.dumps(thing)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise TypeError(f"{name} cannot be pickled, so it cannot go to Ray: {error}") from error


def on_node(version: str, work: Callable[..., object], task: tuple[object, ...]) -> Any:  # noqa: ANN401
    if version != _native.VERSION:
        raise ValueError(f"a node has afterstate-games {_native.VERSION}; install {version} there")
    return work(*task)


def train_all(game: str, runs: list[tuple[str, Path]], address: str | None, job: Job) -> None:
    """Trains each recipe, and puts its run in the folder beside it."""
    tasks = [(game, recipe) for recipe, _ in runs]
    spread(train_one, tasks, lambda at, files: unpack(files, runs[at][1]), "runs", address, job)


def train_one(game: str, recipe: str) -> dict[str, bytes]:
    """The files of one run, by their paths in its folder."""
    with tempfile.TemporaryDirectory() as scratch:
        _native.train_from_toml(arena_of(game), recipe, Path(scratch), Job(threads=1))
        files = filter(Path.is_file, Path(scratch).rglob("*"))
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in files}


def unpack(files: dict[str, bytes], folder: Path) -> None:
    # The summary marks a run as finished, so it goes last.
    for name in sorted(files, key=lambda name: name == SUMMARY):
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
            join(address)
        yield


def join(address: str) -> None:
    try:
        ray.init(address, logging_level=logging.WARNING)
    except ConnectionError as failure:
        if "://" in address:
            raise
        raise ConnectionError(
            f"cannot join Ray at {address}: {failure}\nHOST:PORT works only on a node of a running "
            "cluster; from elsewhere give 'ray://HOST:10001'"
        ) from failure


@contextlib.contextmanager
def loopback_only() -> Iterator[None]:
    """Keeps the nodes that are started meanwhile from binding or calling any other address.

    Ray 2.61 has no public way to do that, so this patches two private names, and refuses to start
    a Ray that lacks them. With clusters enabled, Ray finds its own address by connecting outwards,
    even if it is given 127.0.0.1; the variable that disables them is read once, on import, which
    may be past and would bind the caller's later connections too. And its API server, which tasks
    do not need, asks three clouds' metadata services even with the dashboard and statistics off.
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
