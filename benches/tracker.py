#!/usr/bin/env python3
"""Measures how near to the beat the jumps of imported songs are, on tracker modules, whose true beats are known.

Usage: benches/tracker.py SUREFOOT FOLDER...

It needs libopenmpt. A module counts if it lasts 30 s or more, keeps one tempo, and has only patterns of 32, 64 or 128
rows. Its beat is the number of rows, as a power of two, that gives from 95 to 190 bpm. The first 4 minutes are used.
"""

import ctypes
import json
import math
import subprocess
import sys
import tempfile
import tomllib
import wave
from pathlib import Path

RATE, BLOCK, MAX_SECONDS, TOLERANCE = 44100, 64, 240, 0.020
library = ctypes.CDLL("libopenmpt.so.0")
library.openmpt_module_create_from_memory2.restype = ctypes.c_void_p


def render(path):
    """Returns the samples, and each row's time, number and pattern length."""
    data = path.read_bytes()
    arguments = [data, ctypes.c_size_t(len(data))] + [None] * 7
    module = ctypes.c_void_p(library.openmpt_module_create_from_memory2(*arguments))
    block, samples, rows = ctypes.create_string_buffer(4 * BLOCK), bytearray(), []
    while module and len(samples) < 4 * RATE * MAX_SECONDS:
        count = library.openmpt_module_read_interleaved_stereo(module, RATE, ctypes.c_size_t(BLOCK), block)
        if not count:
            break
        row = library.openmpt_module_get_current_row(module)
        if not rows or row != rows[-1][1]:
            pattern = library.openmpt_module_get_current_pattern(module)
            rows.append((len(samples) / 4 / RATE, row, library.openmpt_module_get_pattern_num_rows(module, pattern)))
        samples += block.raw[: 4 * count]
    return samples, rows


def half_beats(rows):
    """The true tempo and the times of the half-beats, or None if the module does not count."""
    if len(rows) < 2 or rows[-1][0] < 30:
        return None
    step = rows[-1][0] / (len(rows) - 1)
    for index, (time, row, length) in enumerate(rows):
        if abs(time - index * step) > 0.005 or length not in (32, 64, 128) or (index - row) % 32:
            return None
    beat = 2 ** math.ceil(math.log2(60 / 190 / step))
    return 60 / (beat * step), [index * step * beat / 2 for index in range(2 * len(rows) // beat + 1)]


def jumps(surefoot, samples):
    """The times in the audio at which the bot jumps, or None if the song is refused."""
    with tempfile.TemporaryDirectory() as folder:
        with wave.open(f"{folder}/song.wav", "wb") as file:
            file.setparams((2, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples)
        run = lambda *words: subprocess.run([surefoot, *words], cwd=folder, capture_output=True, text=True)
        if run("import", "song.wav", "--out", "song.toml").returncode:
            return None
        offset = tomllib.loads(Path(folder, "song.toml").read_text())["beat"].get("music_offset", 0)
        trace = run("run", "song.toml", "--autoplay", "--trace", "-").stdout.splitlines()
    events = (event for line in trace if '"jump"' in line for event in json.loads(line)["events"])
    return [offset + event["time"] for event in events if event["type"] == "jump"]


def main(surefoot, *folders):
    paths = (path for folder in folders for path in sorted(Path(folder).rglob("*")))
    results = []
    for path in paths:
        samples, rows = render(path) if path.suffix.lower() in (".mod", ".xm", ".it", ".s3m") else (b"", [])
        if truth := half_beats(rows):
            times = jumps(Path(surefoot).resolve(), samples) or []
            errors = [min(abs(time - true) for true in truth[1]) for time in times]
            results.append(max(errors, default=math.inf) <= TOLERANCE)
            off = sum(error > TOLERANCE for error in errors)
            outcome = f"{off} of {len(errors)} jumps are off, and the worst by {1000 * max(errors):.0f} ms" if errors else "refused"
            print(f"{path.name:32} {truth[0]:6.1f} bpm  {outcome}", flush=True)
    print(f"{sum(results)} of {len(results)} pieces have every jump within {1000 * TOLERANCE:.0f} ms of a beat or half-beat")


if __name__ == "__main__":
    main(*sys.argv[1:])
