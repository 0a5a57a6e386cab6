"""Whole commands, from start to exit. A program that did less than the whole job ends the benchmark."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from bench import Bench, Command, Row
from inputs import FFMPEG, FRAMES, PHOTOGRAPHS, RATE

X264: Command = ["-c:v", "libx264", "-preset", "veryfast", "-crf", 16, "-threads", 4]  # as `restore` has it


def restoring(bench: Bench, source: Path, output: str, *options: str | int) -> Command:
    return bench.unshimmer("restore", source, "-o", bench.work / output, "--overwrite", "--json", *options)


def transcoding(bench: Bench, source: Path) -> Command:
    return [*FFMPEG, "-i", source, *X264, "-x264-params", "cpu-independent=1", bench.work / "transcoded.mp4"]


def restore(bench: Bench) -> Iterator[Row]:
    video = inputs.video(bench.work, 720, faces=2)
    ours = restoring(bench, video, "restored.mp4", "--frames", 1, "--plain")
    networks = bench.exported("detector-2"), bench.exported("lttgan", "--forks", 3)
    theirs = bench.script("restore", FFMPEG[0], *networks, video, bench.work / "script.mp4", *X264)
    our_time, their_time = bench.best(
        *(partial(bench.seconds, command, faces=2 * FRAMES) for command in (ours, theirs))
    )
    yield Row(f"`restore`, {FRAMES} frames of 720p, two faces", "A Python script", "s", our_time, their_time, target=2)


def fuse(bench: Bench) -> Iterator[Row]:
    ours = restoring(bench, inputs.video(bench.work, 720, faces=1), "fused.y4m", "--method", "fuse", "--frames", 16)
    (time,) = bench.best(partial(bench.seconds, ours, faces=FRAMES))
    (bench.work / "fused.y4m").unlink()
    case = f"`restore --method fuse`, {FRAMES} frames of 720p, one face"
    yield Row(case, "Real time", "s", time, FRAMES / RATE, target=1)


def empty(bench: Bench) -> Iterator[Row]:
    video = inputs.video(bench.work, 1080, faces=0)
    ours = restoring(bench, video, "empty.mp4")
    theirs = transcoding(bench, video)
    our_time, their_time = bench.best(
        partial(bench.seconds, ours, frames=FRAMES, faces=0), partial(bench.seconds, theirs)
    )
    yield Row(f"`restore`, {FRAMES} frames of 1080p, no face", "ffmpeg", "s", our_time, their_time, target=0.7)


def enrol(bench: Bench) -> Iterator[Row]:
    folder = inputs.photographs(bench.work)
    gallery = bench.work / "people.gallery"
    ours = bench.unshimmer("enrol", folder, "-o", gallery, "--subject", "central", "--overwrite", "--json")
    theirs = bench.script("enrol", folder, bench.work / "people.npy")
    our_time, their_time = bench.best(
        *(partial(bench.seconds, command, enrolled=PHOTOGRAPHS) for command in (ours, theirs))
    )
    yield Row(f"`enrol`, {PHOTOGRAPHS:,} photographs", "dlib", "s", our_time, their_time, target=3)


def picture(bench: Bench) -> Iterator[Row]:
    (time,) = bench.best(partial(bench.seconds, restoring(bench, inputs.PORTRAIT, "restored.png"), faces=1))
    yield Row("`restore`, one picture", "A second", "s", time, 1, target=1)
