#!/usr/bin/env python3
"""Race Vivarium against gol_engines on the largest patterns, and against itself on one thread and short of memory.

    GOL_ENGINES=FOLDER giants.py target/release/vivarium [PATTERN ...]

The folder is a checkout of https://github.com/das67333/gol_engines in which this has been run:

    RUSTFLAGS='--cap-lints=warn -Ctarget-cpu=native' cargo build --release --bin gol_engines_cli --features=cli_deps

Needs GNU time, and `python-lifelib` for the patterns with streams. Everything runs once, on all cores unless it says otherwise. Vivarium is timed as a whole process,
and gol_engines only for stepping, by its own report. All populations must agree.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from contest import row, timed

MEMORY_GB = 4
PEER_TARGET = 1.5
THREADS_TARGET = 1.6
MAX_SLOWDOWN_SHORT_OF_MEMORY = 3.0
# A run that is short of memory is stopped after so many times the time.
PATIENCE = 5
# The exit status of `timeout`.
TIMED_OUT = 124

LIFELIB = f"""
import sys, time, lifelib
tree = lifelib.load_rules("b3s23").lifetree(n_layers=-1, memory={1000 * MEMORY_GB})
start = time.perf_counter()
population = tree.load(sys.argv[1])[int(sys.argv[2])].population
print(time.perf_counter() - start, population)
"""


@dataclass(frozen=True)
class Giant:
    name: str
    generations_log2: int
    peer_engine: str = "hashlife"


@dataclass(frozen=True)
class Run:
    seconds: float
    population: int
    peak_kilobytes: int = 0


GIANTS = [
    Giant("camelship-p3948264", 23),
    Giant("caterloopillar-c17", 18),
    Giant("caterpillar", 10),
    Giant("centipede", 13),
    Giant("cordership-herschel-loop", 18),
    Giant("gemini-gun-p74820116", 22),
    Giant("glider-to-weekender-to-glider", 21),
    Giant("half-baked-knightship", 25),
    Giant("hbk_gun", 20),
    Giant("hex-3digit-7seg", 30),
    Giant("hydra", 14),
    Giant("linear-propagator-p237228340", 24),
    Giant("loopship2000260c40007022", 23),
    Giant("mersenne-44497", 30),
    Giant("mersenne-82589933", 28),
    Giant("osqrtlogt", 27),
    Giant("phi", 26),
    Giant("pi", 32),
    Giant("shieldbug", 13),
    Giant("sierpinski-calculator", 23),
    Giant("stable-telegraph", 22),
    Giant("waterbear", 18),
    Giant("10hd-demonoid-c12700", 20, "streamlife"),
    Giant("0hd-demonoid-p438852", 20, "streamlife"),
    Giant("gemini", 20, "streamlife"),
]


def pattern_file(giant: Giant) -> Path:
    return Path(os.environ["GOL_ENGINES"], "res/very_large_patterns", f"{giant.name}.mc.gz")


def run_vivarium(binary: str, giant: Giant, *options: object, memory: str = f"{MEMORY_GB}G", limit: float = 0) -> Run:
    """The limit is in seconds; 0 is none."""
    command = (binary, "run", pattern_file(giant), "-g", 2**giant.generations_log2, "--memory", memory, "--json")
    with tempfile.NamedTemporaryFile("r") as peak:
        seconds, output = timed("timeout", limit, "time", "--format=%M", f"--output={peak.name}", *command, *options)
        return Run(seconds, json.loads(output)["population"], int(peak.read()))


def run_peer(giant: Giant) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        _, output = timed(
            Path(os.environ["GOL_ENGINES"], "target/release/gol_engines_cli"),
            "update",
            pattern_file(giant),
            f"--output={folder}/result.mc",
            f"--mem-limit-gib={MEMORY_GB}",
            f"--workers={os.cpu_count()}",
            f"--gens-log2={giant.generations_log2}",
            f"--engine={giant.peer_engine}",
            "--population",
        )
    seconds = re.findall(r"generations in ([\d.]+) secs", output)[-1]
    return Run(float(seconds), int(re.findall(r"Population: ([\d_]+)", output)[-1]))


def run_lifelib(giant: Giant) -> Run:
    """Its StreamLife, which has one thread."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pattern.mc")
        file.write_bytes(gzip.decompress(pattern_file(giant).read_bytes()))
        seconds, population = timed(sys.executable, "-c", LIFELIB, file, 2**giant.generations_log2)[1].split()[-2:]
    return Run(float(seconds), int(population))


def race(binary: str, giant: Giant) -> bool:
    """Prints a pattern's rows; true where their targets are met."""
    ours = run_vivarium(binary, giant)
    title = f"{giant.name}, 2^{giant.generations_log2}"

    def compare(name: str, other: Run, least: float = 0.0, most: float = float("inf")) -> bool:
        if other.population != ours.population:
            sys.exit(f"{giant.name}: the population is {ours.population}, but {other.population} with {name}")
        ratio = other.seconds / ours.seconds
        times = (f"{ours.seconds:.2f} s", name, f"{other.seconds:.2f} s", f"{ratio:.2f}")
        return row(title, *times, met=least <= ratio <= most)

    met = [compare(f"gol_engines' {giant.peer_engine}", run_peer(giant), least=PEER_TARGET)]
    if giant.peer_engine == "hashlife":
        met.append(compare("one thread", run_vivarium(binary, giant, "--threads", 1), least=THREADS_TARGET))
        quarter = f"{ours.peak_kilobytes // 4096}M"
        try:
            capped = run_vivarium(binary, giant, memory=quarter, limit=PATIENCE * ours.seconds)
            met.append(compare(f"--memory {quarter}", capped, most=MAX_SLOWDOWN_SHORT_OF_MEMORY))
        except subprocess.CalledProcessError as error:
            outcome = f"over {PATIENCE}" if error.returncode == TIMED_OUT else error.stderr.strip()
            met.append(row(title, f"{ours.seconds:.2f} s", f"--memory {quarter}", "", outcome, met=False))
    else:
        met.append(compare("lifelib's streamlife", run_lifelib(giant), least=PEER_TARGET))
    return all(met)


def main() -> int:
    chosen = [giant for giant in GIANTS if giant.name in sys.argv[2:] or len(sys.argv) == 2]
    if not chosen or "GOL_ENGINES" not in os.environ:
        print(__doc__, "Patterns:", *(giant.name for giant in GIANTS), file=sys.stderr)
        return 2
    print("| pattern | Vivarium | against | its time | ratio | |\n|---|---|---|---|---|---|")
    met = [race(sys.argv[1], giant) for giant in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
