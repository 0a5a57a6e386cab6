"""Makes the manual's recognition table, or the shipped calibrations.

    recognition.py table PROGRAM DATA WORK
    recognition.py calibrate PROGRAM DATA WORK -o share/models/calibrations

DATA has `range`, `london` and `models` for the table, and `tuning` and `train` for the calibrations. One graph finds
and tracks each clip's faces once, and enrols them through every method and recogniser. What WORK already holds is not
made again, so empty it when the program changes.
"""

import argparse
import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Method:
    name: str
    frames: int | None = None

    def __str__(self) -> str:
        return self.name + (f" --frames {self.frames}" if self.frames else "")

    @property
    def key(self) -> str:
        return f"{self.name}{self.frames or ''}"


TABLE_METHODS = [
    Method("none"),
    Method("gan", 1),
    Method("diffusion", 1),
    Method("fuse", 8),
    Method("fuse"),
    Method("gan"),
    Method("diffusion"),
]
CALIBRATED_METHODS = [Method("none"), Method("fuse"), Method("gan"), Method("diffusion")]
RANGES = ["near", "far", "extreme"]

# Pixels between the eyes, D/r0 and frames of the calibration's clips.
CONDITIONS = [
    (32, 2, 8),
    (32, 7, 16),
    (24, 3, 32),
    (24, 5, 16),
    (20, 4, 8),
    (16, 2, 16),
    (16, 4, 32),
    (14, 5, 32),
    (12, 3, 32),
    (12, 5, 16),
]
LOOK_ALIKE_GROUPS = 2


@dataclass(frozen=True)
class Bench:
    program: Path
    work: Path

    def run(self, *words: object) -> dict[str, Any]:
        """Status 1 only means that some file had no face, which the rates count as a miss."""
        done = subprocess.run(
            [str(self.program), *map(str, words), "--json"], capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 1) or not done.stdout:
            raise SystemExit(done.stderr)
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    def listing(self, name: str, files: list[Path]) -> Path:
        path = self.work / f"{name}.csv"
        with path.open("w", newline="") as out:
            csv.writer(out).writerows((file, file.stem) for file in files)
        return path

    def gallery(self, name: str, method: Method, recogniser: str) -> Path:
        return self.work / f"{name}-{method.key}-{Path(recogniser).stem}.gallery"

    def enrol(self, name: str, clips: Path, methods: list[Method], recognisers: list[str]) -> None:
        nodes: dict[str, Any] = {
            "clips": {"type": "read", "params": {"path": str(clips)}},
            "crops": {"type": "graph", "inputs": {"frame": "clips"}, "params": {"file": "faces"}},
        }
        for method in methods:
            for index, recogniser in enumerate(recognisers):
                path = self.gallery(name, method, recogniser)
                if path.exists():
                    continue
                embed = f"{method.key}_embed{index}"
                nodes[method.key] = {
                    "type": "graph",
                    "inputs": {"faces": "crops"},
                    "params": {"file": method.name, "frames": method.frames, "video": False, "stills": True},
                }
                nodes[embed] = {
                    "type": "embed",
                    "inputs": {"faces": f"{method.key}.stills"},
                    "params": {"recogniser": recogniser},
                }
                nodes[f"{embed}_enrol"] = {
                    "type": "enrol",
                    "inputs": {"faces": embed, "frame": "clips"},
                    "params": {"path": str(path), "method": method.name, "subject": "central"},
                }
        if len(nodes) > 2:
            graph = self.work / f"{name}.json"
            graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
            self.run("run", graph)


def table(bench: Bench, data: Path) -> None:
    recognisers = ["dlib", str(data / "models/mobilefacenet.onnx")]
    bench.enrol("london", data / "london/neutral", [Method("none")], recognisers)
    for name in RANGES:
        bench.enrol(name, data / "range" / name, TABLE_METHODS, recognisers)

    def rates(name: str, method: Method, recogniser: str, far: float) -> dict[str, Any]:
        return bench.run(
            "evaluate",
            bench.gallery(name, method, recogniser),
            "--method",
            method.name,
            "--far",
            far,
            "--gallery",
            bench.gallery("london", Method("none"), recogniser),
        )

    def rank_cell(name: str, method: Method, recogniser: str) -> str:
        loose, strict = (rates(name, method, recogniser, far) for far in (0.01, 0.001))
        shares = loose["top1"], loose["tar_at_far"], strict["tar_at_far"], loose["fnir_at_fpir"]
        return " / ".join(f"{100 * share:.0f}" for share in shares)

    def decision_cell(name: str, method: Method, recogniser: str) -> str:
        found = rates(name, method, recogniser, 0.01)
        return f"{100 * found['accepted_genuine']:.0f} / {100 * found['accepted_impostor']:.2f}"

    titled = [(f"{Path(each).stem}: Top-1 / TAR at 1 % / TAR at 0.1 % / FNIR", rank_cell, each) for each in recognisers]
    for title, cell, recogniser in [*titled, ("dlib: genuine / impostor pairs accepted", decision_cell, "dlib")]:
        print(f"\n{title}\n\n| `--method` | {' | '.join(RANGES)} |\n|---|---|---|---|")
        for method in TABLE_METHODS:
            print(f"| `{method}` | {' | '.join(cell(name, method, recogniser) for name in RANGES)} |")


def calibrate(bench: Bench, data: Path, output: Path) -> None:
    # Of `train`, only the faces of people who do not exist: the others are celebrities, as those of `tuning` are.
    invented = sorted(data.glob("train/omi_*")) + sorted(data.glob("train/stylegan_*"))
    filmed = invented[::6]
    for source, (pictures, eyes_px) in enumerate([(sorted(data.glob("tuning/b/*")), 42), (filmed, 63)]):
        for index, (wanted_px, strength, frames) in enumerate(CONDITIONS):
            folder = bench.work / "clips" / f"{source}-{index}"
            if not folder.exists():
                bench.run(
                    "degrade",
                    bench.listing("scenes", pictures[index :: len(CONDITIONS)]),
                    "-o",
                    folder,
                    "--shrink",
                    eyes_px / wanted_px,
                    "--strength",
                    strength,
                    "--frames",
                    frames,
                    "--sway",
                    2,
                    "--aperture",
                    3 * wanted_px,
                )
    sharp = sorted(data.glob("tuning/a/*")) + sorted(set(invented) - set(filmed))
    bench.enrol("sharp", bench.listing("sharp", sharp), [Method("none")], ["dlib"])
    bench.enrol("clips", bench.listing("clips", sorted(bench.work.glob("clips/*/*"))), CALIBRATED_METHODS, ["dlib"])
    for method in CALIBRATED_METHODS:
        bench.run(
            "evaluate",
            bench.gallery("clips", method, "dlib"),
            "--method",
            method.name,
            "--gallery",
            bench.gallery("sharp", Method("none"), "dlib"),
            "--set",
            f"groups={LOOK_ALIKE_GROUPS}",
            "--calibrate",
            output / f"dlib-{method.name}.json",
            "--overwrite",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["table", "calibrate"])
    for name in ("program", "data", "work"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("-o", "--output", type=Path, default=Path(), help="the folder for the calibrations")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.program, arguments.work)
    if arguments.job == "table":
        table(bench, arguments.data)
    else:
        calibrate(bench, arguments.data, arguments.output)


if __name__ == "__main__":
    main()
