"""Runs the program, and keeps what it has described in a working folder."""

import csv
import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Listed = tuple[Path, str]  # a file, and who is in it


@dataclass(frozen=True)
class Bench:
    program: Path
    data: Path
    fairface: Path
    work: Path
    recognisers: list[str]

    def run(self, *words: object) -> dict[str, Any]:
        """Status 1 only means that some file had no face, which the rates count as a miss."""
        done = subprocess.run(
            [str(self.program), *map(str, words), "--json"], capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 1) or not done.stdout:
            raise SystemExit(done.stderr)
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    def listing(self, name: str, files: Iterable[Listed]) -> Path:
        path = self.work / f"{name}.csv"
        with path.open("w", newline="") as out:
            csv.writer(out).writerows(files)
        return path

    def gallery(self, name: str, recogniser: str) -> Path:
        return self.work / f"{name}-{Path(recogniser).stem}.gallery"

    def enrol(self, name: str, clips: Path, method: str = "fuse", spoil: bool = False) -> None:
        """Does what `enrol --subject central` does, for every recogniser in one pass. What is there is kept."""
        wanted = [each for each in self.recognisers if not self.gallery(name, each).exists()]
        nodes: dict[str, Any] = {
            "clips": {"type": "read", "params": {"path": str(clips)}},
            "crops": {"type": "graph", "inputs": {"frame": "clips"}, "params": {"file": "faces"}},
            "spoiled": {"type": "film", "when": spoil, "inputs": {"faces": "crops"}},
            "restored": {
                "type": "graph",
                "inputs": {"faces": "spoiled"},
                "params": {"file": method, "video": False, "stills": True, "poses": 3},
            },
        }
        for i, recogniser in enumerate(wanted):
            nodes[f"embed{i}"] = {
                "type": "embed",
                "inputs": {"faces": "restored.stills"},
                "params": {"recogniser": recogniser},
            }
            nodes[f"combine{i}"] = {"type": "combine", "inputs": {"faces": f"embed{i}"}}
            nodes[f"enrol{i}"] = {
                "type": "enrol",
                "inputs": {"faces": f"combine{i}", "frame": "clips"},
                "params": {"path": str(self.gallery(name, recogniser)), "method": method, "subject": "central"},
            }
        if wanted:
            graph = self.work / f"{name}.json"
            graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
            self.run("run", graph)

    def fairface_groups(self, for_testing: bool) -> dict[str, list[Listed]]:
        """FairFace's training faces that no recogniser of ours has learned from, by its authors' origin and gender.

        The first of each group are for calibrating, and the last for testing.
        """
        groups: dict[str, list[Listed]] = {}
        with (self.fairface / "fairface_label_train.csv").open() as labels:
            for row in csv.DictReader(labels):
                file = self.fairface / "fair_face" / row["file"]
                if int(file.stem) > 34000 and file.exists():
                    group = f"{row['race'].replace('_', ' or ')}, {row['gender'].lower()}"
                    groups.setdefault(group, []).append((file, f"fairface-{file.stem}"))
        calibrating = {group: min(190, len(faces) - 80) for group, faces in groups.items()}
        return {
            group: faces[calibrating[group] :][-150:] if for_testing else faces[: calibrating[group]]
            for group, faces in sorted(groups.items())
        }
