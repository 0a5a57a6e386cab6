"""What every case needs: where the programs are, a stopwatch, and a row of the table."""

import json
import os
import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
ABSENT = 77  # the status with which a peer's script says that its library is not installed

Command = Sequence[str | int | Path]


class Absent(Exception):
    """A program that cannot be had here. Its row says "skipped"."""


@dataclass(frozen=True)
class Row:
    """Two costs in one unit. With no peer, `theirs` is the limit that the case sets. None was not measured."""

    case: str
    peer: str
    unit: str
    ours: float | None
    theirs: float | None
    target: float | None  # for theirs / ours

    def markdown(self) -> str:
        def shown(cost: float | None) -> str:
            return "skipped" if cost is None else f"{cost:.{0 if cost >= 100 else 1 if cost >= 10 else 2}f} {self.unit}"

        ratio = goal = ""
        if self.ours and self.theirs:
            ratio = f"{self.theirs / self.ours:.2f}"
            if self.target:
                goal = f"{self.target:g}, {'met' if self.theirs / self.ours >= self.target else '**missed**'}"
        return f"| {self.case} | {shown(self.ours)} | {self.peer} | {shown(self.theirs)} | {ratio} | {goal} |"


@dataclass(frozen=True)
class Bench:
    build: Path
    peers: Path  # their environment
    work: Path
    threads: int
    rounds: int
    processor_time: bool
    live_minutes: float
    released: Path  # the program of an earlier release
    stacker: Path  # a Python that has PlanetarySystemStacker, which needs an older NumPy than the other peers
    data: Path

    def unshimmer(self, *arguments: str | int | Path) -> Command:
        return [self.build / "bin/unshimmer", *arguments]

    def script(self, name: str, *arguments: str | int | Path, python: Path | None = None) -> Command:
        return [python or self.peers / "bin/python", "-B", HERE / "peers/launch.py", name, *arguments]

    def seconds(self, command: Command, **counts: int) -> float:
        """From a program's start to its exit. The JSON that it prints must have these counts, to within 2 %."""
        clock = children_processor_time if self.processor_time else time.perf_counter
        start = clock()
        output = output_of(command)
        seconds = clock() - start
        if any(abs(json.loads(output)[name] - count) > 0.02 * count for name, count in counts.items()):
            raise SystemExit(f"{' '.join(map(str, command))}: expected {counts}, and got {output}")
        return seconds / self.threads if self.processor_time else seconds

    def usage(self, command: Command) -> resource.struct_rusage:
        """What one run of a program took."""
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as program:
            _, status, usage = os.wait4(program.pid, 0)
        if status != 0:
            raise SystemExit(f"{' '.join(map(str, command))}: failed")
        return usage

    def best(self, *measures: Callable[[], float]) -> list[float | None]:
        """Takes the measures in turn, round after round, and keeps the least of each."""
        rounds = [[unless_absent(measure) for measure in measures] for _ in range(self.rounds)]
        return [min(filter(None, costs), default=None) for costs in zip(*rounds, strict=True)]

    def exported(self, model: str, *options: str | int) -> Path:
        path = self.work / f"{model}.onnx"
        output_of(self.unshimmer("model", "export", model, "-o", path, "--overwrite", *options))
        return path


def children_processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def unless_absent(measure: Callable[[], float]) -> float | None:
    try:
        return measure()
    except Absent:
        return None


def output_of(command: Command) -> str:
    words = [str(word) for word in command]
    if not Path(words[0]).exists():
        raise Absent(words[0])
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode == ABSENT:
        raise Absent(done.stderr)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(words)}: ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def json_of(command: Command) -> Any:
    return json.loads(output_of(command))
