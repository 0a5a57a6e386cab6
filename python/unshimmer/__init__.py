"""Restores and recognises faces filmed through atmospheric turbulence.

    sharp = unshimmer.restore(frames, method="fuse")
    answer = unshimmer.verify("clip.mp4", portrait)

A picture is an RGB or grey array of uint8 or uint16. A clip is an array or an iterable of pictures. A path does for
either. The commands' options are keywords, with `_` for `-`: `unshimmer run COMMAND --help` lists them all.
"""

import sys

try:
    from . import _native
except ImportError as error:
    advice = f"unshimmer needs the Python that it was built or installed with, and this is {sys.executable}"
    raise ImportError(f"{error}; {advice}") from error

from ._engine import Engine
from ._errors import Error, RunError, RunWarning, SetupError
from ._processing import Frames, degrade, read, restore, steady
from ._recognition import enrol, identify, verify

__version__ = _native.version
__all__ = [
    "Engine",
    "Error",
    "Frames",
    "RunError",
    "RunWarning",
    "SetupError",
    "degrade",
    "enrol",
    "identify",
    "read",
    "restore",
    "steady",
    "verify",
]
