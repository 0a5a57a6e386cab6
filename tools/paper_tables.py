"""Measures the restorers as the LTT-GAN and AT-DDPM papers do, through the program, and prints Markdown tables.

DATA holds `celebahq_val` (aligned faces of CelebA-HQ) and `london/neutral` (the neutral portraits of the Face Research
Lab London Set). Run it with .env/bin/python, after `unshimmer model fetch` of vgg16, lpips and niqe. Finished steps are
kept in WORK and not run again.
"""

import argparse
import json
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.float64]

DEGRADATIONS = {
    "ElasticAug": ["--method", "elastic"],
    # On the first 32 faces this sampling gives the PSNR of LTT-GAN's input, 20.3 dB.
    "Turbulence": ["--method", "turbulence", "--strength", "4", "--frames", "1", "--sampling", "2.8"],
}
METHODS = {
    "input": ["--method", "none"],
    "gan, 0 forks": ["--method", "gan", "--forks", "0"],
    "gan": ["--method", "gan"],
    "diffusion": ["--method", "diffusion"],
    "one sample, warm start": ["--method", "diffusion", "--steps", "60", "--start-step", "30", "--samples", "1"],
    "one sample, pure noise": ["--method", "diffusion", "--steps", "60", "--start-step", "60", "--samples", "1"],
}
METRICS = {"lpips_vgg": ".3f", "fid": ".1f", "niqe": ".2f", "psnr": ".2f", "ssim": ".3f", "identity": ".3f"}
RECOGNISER = ["--recogniser", "dlib"]
SEEDS = 10
NETWORK_PX = 128
TONE_PX = 256
TONE_GROUPS = {"dark": (0, 50), "medium": (50, 65), "light": (65, 100)}  # by the cheeks' L*
SRGB_TO_XYZ = np.array([[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]])
D65_WHITE = np.array([0.95047, 1.0, 1.08883])


class Bench:
    """Runs the program, with each step's files and result under the step's name."""

    def __init__(self, program: Path, work: Path) -> None:
        self.program, self.work = program, work

    def run(self, step: str, *words: object) -> dict[str, Any]:
        kept = self.work / f"{step}.json"
        if not kept.exists():
            command = [str(word) for word in (self.program, *words, "--json", "--threads", 1)]
            kept.write_text(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
        result: dict[str, Any] = json.loads(kept.read_text())
        return result

    def make(self, step: str, *words: object) -> Path:
        self.run(step, *words, "-o", self.work / step, "--overwrite")
        return self.work / step

    def restore(self, degraded: Path, method: str, *more: str) -> Path:
        step = " ".join((degraded.name, method, *more))
        stills = self.work / f"{step} stills"
        return self.make(step, "restore", degraded, "--aligned", "--faces", stills, *METHODS[method], *more)

    def lossless_copies(self, step: str, files: Iterable[Path], side: int) -> Path:
        """Outputs keep their inputs' format, and JPEG would be a degradation of its own."""
        folder = self.work / step
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            if not (copy := folder / f"{file.stem}.png").exists():
                Image.open(file).resize((side, side), Image.Resampling.LANCZOS).save(copy, compress_level=1)
        return folder


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def read(path: Path, side: int) -> Picture:
    return np.asarray(Image.open(path).resize((side, side), Image.Resampling.BOX), dtype=np.float64) / 255


def ranks(values: Picture) -> Picture:
    """Equal values share the mean of their ranks."""
    _, group, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[group])


def spearman(first: Picture, second: Picture) -> float:
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])


def to_lab(srgb: Picture) -> Picture:
    """CIE 1976 L*a*b*, under D65."""
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    xyz = linear @ SRGB_TO_XYZ.T / D65_WHITE
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def spread_correlation(restored: Path, clean: Path) -> str:
    """The mean over faces of Spearman's correlation between each pixel's spread and its true error."""
    correlations = []
    for file in sorted(Path(f"{restored} stills").glob("*-uncertainty.png")):
        name = file.name.split("-track")[0]
        error = np.linalg.norm(read(restored / name, NETWORK_PX) - read(clean / name, NETWORK_PX), axis=2)
        correlations.append(spearman(read(file, NETWORK_PX), error))
    return f"{np.mean(correlations):.2f}" if correlations else ""


def quality_table(bench: Bench, degraded: Path, clean: Path) -> None:
    print_head(degraded.name, *METRICS, "spread and error")
    for method in METHODS:
        restored = bench.restore(degraded, method)
        command = ["evaluate", restored, "--reference", clean, "--aligned", *RECOGNISER]
        scores = bench.run(f"{restored.name} scores", *command)
        figures = (format(scores[metric], form) for metric, form in METRICS.items())
        print_row(method, *figures, spread_correlation(restored, clean))


def seeds_table(bench: Bench, degraded: Path, everyone: Path) -> None:
    gallery = bench.make("everyone.gallery", "enrol", everyone, "--aligned", *RECOGNISER)
    print_head(f"{degraded.name}, Top-1 in %", "mean", "lowest", "highest")
    for method in ("input", "gan", "diffusion"):
        words = METHODS[method]
        command = ["evaluate", degraded, "--gallery", gallery, "--aligned", *words]
        rates = [
            100 * bench.run(f"{degraded.name} {method} seed {seed}", *command, "--seed", seed)["top1"]
            for seed in range(SEEDS if "diffusion" in words else 1)
        ]
        print_row(method, *(f"{rate:.1f}" for rate in (np.mean(rates), min(rates), max(rates))))


def cheek_colours(folder: Path) -> Picture:
    """Each face's mean L*a*b* over both cheeks, on the FFHQ template."""
    cheeks = np.ix_(np.r_[140:165], np.r_[82:104, 152:174])
    return np.array([to_lab(read(file, TONE_PX)[cheeks]).mean((0, 1)) for file in sorted(folder.glob("*.png"))])


def tone_table(bench: Bench, portraits: Path) -> None:
    crops = bench.work / "portrait crops"
    bench.make("portraits", "restore", portraits, "--method", "none", "--faces", crops, "--still-size", "0")
    clean = bench.lossless_copies("tones", crops.glob("*-raw.png"), TONE_PX)
    degraded = bench.make("tones degraded", "degrade", clean, *DEGRADATIONS["ElasticAug"])
    truth = cheek_colours(clean)
    groups = {name: (low <= truth[:, 0]) & (truth[:, 0] < high) for name, (low, high) in TONE_GROUPS.items()}
    groups = {name: members for name, members in groups.items() if members.any()}

    print_head("Shift in L*, a*, b*", *(f"{name} ({members.sum()})" for name, members in groups.items()))
    rows: Sequence[Sequence[str]] = (["input"], ["gan"], ["gan", "--plain"], ["diffusion"], ["diffusion", "--plain"])
    for row in rows:
        shift = cheek_colours(bench.restore(degraded, *row)) - truth
        means = (shift[members].mean(0) for members in groups.values())
        print_row(" ".join(row), *(", ".join(f"{value:+.1f}" for value in mean) for mean in means))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("work", metavar="WORK", type=Path)
    parser.add_argument("--faces", type=int, default=99, help="how many faces to restore, from the first by name")
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/unshimmer"))
    arguments = parser.parse_args()

    bench = Bench(arguments.program, arguments.work / f"{arguments.faces} faces")
    originals = sorted((arguments.data / "celebahq_val").iterdir())
    clean = bench.lossless_copies("clean", originals[: arguments.faces], 512)
    degraded = {name: bench.make(name, "degrade", clean, *words) for name, words in DEGRADATIONS.items()}
    for folder in degraded.values():
        quality_table(bench, folder, clean)
    seeds_table(bench, degraded["Turbulence"], bench.lossless_copies("everyone", originals, 512))
    tone_table(bench, arguments.data / "london/neutral")


if __name__ == "__main__":
    main()
