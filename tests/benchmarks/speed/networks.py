"""One pass of each network on one thread, here and from its export in other runtimes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench import Absent, Bench, Command, Row, json_of, output_of

# With the options of `model export` that give what network_benchmark runs.
NETWORKS: dict[str, tuple[str | int, ...]] = {
    "lttgan": ("--forks", 3),
    "lttgan-256": ("--forks", 3),
    "atddpm": (),
    "atddpm-256": (),
    "detector-2": ("--size", 256),
    "dlib": (),
}
WITH_RANGES = ("lttgan", "detector-2")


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
        quickest = "bf16" if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else "int8"
        quick, fp32, runtime, torch = bench.best(
            partial(our_ms, bench, model, quickest),
            partial(our_ms, bench, model, "fp32"),
            partial(their_ms, bench.script("onnx_runtime", export)),
            partial(their_ms, bench.script("pytorch", export)),
        )
        used = quickest if quickest == "bf16" or model in WITH_RANGES else "fp32"
        yield Row(f"`{model}` by default, in {used}", "ONNX Runtime", "ms", quick, runtime, target=2)
        yield Row(f"`{model}` by default, in {used}", "PyTorch at its best", "ms", quick, torch, target=1)
        if used != "fp32":
            yield Row(f"`{model}` in fp32", "ONNX Runtime", "ms", fp32, runtime, target=1)
