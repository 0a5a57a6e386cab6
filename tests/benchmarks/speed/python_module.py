"""The Python module beside the program, from start to exit. Python's own start counts against it."""

import sys
from collections.abc import Iterator
from functools import partial

import inputs
from bench import Bench, Command, Row
from inputs import FRAMES, PORTRAIT

SCRIPT = "import json, sys; sys.path.insert(0, sys.argv[1]); import unshimmer as u; print(json.dumps({}))"


def rows(bench: Bench) -> Iterator[Row]:
    video, output = inputs.video(bench.work, 720, faces=1), bench.work / "restored.mp4"
    restoring: Command = ["restore", video, "-o", output, "--overwrite"]
    cases: list[tuple[str, str, Command]] = [
        ("`restore` from Python, file to file", "u.restore(*sys.argv[2:4], overwrite=True)", restoring),
        (
            "`verify` from Python, on an iterable of arrays",
            "u.verify(u.read(sys.argv[2]), sys.argv[4])",
            ["verify", video, PORTRAIT],
        ),
    ]
    for case, call, arguments in cases:
        ours: Command = [sys.executable, "-c", SCRIPT.format(call), bench.build / "python", video, output, PORTRAIT]
        theirs = bench.unshimmer(*arguments, "--json")
        our_time, their_time = bench.best(
            *(partial(bench.seconds, command, frames=FRAMES, faces=FRAMES) for command in (ours, theirs))
        )
        yield Row(f"{case}, {FRAMES} frames of 720p", "The program", "s", our_time, their_time, target=0.91)
