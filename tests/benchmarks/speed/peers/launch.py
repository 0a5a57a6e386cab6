"""usage: launch.py SCRIPT ARGUMENT...: calls that script's `main`, or says that a library of its is not installed."""

import importlib
import os
import sys

ABSENT = 77

if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # the scripts share out whole frames and files, which is quicker
    try:
        script = importlib.import_module(sys.argv[1])
    except ImportError as error:
        print(error, file=sys.stderr)
        sys.exit(ABSENT)
    script.main(*sys.argv[2:])
