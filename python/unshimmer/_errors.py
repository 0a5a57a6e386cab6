"""The exceptions, which stand for the program's exit statuses."""

from typing import Any

Result = dict[str, Any]


class Error(Exception):
    """The base of unshimmer's own exceptions."""

    __module__ = "unshimmer"


class SetupError(Error, ValueError):
    """A wrong value, path, graph or device. Nothing was written."""

    __module__ = "unshimmer"


class RunError(Error, RuntimeError):
    """An input failed or was damaged. The others were processed, and `result` is what came of them, if anything did."""

    __module__ = "unshimmer"

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class RunWarning(UserWarning):
    """What the program prints as a warning."""

    __module__ = "unshimmer"
