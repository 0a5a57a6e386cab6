"""Times unshimmer beside its peers. A run of every case by the wall clock rewrites the table in docs/speed.md."""

import argparse
import os
import re
from pathlib import Path

import commands
import defaults
import engine
import live
import networks
import python_module
from bench import ROOT, Bench

CASES = {
    "engine": engine.rows,
    "networks": networks.rows,
    "defaults": defaults.restore,
    "identify": defaults.identify,
    "steady": defaults.steady,
    "threads": defaults.threads,
    "restore": commands.restore,
    "fuse": commands.fuse,
    "empty": commands.empty,
    "enrol": commands.enrol,
    "picture": commands.picture,
    "live": live.rows,
    "python": python_module.rows,
}
LIVE_MINUTES = 20
NOWHERE = Path("/nowhere")  # a row that needs what is not there is skipped
HEADING = "| Case | unshimmer | Peer | Its time | Ratio | Target |\n|---|---|---|---|---|---|"


def processor_name() -> str:
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def write_manual(table: str) -> None:
    page = ROOT / "docs/speed.md"
    before, mark, rest = page.read_text().partition("<!-- make benchmark writes from here -->\n")
    _, end_mark, after = rest.partition("<!-- to here -->")
    page.write_text(f"{before}{mark}{table}\n{end_mark}{after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    parser.add_argument("--peers", type=Path, default=ROOT / ".peers", help="the peers' environment")
    parser.add_argument("--work", type=Path, default=ROOT / "build/benchmark", help="for inputs, which are kept")
    parser.add_argument("--released", type=Path, default=NOWHERE, help="the program, as built at commit 037204a")
    parser.add_argument("--stacker", type=Path, default=NOWHERE, help="a Python that has PlanetarySystemStacker")
    parser.add_argument("--data", type=Path, default=os.environ.get("UNSHIMMER_DATA", NOWHERE), help="has `video`")
    parser.add_argument("--cores", type=int, default=2, help="how many every program is confined to")
    parser.add_argument("--rounds", type=int, default=2, help="the best counts")
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine: a rough guide")
    parser.add_argument("--minutes", type=float, default=LIVE_MINUTES, help="how long the case `live` lasts")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"{unknown.pop()} is not one of {', '.join(CASES)}")

    cores = sorted(os.sched_getaffinity(0))[: options.cores]
    os.sched_setaffinity(0, cores)
    options.work.mkdir(parents=True, exist_ok=True)
    timing = len(cores), options.rounds, options.processor_time, options.minutes
    bench = Bench(options.build, options.peers, options.work, *timing, options.released, options.stacker, options.data)

    lines = [f"On {len(cores)} cores of: {processor_name()}.\n\n{HEADING}"]
    print(lines[0], flush=True)
    for case in options.cases or CASES:
        for row in CASES[case](bench):
            lines.append(row.markdown())
            print(lines[-1], flush=True)
    if not options.cases and not options.processor_time and options.minutes == LIVE_MINUTES:
        write_manual("\n".join(lines))


if __name__ == "__main__":
    main()
