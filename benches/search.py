#!/usr/bin/env python3
"""Race `vivarium search` against apgsearch and compare their censuses, and time `sweep` against a shell loop.

Set APGSEARCH to an `apgluxe` that was built for b3s23 and C1. Run it on an otherwise idle machine:

    search.py target/release/vivarium [race] [sweep]

Each time is the best of three, of whole processes that take turns. apgsearch is run so that it uploads nothing.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from contest import best_times, row, timed

ROOT = "k_test"
SOUPS = 100_000


def run_apgsearch(program: str, census: Counter[str]) -> float:
    """The seconds that it takes. Its census is read from the log that it leaves in the working folder."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "-n", str(SOUPS), "-s", ROOT, "-t", "1", "-v", "0", "-L", "1"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        seconds = time.perf_counter() - start
        log = next(Path(folder).glob("log.*")).read_text()
    census.clear()
    for line in log.split("@CENSUS TABLE\n")[1].split("\n\n")[0].splitlines():
        code, count = line.split()
        census[code] = int(count)
    return seconds


def run_vivarium(binary: str, threads: int, census: Counter[str]) -> float:
    seconds, output = timed(binary, "search", "--root", ROOT, "--soups", SOUPS, "--threads", threads, "--json")
    census.clear()
    census.update({find["apgcode"]: find["count"] for find in json.loads(output)["census"]})
    return seconds


def race(binary: str) -> list[bool]:
    program = os.environ.get("APGSEARCH")
    if not program:
        print("APGSEARCH is not set, so there is no race", file=sys.stderr)
        return [False]
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    times = best_times({
        "apgsearch": lambda: run_apgsearch(program, theirs),
        "one": lambda: run_vivarium(binary, 1, ours),
        "two": lambda: run_vivarium(binary, 2, ours),
    })
    rates = {name: f"{SOUPS / seconds:,.0f} soups a second" for name, seconds in times.items()}
    lead, scaling = times["apgsearch"] / times["one"], times["one"] / times["two"]
    differences = [f"{code}: {ours[code]} against {theirs[code]}" for code in ours | theirs if ours[code] != theirs[code]]
    return [
        row("One thread", rates["one"], f"apgsearch {rates['apgsearch']}", f"{lead:.2f}x", met=lead >= 1.5),
        row("Two threads", rates["two"], "one thread", f"{scaling:.2f}x", met=scaling >= 1.9),
        row("Census", f"{ours.total():,} objects", f"{theirs.total():,}", "; ".join(differences), met=not differences),
    ]


def sweep(binary: str) -> list[bool]:
    loop = (
        'for size in 64x64 128x128; do for boundary in dead torus; do for density in $(seq 5 5 95); do for seed in 0 1 2 3 4; do '
        '"$0" analyse soup --size $size --boundary $boundary --density $density% --seed $seed --json; done; done; done; done'
    )
    lists = ("--size", "64x64,128x128", "--boundary", "dead,torus", "--density", "5%..95%:5%", "--seeds", 5)
    times = best_times({
        "loop": lambda: timed("sh", "-c", loop, binary)[0],
        "sweep": lambda: timed(binary, "sweep", *lists)[0],
    })
    ratio = times["loop"] / times["sweep"]
    return [row("380 soups", f"{times['sweep']:.2f} s", f"a loop {times['loop']:.2f} s", f"{ratio:.1f}x", met=ratio >= 5)]


def main() -> int:
    parts = {"race": race, "sweep": sweep}
    chosen = sys.argv[2:] or list(parts)
    if len(sys.argv) < 2 or not set(chosen) <= set(parts):
        print(__doc__, file=sys.stderr)
        return 2
    print("| work | Vivarium | against | | |\n|---|---|---|---|---|")
    return 0 if all([met for name in chosen for met in parts[name](sys.argv[1])]) else 1


if __name__ == "__main__":
    sys.exit(main())
