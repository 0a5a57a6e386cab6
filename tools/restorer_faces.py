"""Lists the photographs that the shipped restorers were fine-tuned on, as a CSV file for `unshimmer train`.

ALIGNED holds sharp aligned faces, FAIRFACE has `fairface_label_train.csv` and the pictures in `fair_face/train`, and
CELEBA holds numbered crops of CelebA, in the order of their pose.
"""

import argparse
import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

# The later faces are kept for calibrating and for the recognition tables.
LAST_FAIRFACE_NUMBER = 20_000
FACES_OF_AN_ORIGIN = 500
CELEBA_STRIDE = 8


def sharpness(file: Path) -> float:
    """The fine detail in the middle of the picture, over its contrast, so that dark skin is not taken for blur."""
    with Image.open(file) as picture:
        grey = np.asarray(picture.convert("L"), np.float32)[56:168, 56:168]
    laplacian = grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:] - 4 * grey[1:-1, 1:-1]
    return float(laplacian.std() / (grey.std() + 1))


def sharpest_of_each_origin(fairface: Path) -> list[Path]:
    origins: dict[str, list[Path]] = defaultdict(list)
    with (fairface / "fairface_label_train.csv").open() as labels:
        for row in csv.DictReader(labels):
            file = fairface / "fair_face" / row["file"]
            if int(file.stem) <= LAST_FAIRFACE_NUMBER and file.exists():
                origins[row["race"]].append(file)
    return [file for files in origins.values() for file in sorted(files, key=sharpness)[-FACES_OF_AN_ORIGIN:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("aligned", "fairface", "celeba"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    given = parser.parse_args()
    aligned = sorted(file for file in given.aligned.iterdir() if file.suffix != ".json")
    turned = sorted(file for file in given.celeba.glob("*.jpg") if int(file.stem) % CELEBA_STRIDE == 0)
    files = aligned + sharpest_of_each_origin(given.fairface) + turned
    csv.writer(sys.stdout).writerows([["path"], *([file.resolve()] for file in files)])


if __name__ == "__main__":
    main()
