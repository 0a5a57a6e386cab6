"""Times a training step of the Python recipe beside ours, by processor time on one core, with the samples ready.

usage: training_peer.py RECIPE_FOLDER BENCHMARK VGG16.safetensors DLIB.dat [ROUNDS]

BENCHMARK is build/release/test-bin/training_benchmark. The recipe runs its own loop, with the allocator's settings that
it asks for. The two take turns, and each one's best round counts.
"""

import importlib
import json
import os
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

WARM_STEPS, STEPS = 3, 16
TUNING = {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "4000000000", "MALLOC_TRIM_THRESHOLD_": "4000000000"}
SCRIPTS = {"lttgan": "train_lttgan", "atddpm": "ddpm", "detector": "detector"}


def recipe_ms(network: str, vgg: str, dlib: str) -> float:
    """Runs the recipe's script with one ready batch in place of its own, and times the loop from there."""
    torch: Any = importlib.import_module("torch")
    script: Any = importlib.import_module(SCRIPTS[network])
    loop: Any = importlib.import_module("training")
    loop.time = Namespace(time=lambda: 0.0)  # its clock stands still, so that it never stops to save
    times = []

    def pictures(count: int, side: int) -> Any:
        return (torch.rand(count, side, side, 3) * 2 - 1).permute(0, 3, 1, 2)

    def batches() -> Iterator[Any]:
        targets = torch.zeros(24, 24 * 24 + 12 * 12 + 6 * 6, 17)
        targets[:, :8] = 1
        scenes, faces = (pictures(24, 192).bfloat16(), targets), (pictures(12, 128), pictures(12, 128))
        for _ in range(WARM_STEPS + STEPS):
            yield scenes if network == "detector" else faces
            times.append(time.process_time())

    script.load_faces = lambda _: torch.zeros(65, 3, 160, 160, dtype=torch.uint8)
    script.train = lambda net, args, _, *rest, **named: loop.train(net, args, batches(), *rest, **named)
    losses = {"spcx": 0.01, "identity": 0.12, "perceptual": 0.12, "adversarial": 0.03}
    budget = {"minutes": 60, "rate": 1e-4, "anneal": 0.7, "batch": 12}
    script.main(Namespace(faces="", start=None, vgg=vgg, recogniser=dlib, **budget, **losses))
    return (times[-1] - times[WARM_STEPS - 1]) / STEPS * 1000


def our_ms(network: str, benchmark: str, vgg: str) -> float:
    """Runs one case of the C++ benchmark."""
    command = [benchmark, f"--benchmark_filter=^{network}", "--benchmark_format=json"]
    environment = {key: value for key, value in os.environ.items() if key not in TUNING}
    report = subprocess.check_output(command, env=environment | {"UNSHIMMER_MODELS": str(Path(vgg).parent)})
    case = json.loads(report)["benchmarks"][0]
    if case.get("skipped"):
        sys.exit(case["skip_message"])
    return float(case["cpu_time"])


def main(recipe: str, benchmark: str, vgg: str, dlib: str, rounds: str = "3") -> None:
    """Prints a table."""
    sys.path.insert(0, recipe)
    sys.dont_write_bytecode = True
    print("| Network | Recipe, ms | Ours, ms |\n|---|---|---|")
    for network in SCRIPTS:
        times = [(recipe_ms(network, vgg, dlib), our_ms(network, benchmark, vgg)) for _ in range(int(rounds))]
        theirs, ours = map(min, zip(*times, strict=True))
        print(f"| {network} | {theirs:.0f} | {ours:.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (5, 6):
        sys.exit(__doc__)
    if any(os.environ.get(key) != value for key, value in TUNING.items()):
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | TUNING)  # malloc reads them at the start
    main(*sys.argv[1:])
