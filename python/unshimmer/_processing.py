"""The commands that make pictures of pictures."""

import itertools
from collections.abc import Iterator
from typing import Any, Literal, Self, overload

import numpy as np
import numpy.typing as npt

from ._engine import Engine
from ._errors import Result, RunError
from ._footage import Array, Clip, Footage, Path, clip_of, is_array, names_files
from ._options import whole_number
from ._run import Command

FOLDERS = ("faces", "stills", "export")  # with one of these, a command on files needs no `output`


def own_copy(frame: Array, keep_axis: bool) -> Array:
    """One that the user may write to. A grey frame keeps the axis for its channel only if it was given with one."""
    return (frame if keep_axis or frame.shape[2] > 1 else frame[..., 0]).copy()


def stacked(command: Command, count: int) -> Array:
    """Fills one array, so that the clip is never in memory twice."""
    clip, made = np.empty(0), 0
    for made, frame in enumerate(command.frames(), 1):
        if made == 1:
            clip = np.empty((count, *frame.shape), frame.dtype)
        clip[made - 1] = frame
    return clip[:made]


class Frames(Iterator[Array]):
    """A clip that is made as it is read. `numpy.asarray` gathers the frames that are left."""

    __module__ = "unshimmer"

    def __init__(self, command: Command) -> None:
        self._command = command

    def __next__(self) -> Array:
        return own_copy(next(self._command.frames()), self._command.fed_channel_axis)

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(list(self._command.frames()), dtype)

    @property
    def summary(self) -> Result:
        """What the command prints with `--json`. It is empty until the frames have run out."""
        return self._command.result

    def close(self) -> None:
        """Stops the run. So does dropping the last reference to it."""
        self._command.ready = None
        self._command.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def only_one(frames: Frames) -> Array:
    pictures = list(frames)
    if not pictures:
        raise RunError("it was stopped before the picture was made", frames.summary)
    return pictures[0]


def process_files(name: str, paths: object, output: Path | None, options: dict[str, Any]) -> Array | Frames | Result:
    writes = output is not None or any(options.get(folder) for folder in FOLDERS)
    command = Command(name, options | {"input": paths, "output": output}, gives_frames=not writes)
    if writes:
        return command.finish()
    frames = Frames(command)
    return only_one(frames) if command.clips[0]["kind"] == "picture" else frames


def process(name: str, footage: object, output: Path | None, options: dict[str, Any], repeat: int = 1) -> Any:
    if names_files(footage):
        return process_files(name, footage, output, options)
    clip = clip_of(footage, options.pop("name", None) or "input")
    if repeat > 1:
        clip = Clip(clip.name, itertools.repeat(next(clip.frames), repeat), length=repeat)
    command = Command(name, options | {"output": output}, [clip], gives_frames=output is None)
    if output is not None:
        return command.finish()
    frames = Frames(command)
    if clip.length is None:
        return frames
    if clip.is_picture:
        return only_one(frames)
    return stacked(command, clip.length) if is_array(footage) else list(frames)


@overload
def restore(input: Footage, output: Path, **options: Any) -> Result: ...
@overload
def restore(input: Array, output: None = None, **options: Any) -> Array: ...
@overload
def restore(input: Iterator[Array], output: None = None, **options: Any) -> Frames: ...
@overload
def restore(input: Footage, output: None = None, **options: Any) -> Any: ...
def restore(input: Footage, output: Path | None = None, **options: Any) -> Any:
    """Restores every face, as `unshimmer restore` does.

    It gives what it is given: an array for an array, a list for a list, and `Frames` for any other iterable. A
    picture's path gives an array, and a video's gives `Frames`. With `output` it writes that file or folder instead,
    and returns the summary that `--json` prints.
    """
    return process("restore", input, output, options)


@overload
def steady(input: Footage, *, still: Literal[True], **options: Any) -> Array: ...
@overload
def steady(input: Footage, output: Path, **options: Any) -> Result: ...
@overload
def steady(input: Footage, output: None = None, **options: Any) -> Any: ...
def steady(input: Footage, output: Path | None = None, *, still: bool = False, **options: Any) -> Any:
    """Steadies and sharpens whole frames, as `unshimmer steady` does.

    It gives what `restore` would. With `still=True` it gives one picture of the whole clip instead.
    """
    if not still:
        return process("steady", input, output, options)
    if output is not None:
        raise TypeError("give `output` or `still`, not both; `stills` names a folder to save the still in")
    clip = clip_of(process("copy", input, None, {}) if names_files(input) else input, "input")
    last: Result = {}
    with Engine("steady-frames", outputs=["still"], on_result=lambda _, given: last.update(given), **options) as engine:
        for frame in clip.frames:
            engine.push(frame)
    return own_copy(last["still"]["image"], keep_axis=frame.ndim == 3)


@overload
def degrade(input: Footage, output: Path, **options: Any) -> Result: ...
@overload
def degrade(input: Array, output: None = None, **options: Any) -> Array: ...
@overload
def degrade(input: Iterator[Array], output: None = None, **options: Any) -> Frames: ...
@overload
def degrade(input: Footage, output: None = None, **options: Any) -> Any: ...
def degrade(input: Footage, output: Path | None = None, **options: Any) -> Any:
    """Simulates turbulence, or with `method="elastic"` ElasticAug, as `unshimmer degrade` does.

    It gives what `restore` would, but that `frames=N` makes a clip of a picture.
    """
    repeat = 1
    if is_array(input) and np.ndim(input) != 4 and options.get("frames") is not None:  # type: ignore[arg-type]
        repeat = whole_number("frames", options.pop("frames"), 1, 10**9)
    return process("degrade", input, output, options, repeat)


def read(path: Path, **options: Any) -> Any:
    """Decodes a file as the commands do: a picture as an array, and a video or a live source as `Frames`.

    It takes the commands' options for reading, such as `start`, `end`, `sequence` and `timeout`.
    """
    if not names_files(path):
        raise TypeError(f"expected a path, got {type(path).__name__}")
    return process_files("copy", path, None, options)
