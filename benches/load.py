#!/usr/bin/env python3
"""Race Vivarium against bgolly at opening large files, and check that the time is in step with the size.

Needs Debian's `golly`. Run it on an otherwise idle machine:

    load.py target/release/vivarium

Both are timed as whole processes that open the file and count its cells.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from contest import best_times, row, timed

DEMONOID = Path("/usr/share/golly/Patterns/HashLife/demonoid-c512-hashlife-friendly.mc.gz")


def soup(binary: str, path: Path, rows: int, rule: str = "B3/S23") -> Path:
    """A soup 8192 cells wide. As RLE, 8,000 rows are 50 MB."""
    size = ("--size", f"8192x{rows}", "--boundary", "infinite", "--rule", rule)
    timed(binary, "run", "soup", "--seed", 1, "--density", "50%", *size, "-o", path)
    return path


def against_golly(binary: str, path: Path, algorithms: tuple[str, ...]) -> bool:
    populations = set()

    def ours() -> float:
        seconds, output = timed(binary, "run", path, "--json")
        populations.add(json.loads(output)["population"])
        return seconds

    def theirs(algorithm: str) -> float:
        seconds, output = timed("bgolly", "-a", algorithm, "-M", 2000, "-m", 0, path)
        populations.add(int(re.findall(r": ([\d,]+)", output)[-1].replace(",", "")))
        return seconds

    times = best_times({"ours": ours, "theirs": lambda: min(map(theirs, algorithms))})
    ratio, title = times["theirs"] / times["ours"], f"{path.name}, {path.stat().st_size / 1e6:.1f} MB"
    cells = (title, f"{times['ours']:.3f} s", f"bgolly {times['theirs']:.3f} s", f"{ratio:.1f}x as fast")
    return row(*cells, met=ratio >= 1 and len(populations) == 1)


def in_step(binary: str, folder: Path, extension: str, rows: int) -> bool:
    small, large = (soup(binary, folder / f"{n}.{extension}", n) for n in (rows // 10, rows))
    times = best_times({
        "small": lambda: timed(binary, "run", small)[0],
        "large": lambda: timed(binary, "run", large)[0],
    })
    ratio, title = times["large"] / times["small"], f".{extension}, {large.stat().st_size / 1e6:.0f} MB"
    cells = (title, f"{times['large']:.3f} s", f"a tenth of it {times['small']:.3f} s", f"{ratio:.1f}x as long")
    return row(*cells, met=ratio <= 12)


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    print("| file | Vivarium | against | ratio | |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        binary, folder = sys.argv[1], Path(name)
        met = [
            against_golly(binary, soup(binary, folder / "soup.rle", 8000), ("QuickLife",)),
            against_golly(binary, DEMONOID, ("HashLife",)),
        ]
        for extension, rows in (("rle", 8000), ("mc", 6000), ("cells", 6000), ("lif", 1200)):
            met.append(in_step(binary, folder, extension, rows))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
