"""A camera on loopback, with people coming and going. Every time is taken here, and none from the program's word."""

import json
import math
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import IO, Any

import inputs
from bench import Bench, Command, Row
from inputs import FFMPEG, FRAMES, NEAR_VISIT_S, RATE

PERIOD_S = FRAMES / RATE
ANSWER_WITHIN_S = 2
PATIENCE_S = 60
PACKET_BYTES, FRAME_START = 188, b"\x47\x41\x00"  # MPEG-TS: the sync byte, a unit's start, and ffmpeg's PID for video


@dataclass
class Watch:
    """Times are in seconds from when the camera's first frame was due."""

    events: list[tuple[float, dict[str, Any]]] = field(default_factory=list)
    resident_mb: list[float] = field(default_factory=list)  # at the end of each period

    def waits(self, name: str) -> list[float]:
        """For each of the near person's visits, from their first frame to the first such event, if ever."""
        waits: dict[int, float] = {}
        for heard, event in self.events:
            is_right = event["event"] == name and event.get("decision", "match") == "match"
            if is_right and event["box"][0] < inputs.FAR_LEFT_PX:
                visit, wait = divmod(heard - NEAR_VISIT_S[0], PERIOD_S)
                waits.setdefault(int(visit), wait)
        return [waits.get(visit, math.inf) for visit in range(len(self.resident_mb))]


def started(command: Command) -> subprocess.Popen[bytes]:
    return subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)


def frames_of(stream: IO[bytes]) -> Iterator[bytes]:
    """The packets of a transport stream, a frame at a time."""
    frame = bytearray()
    has_picture = False
    while packet := stream.read(PACKET_BYTES):
        if packet.startswith(FRAME_START):
            if has_picture:
                yield bytes(frame)
                frame.clear()
            has_picture = True
        frame += packet


def heard_from(stream: IO[bytes]) -> list[tuple[float, dict[str, Any]]]:
    return [(time.monotonic(), json.loads(line)) for line in stream]


def resident_mb(process: int) -> float:
    (kilobytes,) = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(kilobytes) / 1024


def watched(bench: Bench, periods: int) -> Watch:
    looping: Command = [*FFMPEG, "-stream_loop", -1, "-i", inputs.visits(bench), "-c", "copy", "-f", "mpegts", "-"]
    watch = Watch()
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        identify = bench.unshimmer("identify", address, "--gallery", inputs.PORTRAIT, "--events")
        with started(looping) as camera, started(identify) as program:
            assert camera.stdout and program.stdout
            listening = threads.submit(heard_from, program.stdout)
            try:
                server.settimeout(PATIENCE_S)
                with server.accept()[0] as viewer:
                    viewer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    start = time.monotonic()
                    for number, frame in zip(range(periods * FRAMES), frames_of(camera.stdout), strict=False):
                        time.sleep(max(0, start + number / RATE - time.monotonic()))
                        viewer.sendall(frame)
                        if (number + 1) % FRAMES == 0:
                            watch.resident_mb.append(resident_mb(program.pid))
                    program.terminate()
                    watch.events = [(heard - start, event) for heard, event in listening.result(PATIENCE_S)]
            finally:
                program.kill()
                camera.kill()
    return watch


def rows(bench: Bench) -> Iterator[Row]:
    periods = max(2, round(60 * bench.live_minutes / PERIOD_S))
    watch = watched(bench, periods)
    case = f"`identify --events`, {periods * PERIOD_S / 60:.2g} minutes of live 720p"
    answers = watch.waits("answer")
    for which, wait in (("median", median(answers)), ("slowest", max(answers))):
        yield Row(f"{case}: the {which} first answer", "Two seconds", "s", wait, ANSWER_WITHIN_S, target=1)

    quarter = max(1, periods // 4)
    for what, unit, values in (("delay", "s", watch.waits("start")), ("memory", "MB", watch.resident_mb)):
        first, last = median(values[:quarter]), median(values[-quarter:])
        yield Row(f"{case}: the {what} in the last quarter", "The first quarter", unit, last, first, target=0.9)
