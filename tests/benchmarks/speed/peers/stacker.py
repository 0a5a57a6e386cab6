"""Runs PlanetarySystemStacker with no display. It writes its still beside the video."""

import os
import runpy
import sys
from pathlib import Path

import planetary_system_stacker


def main(*arguments: str) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    del os.environ["OMP_NUM_THREADS"]
    folder = Path(planetary_system_stacker.__file__).parent
    sys.path.insert(0, str(folder))
    sys.argv[1:] = arguments
    runpy.run_path(str(folder / "planetary_system_stacker.py"), run_name="__main__")
