"""Prints detectors' average precision, through the program, on sharp and on blurred photographs.

FOLDER holds photographs, such as WIDER FACE's, and a `faces.json` as `unshimmer train detector` takes it. Faces under
20 px count neither as found nor as missed. Run it with .env/bin/python.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Boxes = NDArray[np.float64]

LEAST_SIDE_PX = 20
LEAST_OVERLAP = 0.4
BLUR_PX = 2


def detect(program: Path, detector: str, pictures: Path, tables: Path) -> None:
    nodes = {
        "frame": {"type": "read", "params": {"path": str(pictures)}},
        "found": {"type": "detect", "inputs": {"frame": "frame"}, "params": {"model": detector}},
        "all": {"type": "track", "inputs": {"frame": "frame", "faces": "found"}, "params": {"start_score": 0}},
        "table": {"type": "write-tracks", "inputs": {"faces": "all"}, "params": {"path": str(tables)}},
    }
    graph = tables.with_suffix(".json")
    graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
    subprocess.run([program, "run", graph, "--json"], check=True, stdout=subprocess.DEVNULL)


def overlaps(box: Boxes, faces: Boxes) -> Boxes:
    """Intersection over union."""
    sides = np.minimum(box[:2] + box[2:], faces[:, :2] + faces[:, 2:]) - np.maximum(box[:2], faces[:, :2])
    shared = sides.clip(0).prod(1)
    return np.asarray(shared / (box[2:].prod() + faces[:, 2:].prod(1) - shared))


def judge(table: Path, faces: Boxes) -> list[tuple[float, bool]]:
    """Each detection's score, and whether it is the best one of a face."""
    with table.open(newline="") as rows:
        detections = sorted(csv.DictReader(rows), key=lambda row: -float(row["score"]))
    verdicts, taken = [], set()
    for row in detections:
        box = np.array([float(row[key]) for key in ("x", "y", "width", "height")])
        shares = overlaps(box, faces)
        face = int(shares.argmax()) if shares.max(initial=0) >= LEAST_OVERLAP else None
        if (box if face is None else faces[face])[2:].min() >= LEAST_SIDE_PX:
            verdicts.append((float(row["score"]), face is not None and face not in taken))
        taken.add(face)
    return verdicts


def average_precision(tables: Path, labels: dict[str, Boxes]) -> float:
    verdicts = [each for name, faces in labels.items() for each in judge(tables / f"{name}.png-tracks.csv", faces)]
    right = np.array([is_right for _, is_right in sorted(verdicts, key=lambda each: -each[0])])
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    envelope = np.maximum.accumulate(precision[::-1])[::-1]
    wanted = sum((faces[:, 2:].min(1) >= LEAST_SIDE_PX).sum() for faces in labels.values())
    return float(envelope[right].sum() / wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="PROGRAM", type=Path)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("detectors", metavar="DETECTOR", nargs="+", help="a model's name or file")
    arguments = parser.parse_args()
    rows = json.loads((arguments.folder / "faces.json").read_text())
    rows.pop("version", None)
    labels = {name: np.array([face[:4] for face in faces], float).reshape(-1, 4) for name, faces in rows.items()}

    with tempfile.TemporaryDirectory() as work:
        sets = {Path(work, "sharp"): 0, Path(work, "blurred"): BLUR_PX}
        for pictures, sigma in sets.items():
            for name in labels:
                picture = Image.open(arguments.folder / name).filter(ImageFilter.GaussianBlur(sigma))
                copy = pictures / f"{name}.png"
                copy.parent.mkdir(parents=True, exist_ok=True)
                picture.save(copy, compress_level=0)
        print("| Detector | sharp | blurred |\n|---|---|---|")
        for index, detector in enumerate(arguments.detectors):
            scores = []
            for pictures in sets:
                tables = Path(f"{pictures}-{index}")
                detect(arguments.program, detector, pictures, tables)
                scores.append(f"{average_precision(tables, labels):.3f}")
            print(f"| {Path(detector).stem} | {' | '.join(scores)} |", flush=True)


if __name__ == "__main__":
    main()
