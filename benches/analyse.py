#!/usr/bin/env python3
"""Time `vivarium analyse`, and check its census against lifelib's.

Needs Debian's `golly` and `g++`, and `pip install python-lifelib`. Run it on an otherwise idle machine:

    analyse.py target/release/vivarium [speed] [census]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from contest import best_times, row, timed

SOUPS = 1000
# For each line of a generation and RLE: the census that lifelib's classifier, as apgsearch uses it, takes there.
CLASSIFIER = r"""
#include "classifier.h"
#include <iostream>
int main() {
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::classifier classifier(&tree, "b3s23");
    std::string cells;
    for (int generation; std::cin >> generation >> cells; std::cout << "\n") {
        std::cout << "=";
        for (auto entry : classifier.census(apg::pattern(&tree, cells, "b3s23")[generation], 120))
            std::cout << " " << entry.first << ":" << entry.second;
    }
}
"""
# Generates lifelib's code for Life, and prints its folder.
PREPARE = "import lifelib; lifelib.reset_tree('b3s23'); print(lifelib.lifelib_dir)"


def speed(binary: str, folder: Path) -> list[bool]:
    edna = folder / "edna.rle"
    timed(binary, "run", "edna", "-o", edna)
    times = best_times({
        "ours": lambda: timed(binary, "analyse", edna)[0],
        "theirs": lambda: timed("bgolly", "-m", 31192, "-i", 31192, edna)[0],
    })
    ratio = times["ours"] / times["theirs"]
    ours, theirs = f"{times['ours']:.3f} s", f"bgolly {times['theirs']:.3f} s"
    met = [row("Edna", ours, theirs, f"{ratio:.2f}", met=ratio <= 2)]

    # Rows of blocks, blinkers and beehives.
    cells = ["2o4b3o5b2o5b" * 100, "2o11bo2bo4b" * 100, "14b2o5b" * 100]
    for rows in (100, 1000):
        (folder / f"{rows}.rle").write_text(("$".join(cells) + "5$\n") * rows + "!")
    times = best_times({
        "few": lambda: timed(binary, "analyse", folder / "100.rle")[0],
        "many": lambda: timed(binary, "analyse", folder / "1000.rle")[0],
    })
    ratio = times["many"] / times["few"]
    many, few = f"{times['many']:.3f} s", f"30,000: {times['few']:.3f} s"
    return [*met, row("300,000 objects", many, few, f"{ratio:.1f}", met=ratio <= 12)]


def classifier(folder: Path) -> Path:
    headers = timed(sys.executable, "-c", PREPARE)[1].splitlines()[-1]
    (folder / "census.cpp").write_text(CLASSIFIER)
    timed("g++", "-O1", "-march=native", "-I", headers, folder / "census.cpp", "-o", folder / "census")
    return folder / "census"


def census(binary: str, folder: Path) -> list[bool]:
    """lifelib must count the same objects under the same codes."""
    reports, questions = {}, []
    for seed in range(SOUPS):
        soup = ("soup", "--seed", seed, "--size", "16x16", "--density", "50%", "--boundary", "infinite")
        report = json.loads(timed(binary, "analyse", *soup, "--json")[1])
        if report["census"] is not None:
            cells = "".join(timed(binary, "run", *soup, "-o", "-")[1].splitlines()[2:])
            reports[seed] = {entry["apgcode"]: entry["count"] for entry in report["census"]}
            questions.append(f"{report['settled_at'] + 5000} {cells}\n")
    answers = subprocess.check_output([classifier(folder)], input="".join(questions), text=True)
    lines = [line.split()[1:] for line in answers.splitlines() if line.startswith("=")]
    total: Counter[str] = Counter()
    differing = 0
    for (seed, ours), line in zip(reports.items(), lines, strict=True):
        theirs = {code: int(count) for code, count in (entry.split(":") for entry in line)}
        total.update(ours)
        if ours != theirs:
            differing += 1
            print(f"seed {seed}:", sorted(ours.items() ^ theirs.items()), file=sys.stderr)
    first = [code for code, _ in total.most_common() if not code.startswith("xq")][:3]
    found = f"{len(reports)} settled, {total.total()} objects of {len(total)} kinds"
    return [
        row(f"{SOUPS} soups", found, "lifelib", f"{differing} differ", met=not differing),
        row("The commonest", ", ".join(first), "", "", met=first == ["xs4_33", "xp2_7", "xs6_696"]),
    ]


def main() -> int:
    if len(sys.argv) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    binary, wanted = sys.argv[1], sys.argv[2:] or ["speed", "census"]
    print("| work | Vivarium | against | result | |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        met = [each for part in (speed, census) if part.__name__ in wanted for each in part(binary, Path(name))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
