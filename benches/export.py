#!/usr/bin/env python3
"""Race `vivarium render` against ffmpeg on the same frames, and measure its memory.

Needs Debian's `ffmpeg` and `time`, and 1 GB of temporary space. Run it on an otherwise idle machine:

    export.py target/release/vivarium

The video is 300 frames of a soup at 1280 x 720. Vivarium's time includes running and painting it;
ffmpeg reads the finished frames as raw RGB from a file in the page cache.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from contest import best_times, row, timed

SOUP = ("soup", "--seed", 1, "--density", "35%")
PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
X264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", 18, "-pix_fmt", "yuv420p")
# The output's name, ffmpeg's options, and the most time and size that Vivarium may take against it.
RACES: list[tuple[str, str, tuple[object, ...], float, float | None]] = [
    ("PNG series", "%05d.png", (), 0.5, None),
    ("GIF", "video.gif", (), 1, 1),
    ("GIF, ffmpeg with palettegen", "video.gif", ("-vf", PALETTE), 1, 1),
    ("MP4", "video.mp4", X264, 2, 2),
]


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6


def race(binary: str, theme: str, folder: Path) -> list[bool]:
    ours, theirs, raw = folder / "ours", folder / "theirs", folder / "frames.rgb"
    render = (binary, "render", *SOUP, "--theme", theme, "-o")
    timed(*render, emptied(ours) / "%05d.png")
    timed("ffmpeg", "-y", "-i", ours / "%05d.png", "-f", "rawvideo", "-pix_fmt", "rgb24", raw)
    ffmpeg = ("ffmpeg", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "1280x720", "-r", 30, "-i", raw)
    met = []
    for title, name, options, most_time, most_size in RACES:
        times = best_times({
            "ours": lambda: timed(*render, emptied(ours) / name)[0],
            "theirs": lambda: timed(*ffmpeg, *options, emptied(theirs) / name)[0],
        })
        time, size = times["ours"] / times["theirs"], megabytes(ours) / megabytes(theirs)
        sides = [f"{times[side.name]:.2f} s, {megabytes(side):.1f} MB" for side in (ours, theirs)]
        within = time <= most_time and size <= (most_size or size)
        met.append(row(f"{title}, {theme}", *sides, f"{time:.2f}", f"{size:.2f}", met=within))
    return met


def memory(binary: str, name: str, play: str, folder: Path) -> bool:
    """Ten times the frames may take a tenth more memory, and what the longer video adds to the output."""
    peaks, sizes = [], []
    for frames in (300, 3000):
        out, report = emptied(folder / "ours"), folder / "peak"
        render = (binary, "render", *SOUP, "--frames", frames, "--play", play, "-o", out / name)
        timed("/usr/bin/time", "-f", "%M", "-o", report, *render)
        peaks.append(int(report.read_text()) * 1024 / 1e6)
        sizes.append(megabytes(out))
    cells = [f"{peak:.0f} MB for {size:.0f} MB" for peak, size in zip(peaks, sizes, strict=True)]
    return row(f"{name}, {play}", *cells, met=peaks[1] <= 1.1 * peaks[0] + sizes[1] - sizes[0])


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as name:
        binary, folder = sys.argv[1], Path(name)
        print("| video | Vivarium | ffmpeg | time | size | |\n|---|---|---|---|---|---|")
        met = race(binary, "aurora", folder) + race(binary, "paper", folder)
        print("\n| peak memory, for output | 300 frames | 3,000 frames | |\n|---|---|---|---|")
        for video in ("%05d.png", "video.gif", "video.mp4"):
            met += [memory(binary, video, play, folder) for play in ("forward", "reverse")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
