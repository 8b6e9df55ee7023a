"""Print the licences of everything that goes into the program for one target: licences.py TARGET"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NAMES = ("licen", "copying", "notice", "unlicense", "copyright")
ASSETS = Path(__file__).parent.parent / "assets"


def cargo(*words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked"], text=True)


def texts(folder: Path) -> list[str]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name.lower().startswith(NAMES))
    return [path.read_text(errors="replace").strip() for path in files if path.suffix != ".rs"]


def main(target: str) -> None:
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    users: defaultdict[str, list[str]] = defaultdict(list)
    print("Vivarium holds these crates, each under the terms beside it. Their texts follow.\n")
    for package in packages:
        if package["source"] and (package["name"], "v" + package["version"]) in linked:
            title, own = f"{package['name']} {package['version']}", texts(Path(package["manifest_path"]).parent)
            holders = ", ".join(package["authors"]) or "its contributors"
            note = "" if own else f"; it comes without a text of its own, and is by {holders}"
            print(f"{title}: {package['license'] or 'see its text'}{note}")
            for text in own:
                users[text].append(title)
    users[(ASSETS / "README.md").read_text()].append("The fonts, photographs and patterns")
    users[(ASSETS / "fonts/OFL.txt").read_text()].append("Inter")
    for text, titles in users.items():
        print("", "=" * 79, ", ".join(titles), "", text, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
