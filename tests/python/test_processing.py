"""restore, steady, degrade and read: what they give, and that it is what the program gives."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import unshimmer
from conftest import ROOT
from numpy.testing import assert_array_equal
from PIL import Image


def without_time(summary):
    return summary | {"seconds": 0}


def test_a_restored_picture_equals_the_programs(portrait, save, program):
    program("restore", save("in.png", portrait), "-o", "out.png", "--blend", 0.75)
    expected = np.array(Image.open("out.png"))
    assert (expected != portrait).any()
    assert_array_equal(unshimmer.restore(portrait, blend=0.75), expected, strict=True)
    assert_array_equal(unshimmer.restore(Path("in.png"), blend=0.75), expected, strict=True)


def test_a_restored_clip_equals_the_programs(clip, save, program):
    options = ["--sequence", "--method", "fuse", "--frames", 5, "--lossless"]
    printed = program("restore", save("in", clip), "-o", "out.mkv", *options)
    expected = np.asarray(unshimmer.read("out.mkv"))
    assert (expected != clip).any()
    assert_array_equal(unshimmer.restore(clip, method="fuse", frames=5), expected, strict=True)
    summary = unshimmer.restore("in", "ours.mkv", sequence=True, method="fuse", frames=5, lossless=True)
    assert without_time(summary) == without_time(printed)
    assert_array_equal(unshimmer.read("ours.mkv"), expected)


def test_a_degraded_picture_equals_the_programs_under_the_same_name_and_seed(portrait, save, program):
    program("degrade", save("in.png", portrait), "-o", "out.mkv", "--lossless", "--frames", 3, "--seed", 7)
    expected = np.asarray(unshimmer.read("out.mkv"))
    assert_array_equal(unshimmer.degrade(portrait, frames=3, seed=7, name="in.png"), expected, strict=True)
    assert (unshimmer.degrade(portrait, frames=3, seed=8, name="in.png") != expected).any()
    program("degrade", "in.png", "-o", "out.png", "--method", "elastic")
    assert_array_equal(unshimmer.degrade(portrait, method="elastic", name="in.png"), Image.open("out.png"))


def test_a_steadied_clip_equals_the_programs(clip, save, program):
    program("run", "steady", save("in", clip), "--sequence", "-o", "out.mkv", "--lossless", "--frames", 5)
    assert_array_equal(unshimmer.steady(clip, frames=5), unshimmer.read("out.mkv"))


def test_a_clips_still_has_less_noise_than_its_frames(portrait):
    noisy = unshimmer.degrade(portrait, frames=12, strength=0.1, noise=20)
    still = unshimmer.steady(noisy, still=True)
    assert still.shape == portrait.shape
    assert np.std(still - portrait.astype(float)) < 0.8 * np.std(noisy[-1] - portrait.astype(float))


def test_a_list_gives_a_list_and_an_iterator_an_iterator(clip):
    expected = unshimmer.degrade(clip)
    listed = unshimmer.degrade(list(clip))
    assert isinstance(listed, list)
    assert_array_equal(listed, expected)
    frames = unshimmer.degrade(iter(clip))
    assert_array_equal(next(frames), expected[0])
    assert_array_equal(list(frames), expected[1:])
    assert frames.summary["frames"] == len(clip)


@pytest.mark.parametrize("shape", [(20, 30), (20, 30, 1), (20, 30, 3), (2, 20, 30, 1)])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_result_has_its_inputs_shape_and_type_and_is_the_users_own(shape, dtype):
    faceless = np.full(shape, 100, dtype)
    result = unshimmer.restore(faceless, method="none", aligned=True)
    assert_array_equal(result, faceless, strict=True)
    assert result.flags.writeable
    assert not np.shares_memory(result, faceless)


def test_an_array_may_have_any_strides_or_be_a_pillow_image(portrait):
    expected = unshimmer.degrade(portrait)
    bgr = portrait[..., ::-1].copy()
    for same in bgr[..., ::-1], np.asfortranarray(portrait), Image.fromarray(portrait):
        assert_array_equal(unshimmer.degrade(same), expected)


def test_an_iterable_may_reuse_its_buffer(clip):
    def camera():
        buffer = np.empty_like(clip[0])
        for frame in clip:
            buffer[...] = frame
            yield buffer

    assert_array_equal(unshimmer.steady(camera(), frames=5), unshimmer.steady(clip, frames=5))


def test_an_endless_iterable_is_read_only_a_little_ahead():
    given = itertools.count()
    endless = (np.zeros((16, 16, 3), np.uint8) for _ in given)
    with unshimmer.degrade(endless, threads=2) as frames:
        assert len(list(itertools.islice(frames, 100))) == 100
    assert next(given) < 120


def test_arrays_are_written_to_a_file_at_their_rate(clip):
    assert unshimmer.degrade(clip, "out.mkv", rate=50)["frames"] == len(clip)
    probe = [Path(sys.executable).with_name("ffprobe"), "-v", "error", "-of", "csv=p=0", "out.mkv", "-show_entries"]
    assert float(subprocess.check_output([*probe, "format=duration"])) == pytest.approx(len(clip) / 50)


def test_stills_need_no_output(portrait, save):
    assert unshimmer.restore(save("in.png", portrait), faces="stills", method="fuse")["tracks"] == 1
    assert Path("stills/in.png-track1-restored.png").exists()


def test_numbers_may_be_given_for_an_option_that_lists_them(portrait):
    pair = np.hstack([portrait, portrait])
    restored = unshimmer.restore(pair, roi=(128, 0, np.int64(128), 128))
    assert_array_equal(restored[:, :128], portrait)
    assert (restored[:, 128:] != portrait).any()


def test_a_path_need_not_be_utf8(portrait, save):
    assert_array_equal(unshimmer.read(save("caf\udce9.png", portrait)), portrait)


def test_the_sample_restores_only_the_person_in_the_portrait(portrait, stranger, save):
    pair = np.hstack([stranger, portrait])
    sample = ROOT / "samples/python/restore_one_person.py"
    subprocess.run(
        [sys.executable, sample, save("in.png", pair), ROOT / "share/demo/portrait.png", "out.png"], check=True
    )
    restored = unshimmer.read("out.png")
    assert_array_equal(restored[:, :128], stranger)
    assert (restored[:, 128:] != portrait).any()
