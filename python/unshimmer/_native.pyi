"""The extension module, over <unshimmer/command.hpp> and <unshimmer/engine.hpp>."""

import enum
import os
from collections.abc import Sequence
from typing import Any

import numpy.typing as npt

version: str

class Topic(enum.Enum):
    WANTED = 0
    CLIPS = 1
    RESULT = 2
    EVENT = 3
    WARNING = 4
    DONE = 5
    FAILED = 6
    UNKNOWN = 7
    REFUSED = 8

class Options:
    plugin_folders: Sequence[str | os.PathLike[str]]
    threads: int
    seed: int
    device: int
    streams: int
    outputs: Sequence[str]
    graph: str | os.PathLike[str]

    def set(self, name: str, value: bool | str | list[str], /) -> None: ...
    def supply(self, name: str, subject: str, is_picture: bool, is_reference: bool, /) -> None: ...

class Run:
    @staticmethod
    def of_command(name: str, options: Options, results: bool, events: bool, /) -> Run: ...
    @staticmethod
    def of_engine(graph: str | os.PathLike[str], options: Options, name: str, events: bool, /) -> Run: ...
    def fileno(self) -> int: ...
    def take(self) -> tuple[Topic, Any] | None: ...
    def give(self, pixels: npt.NDArray[Any], time: float, duration: float, borrow: bool) -> None: ...
    def end_clip(self) -> None: ...
    def end_input(self) -> None: ...
    def close(self) -> None: ...
