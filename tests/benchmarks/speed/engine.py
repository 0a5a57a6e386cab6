"""What an engine costs for one node and one frame, on a chain of nodes that do nothing."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bench import HERE, Bench, Command, Row

NODES, FEW_FRAMES = 50, 100

Chain = Callable[[Bench, int], Command]  # the command that sends so many frames down the chain


def ours(bench: Bench, frames: int) -> Command:
    nodes: dict[str, Any] = {"n0": {"type": "pattern", "params": {"frames": frames, "width": 1, "height": 1}}}
    nodes |= {f"n{i + 1}": {"type": "pass", "inputs": {"in": f"n{i}"}} for i in range(NODES)}
    graph = bench.work / "chain.json"
    graph.write_text(json.dumps({"version": 1, "nodes": nodes}))
    return bench.unshimmer("run", graph)


def gstreamer(link: str, bench: Bench, frames: int) -> Command:
    pipeline = f"fakesrc num-buffers={frames} ! {link * NODES} fakesink sync=false enable-last-sample=false"
    return [bench.peers / "bin/gst-launch-1.0", "--quiet", *pipeline.split()]


def vapoursynth(bench: Bench, frames: int) -> Command:
    settings = ["--arg", f"frames={frames}", "--arg", f"nodes={NODES}", "--arg", f"threads={bench.threads}"]
    return [bench.peers / "bin/vspipe", *settings, HERE / "peers/chain.vpy", "--"]


def flow_graph(policy: str, bench: Bench, frames: int) -> Command:
    return [bench.build / "test-bin/flow_graph_peer", policy, NODES, frames]


# Each with as many frames as take about a second, and its target.
PEERS: list[tuple[str, Chain, int, float | None]] = [
    ("GStreamer, with queues", partial(gstreamer, "queue silent=true ! identity ! "), 20_000, 2),
    ("VapourSynth", vapoursynth, 20_000, 2),
    ("oneTBB flow graph", partial(flow_graph, "tasks"), 200_000, 2),
    ("oneTBB flow graph, `lightweight`", partial(flow_graph, "lightweight"), 500_000, 2),
    ("GStreamer, on one thread", partial(gstreamer, "identity ! "), 100_000, None),
]


def nanoseconds(bench: Bench, chain: Chain, frames: int) -> float:
    """A short run is taken from a long one, which leaves out the start."""
    short, long = (bench.seconds(chain(bench, count)) for count in (FEW_FRAMES, FEW_FRAMES + frames))
    return (long - short) / (frames * NODES) * 1e9


def rows(bench: Bench) -> Iterator[Row]:
    measures = (partial(nanoseconds, bench, chain, frames) for _, chain, frames, _ in PEERS)
    our_cost, *costs = bench.best(partial(nanoseconds, bench, ours, 200_000), *measures)
    case = "The engine, a node and frame"
    yield Row(case, "A microsecond", "ns", our_cost, 1000, target=1)
    for (peer, _, _, target), cost in zip(PEERS, costs, strict=True):
        yield Row(case, peer, "ns", our_cost, cost, target)
