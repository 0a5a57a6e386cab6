"""enrol, verify and identify, against the program's answers."""

import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import unshimmer


def without(keys, answer):
    """An answer without what depends on the clock, or on where its pictures came from."""
    if isinstance(answer, dict):
        return {key: without(keys, value) for key, value in answer.items() if key not in keys}
    return [without(keys, item) for item in answer] if isinstance(answer, list) else answer


def test_verify_gives_what_the_program_prints(clip, portrait, save, program):
    printed = program("verify", save("in", clip), save("her.png", portrait), "--sequence", "--far", 0.02)
    assert printed["decision"] == "match"
    answer = unshimmer.verify("in", "her.png", sequence=True, far=0.02)
    assert without({"seconds"}, answer) == without({"seconds"}, printed)
    answer = unshimmer.verify(iter(clip), portrait, far=0.02, name="in")
    assert answer["reference"] == "reference"
    assert without({"seconds", "reference"}, answer) == without({"seconds", "reference"}, printed)


def test_enrol_and_identify_give_what_the_program_prints(portrait, stranger, save, program):
    save("people/collins.png", portrait)
    save("people/hopper.png", stranger)
    enrolled = program("enrol", "people", "-o", "theirs.gallery")
    assert without({"seconds"}, unshimmer.enrol("people", "ours.gallery")) == without({"seconds"}, enrolled)

    probe = stranger[:, ::-1]
    printed = program("identify", save("probe.png", probe), "--gallery", "theirs.gallery")
    assert printed["tracks"][0]["candidates"][0]["name"] == "hopper"
    assert without({"seconds"}, unshimmer.identify("probe.png", "ours.gallery")) == without({"seconds"}, printed)
    answer = unshimmer.identify(probe, {"collins": portrait, "hopper": stranger}, name="probe.png")
    assert without({"seconds", "reference"}, answer) == without({"seconds", "reference"}, printed)


def test_events_come_while_an_endless_clip_is_read(clip, portrait):
    events, stop = [], threading.Event()

    def hear(event):
        events.append(event)
        if event["event"] == "answer":
            stop.set()

    answer = unshimmer.identify(itertools.cycle(clip), {"collins": portrait}, on_event=hear, stop=stop)
    assert [event["event"] for event in events] == ["start", "answer", "track"]
    assert events[1]["early"]
    assert answer["stopped"]
    assert answer["tracks"][0]["candidates"][0]["name"] == "collins"


def test_more_arrays_of_a_person_add_to_a_gallery_and_replace_nothing(portrait, clip):
    assert unshimmer.enrol({"a/b": [portrait, clip]}, "people.gallery")["entries"] == 2
    with pytest.raises(unshimmer.SetupError, match="already exists"):
        unshimmer.enrol({"a/b": portrait}, "people.gallery")
    summary = unshimmer.enrol({"a/b": portrait[:, ::-1]}, "people.gallery", append=True)
    assert (summary["people"], summary["entries"]) == (1, 3)


def test_a_person_with_no_face_is_an_error_that_keeps_the_others(portrait):
    with pytest.warns(unshimmer.RunWarning), pytest.raises(unshimmer.RunError, match="nobody.*no face") as raised:
        unshimmer.enrol({"collins": portrait, "nobody": np.zeros_like(portrait)}, "people.gallery")
    assert raised.value.result["enrolled"] == 1
    assert os.path.exists("people.gallery")


def test_threads_may_verify_at_once_and_leave_no_private_gallery(portrait, stranger, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with ThreadPoolExecutor() as pool:
        same, other = pool.map(lambda reference: unshimmer.verify(portrait, reference), [portrait, stranger])
    assert same["decision"] == "match" != other["decision"]
    assert os.listdir() == []
