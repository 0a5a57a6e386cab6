"""The commands with no options, as users run them, beside an earlier release and other tools."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from bench import Absent, Bench, Command, Row
from commands import restoring, transcoding
from inputs import CLIP, FRAMES, PORTRAIT, SCENE_FRAMES

RELEASED = "Commit 037204a"
ENV = Path(shutil.which("env") or "env")

# What a processor with AVX2 alone would give the networks and OpenCV. The codecs have no such switch.
AVX2: Command = [ENV, "ONEDNN_MAX_CPU_ISA=AVX2", "OPENCV_CPU_DISABLE=AVX512_SKX"]


def clips(bench: Bench) -> Iterator[tuple[str, Path]]:
    for name, make in (("two large blurred faces", inputs.two_heads), ("ten small faces", inputs.ten_faces)):
        try:
            yield f"{FRAMES} frames of 720p, {name}", make(bench)
        except Absent as absent:
            print(f"Skipped, for want of {absent}")


def beside_released(bench: Bench, case: str, ours: Command, theirs: Command, frames: int, target: int) -> Iterator[Row]:
    """`theirs` is without its program."""
    kinds: list[tuple[str, Command, Command, Command]] = [("", [], [], [])]
    if "avx512f" in Path("/proc/cpuinfo").read_text() and bench.released.exists():
        fp32: Command = ["--precision", "fp32"]
        kinds.append((", held to AVX2", AVX2, ["--precision", "int8"], [] if theirs[0] == "run" else fp32))
    for kind, before, our_precision, their_precision in kinds:
        commands = [*before, *ours, *our_precision], [*before, bench.released, *theirs, *their_precision]
        our_time, their_time = bench.best(*(partial(bench.seconds, command, frames=frames) for command in commands))
        yield Row(case + kind, RELEASED, "s", our_time, their_time, target)


def restore(bench: Bench) -> Iterator[Row]:
    for name, video in clips(bench):
        ours = restoring(bench, video, "restored.mp4")
        rows = list(beside_released(bench, f"`restore`, {name}", ours, ours[1:], FRAMES, target=3))
        (transcoded,) = bench.best(partial(bench.seconds, transcoding(bench, video)))
        yield from [*rows, Row(rows[0].case, "ffmpeg", "s", rows[0].ours, transcoded, target=0.5)]


def identify(bench: Bench) -> Iterator[Row]:
    gallery = bench.work / "portrait.gallery"
    bench.seconds(bench.unshimmer("enrol", PORTRAIT, "-o", gallery, "--overwrite"))
    for name, video in clips(bench):
        ours = bench.unshimmer("identify", video, "--gallery", gallery, "--json")
        theirs = bench.script("yunet", bench.data / "models/yunet.onnx", video)
        our_time, their_time = bench.best(*(partial(bench.seconds, each, frames=FRAMES) for each in (ours, theirs)))
        yield Row(f"`identify`, {name}", "Decoding, and YuNet", "s", our_time, their_time, target=2)


def steady(bench: Bench) -> Iterator[Row]:
    video, size = inputs.shimmering(bench), f"{SCENE_FRAMES} frames of 720p"
    words: Command = ["steady", video, "-o", bench.work / "steadied.mp4", "--overwrite", "--json"]
    yield from beside_released(bench, f"`steady`, {size}", bench.unshimmer(*words), ["run", *words], SCENE_FRAMES, 4)

    ours = bench.unshimmer("steady", video, "--stills", bench.work / "stills", "--overwrite")
    theirs = bench.script("stacker", video, "--stack_percent", 30, "--out_format", "png", python=bench.stacker)
    our_time, their_time = bench.best(partial(bench.seconds, ours), partial(bench.seconds, theirs))
    yield Row(f"`steady`, a still of {size}", "PlanetarySystemStacker", "s", our_time, their_time, target=2)


def threads(bench: Bench) -> Iterator[Row]:
    few, many = (bench.usage(restoring(bench, CLIP, "demo.mp4", "--threads", count)) for count in (2, 64))
    case = "`restore`, the demo's clip on 64 threads"
    yield Row(f"{case}: peak memory", "1.5 GB", "MB", many.ru_maxrss / 1024, 1500, target=1)
    times = [usage.ru_utime + usage.ru_stime for usage in (many, few)]
    yield Row(f"{case}: processor time", "2 threads", "s", times[0], times[1], target=0.67)
