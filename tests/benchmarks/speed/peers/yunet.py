"""Decodes a video with FFmpeg's libraries, and searches every frame with YuNet. It recognises nobody.

A thread for each core takes whole frames, which is quicker than OpenCV's own sharing of one frame.
"""

import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
from launch import ABSENT


def main(model: str, video: str) -> None:
    if not Path(model).exists():
        sys.exit(ABSENT)
    cv2.setNumThreads(1)
    capture, reading = cv2.VideoCapture(video, cv2.CAP_FFMPEG), threading.Lock()
    size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))

    def search(_: int) -> int:
        detector, frames = cv2.FaceDetectorYN.create(model, "", size), 0
        while True:
            with reading:
                has_frame, frame = capture.read()
            if not has_frame:
                return frames
            detector.detect(frame)
            frames += 1

    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as threads:
        print(json.dumps({"frames": sum(threads.map(search, range(cores)))}))
