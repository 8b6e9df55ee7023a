#!/usr/bin/env python3
"""Print the memory of the real window each minute, while a soup that never settles runs at full speed.

Needs Linux and a display. The window gets a data folder of its own:

    xvfb-run window.py target/release/vivarium [MINUTES]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOUP = "soup --seed 1 --size 512x512 --rule B34/S34 --speed max"


def main() -> None:
    binary, minutes = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 20
    with tempfile.TemporaryDirectory() as folder:
        window = subprocess.Popen([binary, *SOUP.split()], env={**os.environ, "XDG_DATA_HOME": folder})
        try:
            for minute in range(1, minutes + 1):
                time.sleep(60)
                if window.poll() is not None:
                    sys.exit(f"the window ended with status {window.returncode}")
                pages = int(Path(f"/proc/{window.pid}/statm").read_text().split()[1])
                scene = Path(folder, "vivarium/autosave.rle").read_text()
                generation = int(scene.split("Gen=")[1].split()[0])
                resident = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
                print(f"minute {minute}: {resident:.0f} MB, generation {generation:,}", flush=True)
        finally:
            window.terminate()
            window.wait()


if __name__ == "__main__":
    main()
