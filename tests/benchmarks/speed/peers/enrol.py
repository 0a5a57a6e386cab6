"""Describes each photograph's largest face with dlib: its HOG detector, five landmarks and its ResNet.

It takes dlib's quickest settings, with no upsampling and no jitter, and a process for each core.
"""

import json
import os
import sys
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import dlib
import numpy as np

MODELS = next(Path(sys.prefix).glob("lib/python3*/site-packages/face_recognition_models/models"), None)
if MODELS is None:
    raise ImportError("No module named 'face_recognition_models'")

# The workers inherit these.
detect = dlib.get_frontal_face_detector()
locate = dlib.shape_predictor(str(MODELS / "shape_predictor_5_face_landmarks.dat"))
recogniser = dlib.face_recognition_model_v1(str(MODELS / "dlib_face_recognition_resnet_model_v1.dat"))


def described(path: Path) -> Any:
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise ValueError(f"{path}: is not a picture")
    boxes = detect(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), 0)
    if not boxes:
        return None
    return np.array(recogniser.compute_face_descriptor(picture, locate(picture, max(boxes, key=dlib.rectangle.area))))


def main(folder: str, output: str) -> None:
    cv2.setNumThreads(1)
    with Pool(len(os.sched_getaffinity(0))) as pool:
        found = [each for each in pool.map(described, sorted(Path(folder).iterdir()), 10) if each is not None]
    np.save(output, np.array(found, np.float32))
    print(json.dumps({"enrolled": len(found)}))
