"""Wrong input gets a clear exception, and loses nothing."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import unshimmer

BLANK = np.zeros((16, 24, 3), np.uint8)


@pytest.mark.parametrize(
    ("given", "kind", "words"),
    [
        (BLANK.astype(np.float32), TypeError, "uint8 or uint16, got float32; scale it"),
        (BLANK.astype(">u2"), TypeError, "uint8 or uint16, got >u2"),
        (np.zeros((16, 24, 4), np.uint8), ValueError, r"this is \(16, 24, 4\); drop its alpha"),
        (np.zeros((3, 16, 24), np.uint8), ValueError, "put its channels last"),
        (np.zeros((8, 16, 24), np.uint8), ValueError, "if it is a grey clip"),
        (np.zeros(5, np.uint8), ValueError, r"this is \(5,\)"),
        (BLANK[None, None], ValueError, r"this is \(1, 1, 16, 24, 3\)"),
        (BLANK[:0], ValueError, "has no pixels"),
        ([], ValueError, "has no frames"),
        ([BLANK, BLANK[1:]], ValueError, "frame 1: its shape"),
        ([BLANK, "a.png"], TypeError, "frame 1: expected an array, got str"),
        (None, TypeError, "got NoneType"),
        (b"\x89PNG", TypeError, "got bytes"),
    ],
)
def test_a_wrong_array_is_refused_with_the_reason(given, kind, words):
    with pytest.raises(kind, match=words):
        unshimmer.restore(given)


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"metod": "fuse"}, TypeError, "`metod`; did you mean `method`"),
        ({"method": "fuse", "forks": 1}, TypeError, "`forks`"),
        ({"start": 2}, TypeError, "`start` would have no effect: it is only for reading files"),
        ({"codec": "ffv1"}, TypeError, "`codec` would have no effect: it is only for writing files"),
        ({"blend": object()}, TypeError, "blend: expected"),
        ({"threads": 1.5}, TypeError, "threads: expected a whole number"),
        ({"blend": 2}, unshimmer.SetupError, "blend: 2 is outside 0 to 1"),
        ({"method": "gna", "forks": 1}, unshimmer.SetupError, "no method `gna`"),
        ({"device": "gpu"}, unshimmer.SetupError, "expected cpu, cuda or cuda:N"),
        ({"branches": True}, unshimmer.SetupError, "needs --faces"),
    ],
)
def test_a_wrong_keyword_is_refused_before_a_frame_is_read(options, kind, words):
    frames = iter([BLANK])
    with pytest.raises(kind, match=words):
        unshimmer.restore(frames, **options)
    assert next(frames) is BLANK


def test_the_programs_safeguards_hold(save):
    save("in/a.png", BLANK)
    with pytest.raises(unshimmer.SetupError, match="is the input, which is never replaced"):
        unshimmer.degrade("in/a.png", "in/a.png", overwrite=True)
    with pytest.raises(unshimmer.SetupError, match="already exists"):
        unshimmer.degrade(BLANK, "in/a.png")
    with pytest.raises(unshimmer.SetupError, match="inside the input"):
        unshimmer.restore(["in"], "out", faces="in/stills")
    with pytest.raises(unshimmer.SetupError, match="is not a gallery"):
        unshimmer.enrol({"a": BLANK}, "in/a.png", overwrite=True)
    with pytest.raises(unshimmer.SetupError, match="needs --cn2"):
        unshimmer.degrade(BLANK, distance=100)
    assert not unshimmer.read("in/a.png").any()


def test_a_path_must_lead_to_one_clip_for_frames_to_come_back(save):
    with pytest.raises(unshimmer.SetupError, match="absent.mp4"):
        unshimmer.read("absent.mp4")
    with pytest.raises(unshimmer.SetupError, match="has 2 clips"):
        unshimmer.degrade([save("a.png", BLANK), save("b.png", BLANK)])


def test_a_failed_file_is_an_error_that_carries_the_others_result(save):
    save("in/good.png", BLANK)
    Path("in/bad.png").write_text("no picture")
    with pytest.raises(unshimmer.RunError, match="bad.png") as raised:
        unshimmer.degrade("in", "out")
    result = pickle.loads(pickle.dumps(raised.value)).result
    assert (result["files"], result["failed"]) == (2, 1)
    assert os.listdir("out") == ["good.png"]


@pytest.mark.filterwarnings("ignore::unshimmer.RunWarning")
def test_an_iterables_own_exception_passes_through_and_finishes_no_output():
    def camera():
        yield from [BLANK] * 20
        raise ConnectionError("unplugged")

    with pytest.raises(ConnectionError, match="unplugged"):
        unshimmer.degrade(camera(), "out.mkv")
    assert os.listdir() == ["out.partial.mkv"]


def test_a_warning_points_at_the_users_line(save):
    save("in/a.png", BLANK)
    Path("in/notes.txt").write_text("")
    with pytest.warns(unshimmer.RunWarning, match="notes.txt") as heard:
        unshimmer.degrade("in", "out")
    assert heard[0].filename == __file__
