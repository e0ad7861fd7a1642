"""Many clients play tic-tac-toe against `afterstate serve` while it trains on Connect Four.

The script starts its own server on a free loopback port. Each client keeps one connection and makes
the page's requests: the board after its own random move, then the built-in model's reply. It pauses
for 0.1 s on average before each move, far less than a person does. A latency is one request's, as
the client sees it. The exit status is 1 after any error, or if the 99th percentile is 100 ms or more.

    cargo build --release
    python benchmarks/serve_load.py
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

MEAN_PAUSE = 0.1
TARGET_MILLISECONDS = 100


class Client:
    def __init__(self, host: str) -> None:
        self.connection = HTTPConnection(host, timeout=10)
        self.milliseconds: list[float] = []
        self.errors: list[str] = []
        self.games = 0

    def call(self, route: str, body: object = None) -> Any:  # noqa: ANN401 - it is JSON
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        began = time.perf_counter()
        self.connection.request(method, f"/api/v1/{route}", data)
        response = self.connection.getresponse()
        answer = response.read()
        self.milliseconds.append(1000 * (time.perf_counter() - began))
        if response.status != 200:
            raise HTTPException(f"{route}: {response.status} {answer!r}")
        return json.loads(answer)

    def play_game(self, chance: random.Random) -> None:
        moves: list[str] = []
        game = {"game": "tictactoe", "moves": moves}
        board = self.call("board", game)
        while board["status"] == "open":
            time.sleep(chance.uniform(0, 2 * MEAN_PAUSE))
            moves.append(chance.choice(board["moves"])["move"])
            board = self.call("board", game)
            if board["status"] == "open":
                reply = self.call("move", {**game, "player": {"name": "trained"}})
                moves.append(reply["move"])
                board = reply["board"]
        self.games += 1

    def play_until(self, end: float, seed: int) -> None:
        chance = random.Random(seed)
        while time.monotonic() < end:
            try:
                self.play_game(chance)
            except (HTTPException, OSError) as error:
                self.errors.append(str(error))
                self.connection.close()
                time.sleep(MEAN_PAUSE)


def measure(host: str, count: int, seconds: float) -> bool:
    clients = [Client(host) for _ in range(count)]
    training = {"game": "connect4", "settings": {"games": 10_000_000}}
    name = Client(host).call("runs", training)["name"]
    end = time.monotonic() + seconds
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(lambda seed: clients[seed].play_until(end, seed), range(count)))
    # A new connection, since the server closes an idle one.
    state = Client(host).call(f"runs/{name}")["state"]

    errors = [error for client in clients for error in client.errors]
    if state != "training":
        errors.append(f"the training was {state} before the end")
    times = [one for client in clients for one in client.milliseconds]
    percentiles = statistics.quantiles(times, n=100)
    games = sum(client.games for client in clients)
    print(f"{count} clients, {seconds:g} s: {games:,} games, {len(times):,} requests")
    print(f"median {percentiles[49]:.1f} ms, 99th percentile {percentiles[98]:.1f} ms, ", end="")
    print(f"slowest {max(times):.1f} ms")
    print(f"{len(errors)} errors", *errors[:5], sep="\n")
    return not errors and percentiles[98] < TARGET_MILLISECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    built = Path(__file__).parent.parent / "target/release/afterstate"
    parser.add_argument("--binary", type=Path, default=built)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as runs:
        command = [options.binary, "serve", "--port", "0", "--json", "--runs", runs]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout is not None
                host = urlsplit(json.loads(server.stdout.readline())["address"]).netloc
                return 0 if measure(host, options.clients, options.seconds) else 1
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
