"""What the benchmarks share: the songs, timing side by side, and whole processes."""

import argparse
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

POPNET = Path(sys.executable).with_name("popnet")


def arguments(about: str | None, **defaults: float | str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("data", help="the songs")
    for name, default in defaults.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    return parser.parse_args()


def median_seconds(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a noisy minute slows them all."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            time.sleep(0.2)  # until the last job's threads stop spinning
            started = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in seconds.items()}


@dataclass(frozen=True)
class Finished:
    seconds: float
    first_line_seconds: float
    peak_mb: float
    output: str


def run_process(*command: object) -> Finished:
    """Call it from a small process: on Linux, a child's peak starts at its parent's size."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8")
    assert process.stdout
    output = process.stdout.readline()
    first_line_seconds = time.perf_counter() - started
    output += process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed:\n{output}")
    peak_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Finished(time.perf_counter() - started, first_line_seconds, peak_mb, output)


@contextmanager
def running_demo() -> Iterator[tuple[str, psutil.Process]]:
    """Its address, and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        command = [POPNET, "demo", "--no-browser", "--port", str(port), "--votes", "votes.sqlite"]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, cwd=folder) as server:
            try:
                while not any(c.laddr.port == port for c in server.net_connections()):
                    if server.poll() is not None:
                        raise SystemExit("The demo did not start.")
                    time.sleep(0.2)
                time.sleep(2)
                yield f"http://127.0.0.1:{port}", server
            finally:
                server.terminate()
