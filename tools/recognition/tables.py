"""The manual's tables. Each gives its rows, with rates in percent."""

import csv
import json
from collections.abc import Iterator
from typing import Any

from .bench import Bench
from .damage import FILTERS, damaged

Rows = Iterator[list[str]]


def rates(bench: Bench, probes: str, people: str, recogniser: str, *more: object) -> dict[str, Any]:
    return bench.run(
        "evaluate", bench.gallery(probes, recogniser), "--gallery", bench.gallery(people, recogniser), *more
    )


def false_matches(bench: Bench, probes: str, people: str, recogniser: str) -> str:
    return f"{100 * rates(bench, probes, people, recogniser)['accepted_impostor']:.1f}"


def clips(bench: Bench) -> Rows:
    """Top-1; the right person's matches and exclusions; strangers' matches and exclusions."""
    bench.enrol("otherday", bench.data / "otherday/gallery.csv")
    bench.enrol("london", bench.data / "london/neutral")
    keys = ["top1", "accepted_genuine", "excluded_genuine", "accepted_impostor", "excluded_impostor"]
    for name in ["otherday/near", "otherday/far", "range/near", "range/far", "range/extreme"]:
        probes, people = name.replace("/", "-"), "london" if name.startswith("range") else "otherday"
        bench.enrol(probes, bench.data / name)
        for recogniser in bench.recognisers:
            found = rates(bench, probes, people, recogniser)
            yield [name, recogniser, *(f"{100 * found[key]:.1f}" for key in keys), f"{100 * found['raw']['top1']:.1f}"]


def identify(bench: Bench) -> Rows:
    """Clips that are named rightly, named wrongly, and called not-in-gallery. It follows `clips`."""
    graph = bench.work / "identify.json"
    for probes in ["otherday-near", "otherday-far", "range-near"]:
        for recogniser in bench.recognisers:
            nodes = {
                "probes": {"type": "read-gallery", "params": {"path": str(bench.gallery(probes, recogniser))}},
                "result": {
                    "type": "identify",
                    "inputs": {"faces": "probes"},
                    "params": {"gallery": str(bench.gallery("otherday", recogniser))},
                },
            }
            graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
            tracks = bench.run("run", graph)["tracks"]
            named = [
                each["file"].endswith(f"/{each['candidates'][0]['name']}.mp4")
                for each in tracks
                if each["decision"] == "match"
            ]
            counts = sum(named), len(named) - sum(named), sum(each["decision"] == "not-in-gallery" for each in tracks)
            yield [probes, recogniser, *(f"{100 * count / len(tracks):.1f}" for count in counts)]


def tail(bench: Bench) -> Rows:
    """Strangers' pairs that match at lower and lower rates, and all of them. It follows `clips`."""
    for far in (1e-3, 1e-4, 1e-5):
        found = [rates(bench, "otherday", "otherday", each, "--far", far) for each in bench.recognisers]
        yield [
            f"{far:g}",
            *(
                f"{each['accepted_impostor'] * each['impostor_pairs']:.0f} of {each['impostor_pairs']}"
                for each in found
            ),
        ]


def groups(bench: Bench) -> Rows:
    """False matches among people of one origin and gender."""
    sets = {f"FairFace: {name}": faces for name, faces in bench.fairface_groups(for_testing=True).items()}
    with (bench.data / "london/groups.csv").open() as labels:
        for row in csv.DictReader(labels):
            if row["ethnicity"] == "black":
                files = [
                    (next(bench.data.glob(f"london/{look}/{row['person']}.*")), row["person"])
                    for look in ("neutral", "smiling")
                ]
                sets.setdefault(f"London: Black, {row['gender']}", []).extend(files)
    for i, (name, faces) in enumerate(sets.items()):
        probes, people = (f"group{i}-smiling", f"group{i}") if name.startswith("London") else (f"group{i}",) * 2
        if probes != people:
            bench.enrol(probes, bench.listing(probes, faces[1::2]))
        bench.enrol(people, bench.listing(people, faces if probes == people else faces[::2]))
        yield [name, *(false_matches(bench, probes, people, each) for each in bench.recognisers)]


def damage(bench: Bench) -> Rows:
    """False matches with one face damaged / with both."""
    faces = [face for group in bench.fairface_groups(for_testing=True).values() for face in group[:9]]
    bench.enrol("undamaged", bench.listing("undamaged", faces))
    for kind in FILTERS:
        name = kind.replace(" ", "-")
        bench.enrol(name, bench.listing(name, damaged(faces, kind, bench.work / name)))
        yield [
            kind,
            *(
                " / ".join(false_matches(bench, name, other, each) for other in ("undamaged", name))
                for each in bench.recognisers
            ),
        ]


TABLES = {table.__name__: table for table in (clips, identify, tail, groups, damage)}
