"""Turns keywords into the engine's options and a graph's settings."""

import numbers
import os
import re
from typing import Any

import numpy as np

from . import _native
from ._errors import SetupError
from ._footage import is_path, names_files

RANGES = {"threads": (1, 256), "streams": (1, 32), "seed": (0, 2**53 - 1)}
USUAL_RATE = 25.0


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name}: expected a whole number, got {value!r}")
    if not least <= int(value) <= most:
        raise SetupError(f"{name}: {value} is outside {least} to {most}")
    return int(value)


def frame_rate(value: object) -> float:
    if value is None:
        return USUAL_RATE
    if not isinstance(value, numbers.Real):
        raise TypeError(f"rate: expected a number, got {value!r}")
    if not 0.01 <= float(value) <= 10000:
        raise SetupError(f"rate: {value} is outside 0.01 to 10000")
    return float(value)


def device_number(name: object) -> int:
    if name == "cpu":
        return -1
    if gpu := re.fullmatch(r"cuda(?::([0-9]{1,6}))?", str(name)):
        return int(gpu[1] or 0)
    raise SetupError(f"device: expected cpu, cuda or cuda:N, got {name!r}")


def setting(name: str, value: Any) -> bool | str | list[str]:
    """As a command line would give it: the graph reads text as whatever type it declares."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if is_path(value):
        if not (text := os.fsdecode(value)):
            raise SetupError(f"{name}: is empty")
        return text
    if names_files(value):
        return [os.fsdecode(path) for path in value]
    items = list(value) if isinstance(value, list | tuple | range) or np.ndim(value) == 1 else [value]
    if not items or not all(isinstance(item, numbers.Real) for item in items):
        raise TypeError(f"{name}: expected a bool, text, a path, or one or more numbers, got {type(value).__name__}")
    return ",".join(repr(float(item)).removesuffix(".0") for item in items)


def options_from(keywords: dict[str, Any]) -> _native.Options:
    """A keyword of None is as if it were not given. What is not the engine's is the graph's, which checks it."""
    options = _native.Options()
    for name, value in keywords.items():
        if value is None:
            continue
        if name in RANGES:
            setattr(options, name, whole_number(name, value, *RANGES[name]))
        elif name == "device":
            options.device = device_number(value)
        elif name == "plugins":
            options.plugin_folders = [value] if is_path(value) else list(value)
        elif name == "graph":
            options.graph = value
        else:
            options.set(name, setting(name, value))
    return options
