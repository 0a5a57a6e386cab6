"""Serves a run from the calling thread: it alone reads the user's iterables and calls the user's functions."""

import inspect
import select
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _native
from ._errors import Result, RunError, RunWarning, SetupError
from ._footage import Array, Clip
from ._native import Topic
from ._options import frame_rate, options_from

OnEvent: TypeAlias = Callable[[Result], object]

POLL_MS = 100  # a signal that another thread catches does not end the wait


class Flag(Protocol):
    def is_set(self) -> bool: ...


def warn(message: str) -> None:
    """Blames the line that called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, RunWarning, stacklevel=level)


class Run:
    """It also stops when it is dropped, and before Python exits."""

    def __init__(self, native: _native.Run, on_event: OnEvent | None) -> None:
        self.native = native
        self.on_event = on_event
        self.close = weakref.finalize(self, native.close)
        self.clips: list[Result] = []  # as the source lists them
        self.wanted: int | None = None  # the clip whose next frame the run is waiting for
        self.ended = False
        self.result: Result = {}
        self.failure: RunError | None = None
        self.poller = select.poll()
        self.poller.register(native, select.POLLIN)

    def stop(self) -> None:
        self.ended = True
        self.close()

    @contextmanager
    def stopped_by_errors(self) -> Iterator[None]:
        """An exception, as from Ctrl-C, leaves only when the run has ended and has said what it left behind."""
        try:
            yield
        except BaseException:
            self.stop()
            while message := self.native.take():
                if message[0] is Topic.WARNING:
                    warn(message[1])
            raise

    def step(self) -> tuple[int, Result] | None:
        """Deals with a message, if one comes soon. Gives a frame's number and its outputs, if that is what came."""
        if not (message := self.native.take()):
            self.poller.poll(POLL_MS)
            return None
        topic, content = message
        match topic:
            case Topic.RESULT:
                return content[0], content[1]
            case Topic.WANTED:
                self.wanted = content
            case Topic.CLIPS:
                self.clips = content
            case Topic.WARNING:
                warn(content)
            case Topic.EVENT:
                if self.on_event:
                    self.on_event(content)
            case _:
                self.end(topic, content)
        return None

    def end(self, topic: Topic, content: Any) -> None:
        self.stop()
        if topic is Topic.FAILED:
            self.failure = RunError(*content)
            raise self.failure
        if topic is Topic.UNKNOWN:
            raise TypeError(content)
        if topic is Topic.REFUSED:
            raise SetupError(content)
        self.result = content or {}

    def give(self, frame: Array, time: float, duration: float, lasts: bool = False) -> None:
        """A frame that `lasts` stays as it is for the whole run, so the engine need not copy it."""
        packed = np.require(frame, requirements=["C_CONTIGUOUS", "ALIGNED"])
        self.wanted = None
        self.native.give(np.atleast_3d(packed), time, duration, borrow=lasts and packed is frame)

    def end_clip(self) -> None:
        self.wanted = None
        self.native.end_clip()


class Command(Run):
    """A command that has been set up, so that a wrong one is refused at once, even if it is run lazily."""

    def __init__(
        self,
        name: str,
        keywords: dict[str, Any],
        inputs: Sequence[Clip] = (),
        references: Sequence[Clip] = (),
        gives_frames: bool = False,
    ) -> None:
        on_event = keywords.pop("on_event", None)
        if not (on_event is None or callable(on_event)):
            raise TypeError(f"on_event: expected a function, got {type(on_event).__name__}")
        self.ending: Flag = keywords.pop("stop", None) or threading.Event()
        if not hasattr(self.ending, "is_set"):
            raise TypeError(f"stop: expected a threading.Event, got {type(self.ending).__name__}")
        self.rate = frame_rate(keywords.pop("rate", None) if inputs else None)
        self.supplied = [(clip, enumerate(clip.frames)) for clip in (*inputs, *references)]
        options = options_from(keywords)
        for number, (clip, _) in enumerate(self.supplied):
            options.supply(clip.name, clip.subject or clip.name, clip.is_picture, number >= len(inputs))
        super().__init__(_native.Run.of_command(name, options, gives_frames, on_event is not None), on_event)
        self.fed_channel_axis = False
        self.ready: tuple[int, Result] | None = None
        with self.stopped_by_errors():
            while not (self.ended or self.ready or self.wanted is not None or (self.clips and not gives_frames)):
                self.advance()

    def advance(self) -> None:
        if self.ending.is_set():
            self.native.end_input()
        elif self.wanted is not None:
            self.feed(self.wanted)
        self.ready = self.step()

    def feed(self, number: int) -> None:
        clip, frames = self.supplied[number]
        if numbered := next(frames, None):
            index, frame = numbered
            self.fed_channel_axis = frame.ndim == 3
            self.give(frame, index / self.rate, 1 / self.rate, lasts=clip.length is not None)
        else:
            self.end_clip()

    def frames(self) -> Iterator[Array]:
        """Runs the command for as long as this is read. Each frame is read-only, and has an axis for its channels."""
        while self.ready or not self.ended:
            if self.ready:
                (_, outputs), self.ready = self.ready, None
                yield outputs["frame"]["image"]
                continue
            with self.stopped_by_errors():
                self.advance()

    def finish(self) -> Result:
        """Runs a command that gives no frames. Ctrl-C first ends its input, and a second one stops it at once."""
        with self.stopped_by_errors():
            try:
                while not self.ended:
                    self.advance()
            except KeyboardInterrupt:
                self.native.end_input()
                with suppress(RunError):
                    while not self.ended:
                        self.step()
                raise
        return self.result
