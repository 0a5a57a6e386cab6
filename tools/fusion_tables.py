"""Makes the figures in docs/fusion.md, for any build of the program.

fusion_tables.py scenes PROGRAM PHOTOGRAPHS WORK [--side PX] [--frames N]
fusion_tables.py faces [--unshrunk] PROGRAM CLIPS RECOGNISER.onnx WORK [OPTIONS OF restore]
fusion_tables.py text PROGRAM VIDEO WORDS.txt WORK

WORK keeps the simulated clips, so that builds and other tools can be given the same ones. `scenes --stills DIR` scores
another tool's stills, which are named as the clips begin, under the unsharp mask that suits them best.
`faces` and `text` need ffmpeg, and `text` needs tesseract.
"""

import argparse
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

Picture = NDArray[np.float64]

STRENGTHS = (2, 3, 4, 5)
CAMERAS = {"fixed": [], "shaking": ["--shake", "10", "--pan", "0.5"]}
SHRINKING = ("-vf", "scale=144:144:flags=area")
FILMING = ("--strength", 3, "--aperture", 38, "--quality", 26)
UNSHARP_MASKS = [(sigma, amount) for sigma in (1, 2, 3, 5) for amount in (0, 0.5, 1, 1.5, 2.5)]
TILE = 440


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True).stdout


def read(path: Path) -> Picture:
    return np.asarray(Image.open(path).convert("RGB"), dtype=np.float64)


def psnr(still: Picture, truth: Picture) -> float:
    """Of the middle, which a shaking camera sees too."""
    middle = (slice(len(truth) // 5, -len(truth) // 5),) * 2
    return float(10 * np.log10(255**2 / np.mean((still[middle].clip(0, 255) - truth[middle]) ** 2)))


def blurred(picture: Picture, sigma: float) -> Picture:
    """Of a square picture, grey or in colour."""
    near = np.exp(-0.5 * (np.subtract.outer(np.arange(len(picture)), np.arange(len(picture))) / sigma) ** 2)
    near /= near.sum(axis=1, keepdims=True)
    return np.asarray((near @ picture.T @ near.T).T)


def aligned(still: Picture, truth: Picture) -> Picture:
    """After the shift that fits best: a still shows the camera's mean view, and the air's mean tilt."""
    side = len(truth)
    still = np.pad(still, ((0, side - still.shape[0]), (0, side - still.shape[1]), (0, 0)), "edge")
    frequencies = np.fft.fftfreq(2 * side)
    spectrum = np.fft.fft2(np.pad(still, ((0, side), (0, side), (0, 0)), "symmetric"), axes=(0, 1))

    def moved(shift: tuple[float, float]) -> Picture:
        turn = np.exp(2j * np.pi * (frequencies[:, None] * shift[0] + frequencies[None] * shift[1]))
        return np.fft.ifft2(spectrum * turn[..., None], axes=(0, 1)).real[:side, :side]

    def error(shift: tuple[float, float]) -> float:
        return -psnr(moved(shift), truth)

    def edges(picture: Picture) -> NDArray[np.complex128]:
        window = np.hanning(side)
        return np.fft.fft2(np.gradient(picture.mean(axis=2)) * np.outer(window, window))

    likeness = np.fft.ifft2((edges(still) * edges(truth).conj()).sum(axis=0)).real
    y, x = (
        float((int(at) + side // 2) % side - side // 2) for at in np.unravel_index(likeness.argmax(), likeness.shape)
    )
    for step in (0.5, 0.25, 0.125):
        y, x = min(((y + i * step, x) for i in (-1, 0, 1)), key=error)
        y, x = min(((y, x + i * step) for i in (-1, 0, 1)), key=error)
    return moved((y, x))


def scenes(given: argparse.Namespace) -> None:
    work = given.work / f"{given.side}-{given.frames}"
    truths = []
    for number, photograph in enumerate(sorted(given.photographs.iterdir())):
        truth = work / "truth" / f"{number:03}.png"
        truths.append(truth)
        if truth.exists():
            continue
        truth.parent.mkdir(parents=True, exist_ok=True)
        ImageOps.fit(Image.open(photograph).convert("RGB"), (given.side,) * 2, Image.Resampling.LANCZOS).save(truth)
        for camera, options in CAMERAS.items():
            air = ["--frames", given.frames, "--strength", STRENGTHS[number % len(STRENGTHS)], *options]
            run(given.program, "degrade", truth, "-o", work / camera / f"{number:03}.mp4", *air)

    for camera in CAMERAS:
        stills = given.stills / camera if given.stills else work / f"{camera}-stills"
        if not given.stills:
            run(given.program, "steady", work / camera, "--stills", stills, "--overwrite")
        pairs = [(aligned(read(max(stills.glob(f"{path.stem}*.png"))), read(path)), read(path)) for path in truths]
        tried = [
            [psnr(still + amount * (still - blurred(still, sigma)), truth) for still, truth in pairs]
            for sigma, amount in (UNSHARP_MASKS if given.stills else [(1, 0)])
        ]
        scores = max(tried, key=sum)
        by_strength = np.reshape(scores, (-1, len(STRENGTHS))).mean(axis=0)
        print(camera, f"{np.mean(scores):.2f} dB; at D/r0 = {STRENGTHS}:", by_strength.round(2))


def descriptors(given: argparse.Namespace, clips: Path) -> dict[str, Picture]:
    """Of every fifth frame, each cut out where the clean frame has its face."""
    folder, graph = given.work / f"{clips.name}-faces", given.work / "describe.json"
    tracks = {"file": "faces", "faces_from": str(given.work / "tracks")}
    nodes = {
        "clips": {"type": "read", "params": {"path": str(clips)}},
        "crops": {"type": "graph", "inputs": {"frame": "clips"}, "params": tracks},
        "embed": {"type": "embed", "inputs": {"faces": "crops"}, "params": {"recogniser": str(given.recogniser)}},
        "save": {
            "type": "write-faces",
            "inputs": {"faces": "embed"},
            "params": {"path": str(folder), "every_frame": True},
        },
    }
    graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
    if not folder.exists():
        run(given.program, "run", graph)
    found = {file.name.rpartition("-")[0]: np.load(file) for file in folder.glob("*.npy") if "-raw." not in file.name}
    return {name: values / np.linalg.norm(values) for name, values in found.items()}


def faces(given: argparse.Namespace) -> None:
    clean, filmed, fused, tracks = (given.work / name for name in ("clean", "filmed", "fused", "tracks"))
    if not tracks.exists():
        clean.mkdir(parents=True, exist_ok=True)
        shrinking = () if given.unshrunk else SHRINKING
        for clip in given.clips.iterdir():
            run("ffmpeg", "-y", "-i", clip, "-an", *shrinking, "-c:v", "ffv1", clean / f"{clip.stem}.mkv")
        run(given.program, "degrade", clean, "-o", filmed, *FILMING, "--resume")
        run(given.program, "restore", clean, "--method", "none", "--export", tracks, "-o", fused, "--overwrite")
        for table in tracks.rglob("*.csv"):
            head, *rows = table.read_text().splitlines(keepends=True)
            table.write_text(head + "".join(row for row in rows if int(row.partition(",")[0]) % 5 == 2))
    run(given.program, "restore", filmed, "-o", fused, "--lossless", "--overwrite", *given.options)
    shutil.rmtree(given.work / "fused-faces", ignore_errors=True)
    truth = descriptors(given, clean)
    before, after = (
        np.array([seen[name] @ truth[name] for name in truth])
        for seen in (descriptors(given, filmed), descriptors(given, fused))
    )
    gains = after - before
    print(f"{len(gains)} faces; cosine {before.mean():.3f}, gain {gains.mean():.3f}, worse in {np.mean(gains < 0):.1%}")


def words_in(tile: Picture, work: Path) -> set[str]:
    """What tesseract reads, once the lighting is evened out and the contrast stretched."""
    grey = tile @ [0.299, 0.587, 0.114]
    even = np.clip((grey / blurred(grey, 25) - 0.75) / 0.3, 0, 1)
    Image.fromarray((255 * even).astype(np.uint8)).save(work / "even.png")
    return set(re.findall("[a-z]+", run("tesseract", work / "even.png", "-", "--psm", 11).lower()))


def text(given: argparse.Namespace) -> None:
    """The video has six filmed tiles on its left, and another method's output on its right. WORDS: a line for each."""
    given.work.mkdir(parents=True, exist_ok=True)
    run("ffmpeg", "-y", "-i", given.video, "-vf", "select=eq(n\\,20)", "-frames:v", 1, given.work / "frame.png")
    frame = read(given.work / "frame.png")
    counts = {"one frame": 0, "our still": 0, "theirs": 0}
    for number, line in enumerate(given.words.read_text().splitlines()):
        x, y = number % 3 * TILE, number // 3 * TILE
        clip = given.work / f"{number}.mkv"
        run("ffmpeg", "-y", "-i", given.video, "-vf", f"crop={TILE}:{TILE}:{x}:{y}", "-c:v", "ffv1", clip)
        run(given.program, "steady", clip, "--stills", given.work, "--overwrite")
        tiles = (frame[y:, x:], read(given.work / f"{clip.name}-still.png"), frame[y:, x + 3 * TILE :])
        for name, tile in zip(counts, tiles, strict=True):
            counts[name] += len(set(line.split()) & words_in(tile[:TILE, :TILE], given.work))
    print(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    tables = parser.add_subparsers(required=True)
    for make, operands in ((scenes, ["photographs"]), (faces, ["clips", "recogniser"]), (text, ["video", "words"])):
        table = tables.add_parser(make.__name__)
        table.set_defaults(make=make)
        for name in ("program", *operands, "work"):
            table.add_argument(name, type=lambda path: Path(path).absolute())
    tables.choices["scenes"].add_argument("--side", type=int, default=256)
    tables.choices["scenes"].add_argument("--frames", type=int, default=64)
    tables.choices["scenes"].add_argument("--stills", type=Path)
    tables.choices["faces"].add_argument("--unshrunk", action="store_true", help="for clips whose faces are small")
    tables.choices["faces"].add_argument("options", nargs=argparse.REMAINDER, help="for `restore`")
    given = parser.parse_args()
    given.make(given)


if __name__ == "__main__":
    main()
