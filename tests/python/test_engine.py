"""Engine, and how runs share the user's process."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import unshimmer
from numpy.testing import assert_array_equal

BLANK = np.zeros((16, 24, 3), np.uint8)


@pytest.fixture
def passing():
    Path("pass.json").write_text("""{"version": 1, "inputs": ["frame"], "outputs": {"same": "copy", "again": "copy"},
        "nodes": {"copy": {"type": "pass", "inputs": {"in": "frame"}}}}""")
    return "pass.json"


def test_faces_come_in_order_on_the_calling_thread(clip):
    seen = []

    def note(frame, outputs):
        seen.append((frame, threading.get_ident(), outputs["faces"]))

    with unshimmer.Engine("faces", on_result=note) as engine:
        for frame in clip:
            assert engine.push(frame)
    assert [(number, thread) for number, thread, _ in seen] == [(n, threading.get_ident()) for n in range(len(clip))]
    (face,) = seen[0][2]
    assert (face["track"], len(face["box"]), face["crop"].dtype) == (1, 4, np.float32)
    assert engine.finish()["faces"] == len(clip)


def test_a_pushed_frame_is_copied_and_a_result_outlasts_the_engine(passing):
    results = []
    buffer = BLANK.copy()
    with unshimmer.Engine(passing, outputs=["same"], on_result=lambda _, outputs: results.append(outputs)) as engine:
        for value in range(5):
            buffer[...] = value
            engine.push(buffer, time=value / 2)
    del engine
    gc.collect()
    for value, outputs in enumerate(results):
        assert list(outputs) == ["same"]
        assert outputs["same"]["time"] == value / 2
        assert not outputs["same"]["image"].flags.writeable
        assert_array_equal(outputs["same"]["image"], BLANK + value)
    assert len(results) == 5


def test_a_wrong_graph_or_keyword_is_refused_at_once(passing):
    with pytest.raises(unshimmer.SetupError, match="no built-in graph `fases`; did you mean `faces`"):
        unshimmer.Engine("fases")
    with pytest.raises(unshimmer.SetupError, match="no output `sane`"):
        unshimmer.Engine(passing, outputs=["sane"])
    with pytest.raises(TypeError, match="`gain`"):
        unshimmer.Engine(passing, gain=2)


def test_a_wrong_frame_is_refused_and_the_run_goes_on(passing):
    engine = unshimmer.Engine(passing)
    with pytest.raises(TypeError, match="float64"):
        engine.push(BLANK / 255)
    engine.push(BLANK)
    assert engine.finish()["frames"] == 1
    with pytest.raises(RuntimeError, match="after `finish`"):
        engine.push(BLANK)


def test_a_callback_may_stop_the_run_or_raise(passing):
    engine = unshimmer.Engine(passing, on_result=lambda *_: engine.stop())
    assert not all(engine.push(BLANK) for _ in range(1000))
    with pytest.raises(ZeroDivisionError), unshimmer.Engine(passing, on_result=lambda *_: 1 / 0) as engine:
        engine.push(BLANK)


def test_opencvs_thread_count_is_put_back(passing):
    cv2 = pytest.importorskip("cv2")
    cv2.setNumThreads(3)
    unshimmer.Engine(passing).finish()
    assert cv2.getNumThreads() == 3


@pytest.mark.filterwarnings("ignore::unshimmer.RunWarning")
def test_other_threads_run_during_a_command_and_ctrl_c_stops_it(save):
    def interrupt_once_it_writes():
        while not any(file.stat().st_size for file in Path("out").iterdir()):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    os.mkdir("out")
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
    threading.Thread(target=interrupt_once_it_writes, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        unshimmer.degrade(save("in.png", BLANK), "out/clip.y4m", frames=10**9)
    signal.signal(signal.SIGINT, usual)
    assert os.listdir("out") == ["clip.partial.y4m"]


def test_a_named_pipe_is_a_path_and_a_silent_one_is_an_error():
    os.mkfifo("pipe")
    unshimmer.degrade(BLANK, "clip.y4m", frames=3)
    threading.Thread(target=lambda: Path("pipe").write_bytes(Path("clip.y4m").read_bytes()), daemon=True).start()
    assert np.asarray(unshimmer.read("pipe", live=False, timeout=120)).shape == (3, *BLANK.shape)
    with pytest.raises(unshimmer.RunError, match="pipe"):
        unshimmer.read("pipe", timeout=0.1)


@pytest.mark.filterwarnings("ignore::unshimmer.RunWarning")
def test_setting_stop_ends_an_endless_input_and_keeps_its_frames():
    stop = threading.Event()

    def camera():
        yield from [BLANK] * 10
        stop.set()
        yield from itertools.repeat(BLANK)

    summary = unshimmer.degrade(camera(), "out.y4m", stop=stop)
    assert summary["stopped"]
    assert summary["frames"] == len(list(unshimmer.read("out.partial.y4m"))) >= 9


def test_python_may_exit_with_runs_unfinished(passing):
    script = """import itertools, numpy, threading, unshimmer
blank = numpy.zeros((16, 24, 3), "uint8")
frames = unshimmer.degrade(itertools.repeat(blank))
next(frames)
engine = unshimmer.Engine("pass.json")
engine.push(blank)
others = unshimmer.degrade(itertools.repeat(blank))
threading.Thread(target=lambda: all(frame.size for frame in others), daemon=True).start()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
