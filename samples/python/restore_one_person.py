"""Restores only the person who looks most like a portrait: restore_one_person.py CLIP PORTRAIT OUTPUT

It shows the ways to drive unshimmer from a script: --json for results, --export for tracks and embeddings, and
--faces-from to hand tracks back. The cosine here only ranks; `unshimmer verify` gives a calibrated decision.
Set UNSHIMMER to the program's path if that is not on the PATH. It needs NumPy.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np


def unshimmer(*arguments: str | Path) -> Any:
    """Runs a command and returns its result. Its messages go to our standard error, and a failure ends the script."""
    program = os.environ.get("UNSHIMMER", "unshimmer")
    done = subprocess.run([program, *arguments, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return json.loads(done.stdout)


def embeddings(clip: Path, folder: Path) -> dict[int, np.ndarray]:
    """Exports a clip's tracks to a new folder, and gives the unit embedding of each that has a usable face."""
    unshimmer("run", "embeddings", clip, "--set", f"export={folder}")
    with (folder / f"{clip.name}-tracks.csv").open(newline="") as table:
        tracks = {int(row["track"]) for row in csv.DictReader(table)}
    files = {track: folder / f"{clip.name}-track{track}-restored.npy" for track in tracks}
    vectors = {track: np.load(file) for track, file in files.items() if file.exists()}
    if not vectors:
        sys.exit(f"{clip}: no usable face")
    return {track: vector / np.linalg.norm(vector) for track, vector in vectors.items()}


def main(clip: Path, portrait: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        references = embeddings(portrait, Path(scratch, "portrait"))
        tracks = embeddings(clip, Path(scratch, "clip"))
        cosines = {track: float(vector @ references[min(references)]) for track, vector in tracks.items()}
        best = max(cosines, key=lambda track: cosines[track])
        result = unshimmer("restore", clip, "-o", output, "--faces-from", Path(scratch, "clip"), "--track", str(best))
    print(f"track {best} of {len(tracks)}, cosine {cosines[best]:.3f}: restored {result['faces']} faces")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
