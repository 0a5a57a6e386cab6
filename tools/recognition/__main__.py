"""Makes the manual's tables of recognition, or the shipped calibrations. Run it from the checkout:

    python -m tools.recognition tables PROGRAM DATA FAIRFACE WORK
    python -m tools.recognition calibrate PROGRAM DATA FAIRFACE WORK -o share/models/calibrations

What WORK already holds is not made again, so empty it when the program changes.
"""

import argparse
from pathlib import Path

from .bench import Bench
from .calibrations import calibrate
from .tables import TABLES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["calibrate", "tables", *TABLES])
    for name in ("program", "data", "fairface", "work"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--recognisers", nargs="+", default=["range-1", "mbf", "dlib"])
    parser.add_argument("-o", "--output", type=Path, default=Path(), help="the folder for the calibrations")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(given.program, given.data, given.fairface, given.work, given.recognisers)
    if given.job == "calibrate":
        calibrate(bench, given.output)
    for name, table in TABLES.items():
        if given.job in ("tables", name):
            print(f"\n{name}\n")
            for row in table(bench):
                print(f"| {' | '.join(row)} |", flush=True)


main()
