"""Prints the milliseconds that ONNX Runtime takes for a pass. Its processor back end has no bf16 on x86."""

from typing import Any

import numpy as np
import onnxruntime
from passes import milliseconds


def session_of(model: str | bytes) -> Any:
    """Fully optimised. A call works on its caller's thread."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def main(export: str) -> None:
    session = session_of(export)
    feed = {port.name: np.full(port.shape, 0.5, np.float32) for port in session.get_inputs()}
    print(milliseconds(lambda: session.run(None, feed)))
