"""The embedded engine, for any graph whose input is `frame`."""

import math
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any, Self

from . import _native
from ._errors import Result
from ._footage import Array, FrameChecker, Path
from ._options import frame_rate, options_from
from ._run import OnEvent, Run


class Engine:
    """One run of a graph over one clip, whose frames the caller pushes.

        with unshimmer.Engine("faces", on_result=lambda frame, outputs: print(outputs["faces"])) as engine:
            for rgb in camera:
                engine.push(rgb)

    `graph` is a file or a built-in name. `on_result` gets each frame's number and a dict of the graph's outputs, or
    only of those in `outputs`. It is called in order, from inside `push` and `finish`, and its arrays are read-only.
    Other keywords set the graph's parameters. Leaving the `with` block finishes the run, and an exception stops it.
    """

    __module__ = "unshimmer"

    def __init__(
        self,
        graph: Path,
        *,
        on_result: Callable[[int, Result], object] | None = None,
        on_event: OnEvent | None = None,
        outputs: Sequence[str] = (),
        name: str = "input",
        rate: float | None = None,
        **options: Any,
    ) -> None:
        native_options = options_from(options)
        native_options.outputs = [outputs] if isinstance(outputs, str) else list(outputs)
        self._on_result = on_result
        self._rate = frame_rate(rate)
        self._frames = FrameChecker(name)
        self._finished = False
        self._run = Run(_native.Run.of_engine(graph, native_options, name, on_event is not None), on_event)
        self._wait_for_room()

    def push(self, frame: Array, time: float | None = None) -> bool:
        """Adds a copy of a frame, at `time` seconds or else at its place by `rate`. Waits while the graph is full.

        Returns False if the run was stopped. A frame that is refused does not end the run.
        """
        if self._finished:
            raise RuntimeError("a frame was pushed after `finish`")
        if time is not None and not math.isfinite(time):
            raise ValueError(f"time: expected a finite number of seconds, got {time}")
        number = self._frames.count
        picture = self._frames.check(frame)
        if self._run.ended:
            return False
        self._run.give(picture, number / self._rate if time is None else float(time), 1 / self._rate)
        self._wait_for_room()
        return not self._run.ended

    def finish(self) -> Result:
        """Ends the clip, waits for its last result, and returns the run's summary."""
        if not self._finished and not self._run.ended:
            self._run.end_clip()
        self._finished = True
        self._wait_for_room()
        if self._run.failure:
            raise self._run.failure
        return self._run.result

    def stop(self) -> None:
        """Drops the frames that are in the graph. Any thread may call it, and so may `on_result`."""
        self._on_result = None
        self._run.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if kind is None:
            self.finish()
        else:
            self.stop()

    def _wait_for_room(self) -> None:
        with self._run.stopped_by_errors():
            while not self._run.ended and self._run.wanted is None:
                if (ready := self._run.step()) and (on_result := self._on_result):
                    on_result(*ready)
