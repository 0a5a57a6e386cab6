"""Makes the shipped calibrations."""

import json
from pathlib import Path

from .bench import Bench, Listed


def calibrate(bench: Bench, output: Path) -> None:
    def of_each_group(first: int, end: int | None) -> list[Listed]:
        return [face for faces in bench.fairface_groups(for_testing=False).values() for face in faces[first:end]]

    def twice_each(first: int, end: int | None) -> list[Listed]:
        names = sorted(file.name for file in (bench.data / "tuning/a").iterdir())[first:end]
        return [(bench.data / "tuning" / day / name, f"tuning-{name}") for name in names for day in "ab"]

    # Studio portraits, of people who do not exist.
    invented = [(file, file.stem) for file in sorted(bench.data.glob("train/omi_*"))[::4]]
    parts = [
        ("filmed", twice_each(60, None) + of_each_group(6, 100), "fuse", True),
        ("sharp", of_each_group(100, None) + invented, "fuse", False),
        ("gan", twice_each(15, 60) + of_each_group(1, 6), "gan", True),
        ("diffusion", twice_each(0, 15) + of_each_group(0, 1), "diffusion", True),
    ]
    for name, files, method, spoil in parts:
        bench.enrol(name, bench.listing(name, files), method, spoil)
    for recogniser in bench.recognisers:
        whole, made = bench.gallery("calibration", recogniser), bench.work / "calibration.json"
        bench.run("merge", *(bench.gallery(part[0], recogniser) for part in parts), "-o", whole, "--overwrite")
        bench.run("calibrate", whole, "-o", made, "--overwrite")
        fingerprint = json.loads(made.read_text())["recogniser"]["fingerprint"]
        (output / f"{recogniser}-{fingerprint[:8]}.json").write_bytes(made.read_bytes())
