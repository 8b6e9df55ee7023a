#!/usr/bin/env python3
"""Race each preset of `vivarium render` against ffmpeg on the finished frames, and measure its memory.

Needs Debian's `ffmpeg` and `time`, and 5 GB of temporary space. Run it on an otherwise idle machine:

    presets.py target/release/vivarium [PRESET...]

The video is 15 seconds of a portrait at 1080 x 1920 and 30 frames a second. Vivarium's time includes planning, running
and drawing it. ffmpeg reads the same frames, losslessly exported, as raw RGB from a file in the page cache.
"""

import sys
import tempfile
from pathlib import Path

from contest import row, timed

PICTURE = Path(__file__).parent.parent / "assets/pictures/astronaut.jpg"
PRESETS = ("dissolve", "reveal", "assemble", "living", "shatter", "wallpaper")
SECONDS = 15
# The most time that Vivarium may take against ffmpeg, and the most memory that a video four times as long may take.
MOST_TIME = 2
MOST_MEMORY = 1.25


def render(binary: str, preset: str, seconds: int, out: Path) -> tuple[float, float]:
    """The seconds that a video takes, and the peak of its memory in MB."""
    report = out.with_suffix(".peak")
    command = (binary, "render", PICTURE, "--preset", preset, "--aspect", "9:16", "--fps", 30, "--seed", 1)
    elapsed, _ = timed("/usr/bin/time", "-f", "%M", "-o", report, *command, "--duration", seconds, "-o", out)
    return elapsed, int(report.read_text()) * 1024 / 1e6


def race(binary: str, preset: str, folder: Path) -> bool:
    ours, theirs, exact, raw = (folder / name for name in ("ours.mp4", "theirs.mp4", "exact.apng", "frames.rgb"))
    render(binary, preset, SECONDS, exact)
    # ffmpeg cannot tell the rate of an APNG with large frames, and would repeat each thousands of times.
    timed("ffmpeg", "-y", "-i", exact, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", raw)
    if raw.stat().st_size != SECONDS * 30 * 1080 * 1920 * 3:
        raise RuntimeError(f"ffmpeg has not got the {SECONDS * 30} frames of {preset}")
    exact.unlink()
    frames = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "1080x1920", "-r", 30, "-i", raw)
    their_time, _ = timed("ffmpeg", "-y", *frames, "-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p", theirs)
    our_time, peak = render(binary, preset, SECONDS, ours)
    sides = [f"{time:.1f} s, {file.stat().st_size / 1e6:.0f} MB" for time, file in ((our_time, ours), (their_time, theirs))]
    ratio = our_time / their_time
    return row(preset, *sides, f"{ratio:.2f}", f"{peak:.0f} MB", met=ratio <= MOST_TIME)


def main() -> int:
    presets = sys.argv[2:] or PRESETS
    if len(sys.argv) < 2 or not set(presets) <= set(PRESETS):
        print(__doc__, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as name:
        binary, folder = sys.argv[1], Path(name)
        print("| preset | Vivarium | ffmpeg | time | peak memory | |\n|---|---|---|---|---|---|")
        met = [race(binary, preset, folder) for preset in presets]
        print(f"\n| peak memory | {SECONDS} s | {4 * SECONDS} s | |\n|---|---|---|---|")
        short, long = (render(binary, presets[0], seconds, folder / "ours.mp4")[1] for seconds in (SECONDS, 4 * SECONDS))
        met.append(row(presets[0], f"{short:.0f} MB", f"{long:.0f} MB", met=long <= MOST_MEMORY * short))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
