"""Restores a video's faces with OpenCV, ONNX Runtime and our exported networks, as a careful script would.

OpenCV decodes, a thread for each core restores whole frames, and ffmpeg encodes beside them. Each frame is searched
once, at its own size. Each face is aligned, restored, and blended back within its own region. Nothing is tracked.
"""

import json
import os
import subprocess
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import cv2
import numpy as np
import onnx
from onnx_runtime import session_of

SIDE, LEAST_SCORE, LARGEST_STRIDE = 128, 0.8, 32
FFHQ = np.array([[192.98, 239.95], [318.90, 240.19], [256.63, 314.02], [201.26, 371.41], [313.09, 371.15]]) * SIDE / 512
CORNERS = np.array([[[0, 0], [SIDE, 0], [0, SIDE], [SIDE, SIDE]]], np.float32)


def feathered_oval() -> Any:
    y, x = np.indices((SIDE, SIDE)) / SIDE
    return np.float32(np.clip((1 - np.hypot((x - 0.5) / 0.41, (y - 0.53) / 0.47)) / 0.3, 0, 1))


def blob_of(picture: Any) -> Any:
    """From BGR bytes to planes of RGB in -1..1. This is several times quicker than cv2.dnn.blobFromImage."""
    blob = np.multiply(np.stack(cv2.split(picture)[::-1]), np.float32(2 / 255))
    blob -= 1
    return blob[None]


class Restorer:
    def __init__(self, detector: str, restorer: str, width: int, height: int) -> None:
        self.padding = 0, -height % LARGEST_STRIDE, 0, -width % LARGEST_STRIDE
        model = onnx.load(detector)
        sides = model.graph.input[0].type.tensor_type.shape.dim
        sides[2].dim_value, sides[3].dim_value = height + self.padding[1], width + self.padding[3]
        for output in model.graph.output:
            output.type.tensor_type.ClearField("shape")
        self.detector, self.restorer = session_of(model.SerializeToString()), session_of(restorer)
        self.mask = feathered_oval()

    def faces_in(self, frame: Any) -> list[Any]:
        """Five landmarks for each."""
        padded = cv2.copyMakeBorder(frame, *self.padding, cv2.BORDER_CONSTANT, value=(128, 128, 128))
        boxes, scores, landmarks = [], [], []
        for (cells,) in self.detector.run(None, {"input": blob_of(padded)}):
            stride = padded.shape[1] // cells.shape[2]
            for row, column in np.argwhere(cells[0] > np.log(LEAST_SCORE / (1 - LEAST_SCORE))):
                cell = cells[:, row, column]
                centre, size = (cell[1:3] + (column, row)) * stride, np.exp(cell[3:5]) * stride
                boxes.append([*(centre - size / 2), *size])
                scores.append(float(cell[0]))
                landmarks.append((cell[5:].reshape(5, 2) + (column, row)) * stride)
        return [landmarks[index] for index in cv2.dnn.NMSBoxes(boxes, scores, 0, 0.3)]

    def restore(self, frame: Any, landmarks: Any) -> None:
        to_crop = cv2.estimateAffinePartial2D(landmarks, FFHQ, method=cv2.LMEDS)[0]
        crop = cv2.warpAffine(frame, to_crop, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        branches = self.restorer.run(["output"], {"input": blob_of(crop)})[0]
        restored = cv2.merge(list(np.clip(branches.mean(0)[::-1] * 127.5 + 128, 0, 255).astype(np.uint8)))

        back = cv2.invertAffineTransform(to_crop)
        left, top, width, height = cv2.boundingRect(cv2.transform(CORNERS, back))
        area = frame[max(top, 0) : top + height, max(left, 0) : left + width]
        back[:, 2] -= max(left, 0), max(top, 0)
        face, weight = (cv2.warpAffine(each, back, area.shape[1::-1]) for each in (restored, self.mask))
        area[:] = cv2.blendLinear(face, area, weight, 1 - weight)

    def __call__(self, frame: Any) -> tuple[Any, int]:
        """The restored frame as the encoder takes it, and how many faces it has."""
        faces = self.faces_in(frame)
        for landmarks in faces:
            self.restore(frame, landmarks)
        return cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420), len(faces)


def main(ffmpeg: str, detector: str, restorer: str, source: str, output: str, *encoding: str) -> None:
    cv2.setNumThreads(1)
    threads, video = len(os.sched_getaffinity(0)), cv2.VideoCapture(source)
    width, height = int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    restore = Restorer(detector, restorer, width, height)
    raw = f"-v error -y -f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {video.get(cv2.CAP_PROP_FPS)} -i -"
    pending: deque[Future[tuple[Any, int]]] = deque()
    faces = 0
    with (
        subprocess.Popen([ffmpeg, *raw.split(), *encoding, output], stdin=subprocess.PIPE) as encoder,
        ThreadPoolExecutor(threads) as pool,
    ):
        assert encoder.stdin
        while (frame := video.read()[1]) is not None or pending:
            if frame is not None:
                pending.append(pool.submit(restore, frame))
            if frame is None or len(pending) > 2 * threads:
                planes, count = pending.popleft().result()
                encoder.stdin.write(planes)
                faces += count
    if encoder.returncode != 0:
        raise SystemExit(f"{output}: ffmpeg ended with status {encoder.returncode}")
    print(json.dumps({"faces": faces}))
