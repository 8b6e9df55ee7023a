"""What the benchmark scripts share: timing whole processes, in turns."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping

ROUNDS = 3


def timed(*command: object, **variables: str) -> tuple[float, str]:
    """The seconds that a command takes, and what it prints."""
    words, env = [str(c) for c in command], os.environ | variables
    start = time.perf_counter()
    done = subprocess.run(words, env=env, capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def best_times(field: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Each contestant's best of three. They take turns, since the machine's speed drifts."""
    rounds = [{name: run() for name, run in field.items()} for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in field}


def row(*cells: str, met: bool) -> bool:
    """Prints a row of a table with its verdict, and returns that."""
    print("|", " | ".join(cells), "|", "met" if met else "missed", "|", flush=True)
    return met
