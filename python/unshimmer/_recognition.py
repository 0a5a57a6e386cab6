"""The commands that recognise faces."""

from collections.abc import Mapping
from typing import Any

from ._errors import Result
from ._footage import Clip, Footage, Path, People, clip_of, clips_of_people, clips_of_person, names_files
from ._run import Command


def compare(name: str, probe: Footage, references: list[Clip], options: dict[str, Any]) -> Result:
    if names_files(probe):
        return Command(name, options | {"input": probe}, references=references).finish()
    clip = clip_of(probe, options.pop("name", None) or "input")
    return Command(name, options, [clip], references).finish()


def enrol(people: People, output: Path, **options: Any) -> Result:
    """Stores people's faces in the gallery file `output`, as `unshimmer enrol` does, and returns what `--json` prints.

    `people` is a path, or a dict from each name to a picture, a clip or a list of those.
    """
    if names_files(people):
        return Command("enrol", options | {"input": people, "output": output}).finish()
    return Command("enrol", options | {"output": output}, clips_of_people(people, "people")).finish()


def verify(probe: Footage, reference: People, **options: Any) -> Result:
    """Decides whether one person is in the probe, as `unshimmer verify` does, and returns what `--json` prints.

    `reference` shows that person: a path, a picture, a clip, or a list of pictures or clips.
    """
    if names_files(reference):
        return compare("verify", probe, [], options | {"reference": reference})
    clips_of = clips_of_people if isinstance(reference, Mapping) else clips_of_person
    return compare("verify", probe, clips_of(reference, "reference"), options)


def identify(probe: Footage, gallery: People, **options: Any) -> Result:
    """Searches a gallery for everyone in the probe, as `unshimmer identify` does, and returns what `--json` prints.

    `gallery` is a gallery file, or anything that `enrol` takes.
    """
    if names_files(gallery):
        return compare("identify", probe, [], options | {"gallery": gallery})
    return compare("identify", probe, clips_of_people(gallery, "gallery"), options)
