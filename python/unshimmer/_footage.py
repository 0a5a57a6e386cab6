"""What may be given as a picture, a clip or a set of people, and the checks on it."""

import hashlib
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]
Footage: TypeAlias = Array | Iterable[Array] | Path | Sequence[Path]
People: TypeAlias = Footage | Mapping[str, Array | Iterable[Array]]

SHAPES = "a picture is (height, width, 3) in RGB, or (height, width) in grey"


def is_path(thing: object) -> TypeGuard[Path]:
    return isinstance(thing, str | os.PathLike)


def names_files(thing: object) -> bool:
    """Whether it is a path or a list of paths."""
    return is_path(thing) or (isinstance(thing, list | tuple) and len(thing) > 0 and all(map(is_path, thing)))


def is_array(thing: object) -> bool:
    """NumPy's, or one that converts to it, such as Pillow's images and torch's tensors."""
    return not isinstance(thing, Iterator) and (hasattr(thing, "__array__") or hasattr(thing, "__array_interface__"))


def check_picture(thing: object, label: str) -> Array:
    if not is_array(thing):
        raise TypeError(f"{label}: expected an array, got {type(thing).__name__}")
    picture = np.asarray(thing)
    if picture.dtype not in (np.uint8, np.uint16):
        hint = "; scale it to the range of one of those, and use `astype`" if picture.dtype.kind == "f" else ""
        raise TypeError(f"{label}: expected an array of uint8 or uint16, got {picture.dtype}{hint}")
    if picture.ndim not in (2, 3) or picture.shape[2:] not in ((), (1,), (3,)):
        raise ValueError(f"{label}: {SHAPES}, and this is {picture.shape}{hint_for(picture.shape)}")
    if picture.size == 0:
        raise ValueError(f"{label}: has no pixels, as its shape is {picture.shape}")
    return picture


def hint_for(shape: tuple[int, ...]) -> str:
    if len(shape) != 3:
        return ""
    if shape[2] == 4:
        return "; drop its alpha with `[..., :3]`"
    if shape[0] in (1, 3):
        return "; put its channels last, with `np.moveaxis(array, -3, -1)`"
    return "; if it is a grey clip, add an axis with `[..., None]`"


class FrameChecker:
    """Checks a clip's frames in turn: each is a picture like the first."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.count = 0
        self.form: tuple[tuple[int, ...], str] | None = None

    def check(self, thing: object) -> Array:
        label = f"{self.name}, frame {self.count}"
        frame = check_picture(thing, label)
        form = frame.shape, frame.dtype.name
        if self.form not in (None, form):
            raise ValueError(f"{label}: its shape and type are {form}, and the first frame's are {self.form}")
        self.form = form
        self.count += 1
        return frame

    def check_all(self, things: Iterable[object]) -> Iterator[Array]:
        yield from map(self.check, things)
        if self.count == 0:
            raise ValueError(f"{self.name}: has no frames")


@dataclass
class Clip:
    """Frames that Python supplies. A picture is a clip of one."""

    name: str
    frames: Iterator[Array]
    length: int | None = None  # known if the frames are all in memory
    is_picture: bool = False
    subject: str = ""


def clip_of(footage: object, name: str) -> Clip:
    """What is in memory is checked now. An iterable is checked as it is read."""
    if is_array(footage):
        footage = np.asarray(footage)
        if footage.ndim != 4:
            return Clip(name, iter([check_picture(footage, name)]), length=1, is_picture=True)
    if isinstance(footage, np.ndarray | list | tuple):
        return Clip(name, iter(list(FrameChecker(name).check_all(footage))), length=len(footage))
    if not isinstance(footage, Iterable) or isinstance(footage, str | bytes | Mapping):
        raise TypeError(f"{name}: expected an array, an iterable of arrays or a path, got {type(footage).__name__}")
    return Clip(name, FrameChecker(name).check_all(footage))


def clips_of_person(footage: object, name: str) -> list[Clip]:
    """A list holds separate pictures or clips, as a person's folder does."""
    if not isinstance(footage, list | tuple):
        return [clip_of(footage, name)]
    if not footage:
        raise ValueError(f"{name}: has no pictures")
    return [clip_of(item, f"{name}-{number}") for number, item in enumerate(footage)]


def clips_of_people(people: object, label: str) -> list[Clip]:
    """A gallery knows a face by its file. So each clip is named by its pixels, and replaces no other that is added."""
    if not isinstance(people, Mapping):
        raise TypeError(f'{label}: expected a path, or a dict such as {{"ada": picture}}, got {type(people).__name__}')
    if not people:
        raise ValueError(f"{label}: has nobody in it")
    clips = []
    for person, footage in people.items():
        if not isinstance(person, str) or not person:
            raise TypeError(f"{label}: a person's name is text that is not empty, and this is {person!r}")
        if names_files(footage):
            raise TypeError(f"{label}[{person!r}]: a dict holds arrays; decode the file with `unshimmer.read`")
        for clip in clips_of_person(footage, person):
            first = next(clip.frames)
            if clip.length is None:
                first = first.copy()  # a later iterable may fill the same buffer before this one is read
            clip.frames = itertools.chain([first], clip.frames)
            clip.name = f"{person.replace('/', '_')}-{hashlib.sha256(first.tobytes()).hexdigest()[:12]}"
            clip.subject = person
            clips.append(clip)
    return clips
