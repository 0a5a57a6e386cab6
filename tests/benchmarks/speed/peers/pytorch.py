"""Prints the milliseconds that PyTorch takes for a pass of an exported network.

It is traced, frozen, channels-last, fused by oneDNN, and in bf16 where the processor has it.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import onnx
import torch
from onnx_runtime import session_of
from passes import milliseconds
from torch.nn import functional

# Each takes an ONNX node's operands, and its attributes by name.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "Sub": torch.sub,
    "Mul": torch.mul,
    "Pow": torch.pow,
    "Log": torch.log,
    "Tanh": torch.tanh,
    "Sigmoid": torch.sigmoid,
    "Relu": torch.relu,
    "LeakyRelu": lambda x, alpha: functional.leaky_relu(x, alpha),
    "Conv": lambda *operands, strides, pads, **_: functional.conv2d(*operands, stride=strides, padding=pads[0]),
    "Gemm": lambda *operands, **_: functional.linear(*operands),
    "MaxPool": lambda x, kernel_shape, strides, **_: functional.max_pool2d(x, kernel_shape, strides),
    "AveragePool": lambda x, kernel_shape, strides, **_: functional.avg_pool2d(x, kernel_shape, strides),
    "Resize": lambda x, scales, **_: functional.interpolate(x, scale_factor=scales[2]),
    "DepthToSpace": lambda x, blocksize, **_: functional.pixel_shuffle(x, blocksize),
    "ReduceSum": lambda x, axes, **_: x.sum(axes, keepdim=True),
    "Reshape": torch.reshape,
    "Slice": lambda x, starts, ends, axes: x.narrow(axes[0], starts[0], ends[0] - starts[0]),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Pad": lambda x, pads, **_: functional.pad(x, [n for after in reversed(pads[4:]) for n in (0, after)]),
}


def laid_out(tensor: Any, dtype: Any) -> Any:
    return tensor.to(dtype, memory_format=torch.channels_last if tensor.dim() == 4 else torch.contiguous_format)


class Exported(torch.nn.Module):  # type: ignore[misc]
    """Interprets the graph, which a trace then records as plain calls."""

    def __init__(self, graph: Any, dtype: Any) -> None:
        super().__init__()
        self.source, self.constants = graph, {}
        scales = {node.input[2] for node in graph.node if node.op_type == "Resize"}
        for constant in graph.initializer:
            tensor = torch.tensor(onnx.numpy_helper.to_array(constant))
            is_setting = constant.name in scales or not tensor.is_floating_point()
            self.constants[constant.name] = tensor.tolist() if is_setting else laid_out(tensor, dtype)

    def forward(self, *inputs: Any) -> tuple[Any, ...]:
        values = self.constants | {port.name: value for port, value in zip(self.source.input, inputs, strict=True)}
        for node in self.source.node:
            settings = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
            operands = [values[name] for name in node.input if name]
            values[node.output[0]] = OPERATIONS[node.op_type](*operands, **settings)
        return tuple(values[port.name] for port in self.source.output)


def main(export: str) -> None:
    warnings.simplefilter("ignore")  # that TorchScript is deprecated
    torch.set_grad_enabled(False)
    torch.set_flush_denormal(True)
    torch.jit.enable_onednn_fusion(True)
    session = session_of(export)
    feed = {port.name: torch.full(port.shape, 0.5) for port in session.get_inputs()}
    expected = torch.tensor(session.run(None, {name: x.numpy() for name, x in feed.items()})[0])

    dtype = torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32
    inputs = [laid_out(x, dtype) for x in feed.values()]
    module = Exported(onnx.load(export).graph, dtype).eval()
    network = torch.jit.freeze(torch.jit.trace(module, inputs, check_trace=False))
    print(milliseconds(partial(network, *inputs)))
    torch.testing.assert_close(network(*inputs)[0].float(), expected, rtol=0, atol=0.1 * expected.abs().max())
