#!/usr/bin/env python3
"""Run every pattern of Golly's collection in Vivarium and in bgolly, and compare the cells.

    collection.py VIVARIUM BGOLLY GOLLY-FOLDER [GENERATIONS]

The folder holds `Patterns` and `Rules`. Golly writes equal cells as equal files, so it reads Vivarium's result and
writes it again. Patterns that do not open are listed with the cause; the exit status is 1 if any that opens differs.
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ALGORITHMS = ("HashLife", "QuickLife", "Generations", "Larger than Life", "JvN", "Super", "RuleLoader")
RULE_SUFFIXES = (".rule", ".table", ".tree")
PATTERN_SUFFIXES = ("", ".rle", ".mc", ".gz", ".cells", ".lif", ".mcl")


class Refused(Exception):
    """A program does not open a pattern."""


@dataclass(frozen=True)
class Comparison:
    vivarium: str
    bgolly: str
    rules: Path
    generations: int

    def run_vivarium(self, *args: object) -> str:
        words = [self.vivarium, "run", *map(str, args), "--rules", str(self.rules), "--threads", "1"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise Refused(done.stderr.strip().splitlines()[-1])
        return done.stdout

    def golly_cells(self, file: Path, algorithm: str, rules: Path, until: int, out: Path) -> list[bytes] | None:
        """The lines that Golly writes for a generation, or None if the algorithm refuses the file."""
        out.unlink(missing_ok=True)
        words = [self.bgolly, "-q", "-q", "-a", algorithm, "-s", f"{rules}/", "-m", str(until), "-o", str(out)]
        subprocess.run([*words, str(file)], capture_output=True, check=False)
        if not out.exists():
            return None
        lines = out.read_bytes().split(b"@RULE")[0].splitlines()
        return [line for line in lines if line and not line.startswith(b"#")]

    def placed_cells(self, file: Path) -> list[str]:
        lines = self.run_vivarium(file, "-o", "-").splitlines()
        return [line for line in lines if line.startswith("#CXRLE") or not line.startswith("#")]

    def agrees(self, file: Path, scratch: Path) -> bool:
        ours = scratch / "ours.mc"
        report = json.loads(self.run_vivarium(file, "-g", self.generations, "--json", "-o", ours))
        source, rules = unpacked(file, scratch, self.rules)
        for algorithm in ALGORITHMS:
            hashes = algorithm not in ("QuickLife", "Larger than Life")
            out = scratch / ("out.mc" if hashes else "out.rle")
            theirs = self.golly_cells(source, algorithm, rules, report["generation"], out)
            if theirs is None:
                continue
            if not hashes or report["boundary"] != "infinite":
                ours = scratch / "ours.rle"
                self.run_vivarium(scratch / "ours.mc", "-o", ours)
            again = out.with_stem("again")
            if self.golly_cells(ours, algorithm, rules, report["generation"], again) == theirs:
                return True
            # Equal cells may come in trees of different heights.
            return again.exists() and self.placed_cells(again) == self.placed_cells(out)
        raise Refused("bgolly does not open it")

    def verdict(self, file: Path) -> str:
        if file.suffix in (".lua", ".py"):
            return "it is a script"
        with tempfile.TemporaryDirectory() as scratch:
            try:
                return "same" if self.agrees(file, Path(scratch)) else "DIFFERENT"
            except Refused as cause:
                return str(cause)


def unpacked(file: Path, scratch: Path, rules: Path) -> tuple[Path, Path]:
    """A file that bgolly can read, and the folder of its rules. bgolly reads neither zip files nor rules in a pattern."""
    own: dict[str, bytes] = {}
    name, data = file.name, file.read_bytes()
    if file.suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            entries = [Path(entry) for entry in archive.namelist() if not re.search(r"(^|/)[._]|/$", entry)]
            own = {entry.name: archive.read(str(entry)) for entry in entries if entry.suffix in RULE_SUFFIXES}
            first = next(entry for entry in entries if entry.suffix in PATTERN_SUFFIXES)
            name, data = first.name, archive.read(str(first))
    data = gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data
    if embedded := re.search(rb"^@RULE (\S+).*", data, re.MULTILINE | re.DOTALL):
        own[embedded[1].decode() + ".rule"] = embedded[0]
    # Golly heeds a position only at the very top of a file, and Vivarium anywhere above the cells.
    data = b"".join(re.findall(rb"^#CXRLE.*\n", data, re.MULTILINE)[:1]) + data
    for rule, text in own.items():
        (scratch / rule).write_bytes(text)
    source = scratch / f"source-{name.removesuffix('.gz')}"
    source.write_bytes(data)
    return source, scratch if own else rules


def main() -> int:
    if len(sys.argv) < 4:
        print(__doc__, file=sys.stderr)
        return 2
    golly = Path(sys.argv[3])
    comparison = Comparison(sys.argv[1], sys.argv[2], golly / "Rules", int(sys.argv[4]) if sys.argv[4:] else 64)
    files = sorted(file for file in (golly / "Patterns").rglob("*") if file.is_file())
    verdicts = []
    with ThreadPoolExecutor(2) as pool:
        for file, verdict in zip(files, pool.map(comparison.verdict, files), strict=True):
            verdicts.append(verdict)
            if verdict != "same":
                print(f"{file.relative_to(golly)}: {verdict}", flush=True)
    print(f"{verdicts.count('same')} of {len(files)} patterns run as in Golly")
    return 1 if "DIFFERENT" in verdicts else 0


if __name__ == "__main__":
    sys.exit(main())
