"""One pass of each network on one thread, here and from its export in other runtimes."""

from collections.abc import Iterator
from functools import partial

from bench import Absent, Bench, Command, Row, json_of, output_of

# With the options of `model export` that give what network_benchmark runs.
NETWORKS: dict[str, tuple[str | int, ...]] = {
    "lttgan": ("--forks", 3),
    "lttgan-256": ("--forks", 3),
    "atddpm": (),
    "atddpm-256": (),
    "detector": ("--size", 256),
    "dlib": (),
}


def our_ms(bench: Bench, model: str, precision: str) -> float:
    program = bench.build / "test-bin/network_benchmark"
    choice = f"--benchmark_filter=^{model}/{precision}/.*threads:1"
    (case,) = json_of([program, choice, "--benchmark_min_time=0.5s", "--benchmark_format=json"])["benchmarks"]
    if case.get("skipped"):
        raise Absent(case["skip_message"])
    return float(case["cpu_time"])


def their_ms(command: Command) -> float:
    return float(output_of(command))


def rows(bench: Bench) -> Iterator[Row]:
    for model, options in NETWORKS.items():
        export = bench.exported(model, *options)
        bf16, fp32, runtime, torch = bench.best(
            partial(our_ms, bench, model, "bf16"),
            partial(our_ms, bench, model, "fp32"),
            partial(their_ms, bench.script("onnx_runtime", export)),
            partial(their_ms, bench.script("pytorch", export)),
        )
        yield Row(f"`{model}` in bf16", "ONNX Runtime", "ms", bf16, runtime, target=2)
        yield Row(f"`{model}` in fp32", "ONNX Runtime", "ms", fp32, runtime, target=1)
        yield Row(f"`{model}` at its best", "PyTorch at its best", "ms", bf16 or fp32, torch, target=1)
