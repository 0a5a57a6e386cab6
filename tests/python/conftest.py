import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import unshimmer
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(unshimmer.__file__).parents[2] / "bin/unshimmer"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def portrait():
    """A face of about 25 px between the eyes."""
    return np.array(Image.open(ROOT / "share/demo/portrait.png").convert("RGB").crop((96, 0, 352, 256)).reduce(2))


@pytest.fixture(scope="session")
def stranger():
    return np.array(Image.open(ROOT / "tests/data/hopper.jpg").convert("RGB").resize((128, 128)))


@pytest.fixture(scope="session")
def clip(portrait):
    return unshimmer.degrade(portrait, frames=8, strength=1)


@pytest.fixture
def save():
    """Saves a picture, or a clip as a folder of pictures for `sequence`."""

    def save(path, array):
        if array.ndim == 4:
            for number, frame in enumerate(array):
                save(f"{path}/{number}.png", frame)
        else:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(array).save(path)
        return path

    return save


@pytest.fixture
def program():
    """Runs a command, and gives what it prints with --json."""

    def program(*arguments):
        done = subprocess.run([PROGRAM, *map(str, arguments), "--json"], stdout=subprocess.PIPE, check=False)
        return json.loads(done.stdout)

    return program
