"""What an engine costs for one frame, on the shape of `restore`'s graph with nodes that do nothing."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import HERE, Bench, Command, Row

NODES, FEW_FRAMES = 10, 100

Sender = Callable[[Bench, int], Command]  # the command that sends so many frames through the graph


def ours(bench: Bench, frames: int) -> Command:
    return bench.unshimmer(
        "run", HERE / "idle.json", "--frames", frames, "--plugins", bench.build / "test-plugins/idle"
    )


def gstreamer(link: str, bench: Bench, frames: int) -> Command:
    """Only a chain of as many nodes, which is less work: GStreamer has no join that does nothing."""
    pipeline = f"fakesrc num-buffers={frames} ! {link * (NODES - 2)} fakesink sync=false enable-last-sample=false"
    return [bench.peers / "bin/gst-launch-1.0", "--quiet", *pipeline.split()]


def vapoursynth(bench: Bench, frames: int) -> Command:
    settings = ["--arg", f"frames={frames}", "--arg", f"threads={bench.threads}"]
    return [bench.peers / "bin/vspipe", *settings, HERE / "peers/idle.vpy", "--"]


def flow_graph(policy: str, bench: Bench, frames: int) -> Command:
    return [bench.build / "test-bin/flow_graph_peer", policy, frames]


# Each with as many frames as take about a second, and its target.
PEERS: list[tuple[str, Sender, int, float | None]] = [
    ("GStreamer, a chain with queues", partial(gstreamer, "queue silent=true ! identity ! "), 50_000, 2),
    ("VapourSynth", vapoursynth, 50_000, 2),
    ("oneTBB flow graph", partial(flow_graph, "tasks"), 100_000, 2),
    ("oneTBB flow graph, `lightweight`", partial(flow_graph, "lightweight"), 100_000, 2),
    ("GStreamer, a chain on one thread", partial(gstreamer, "identity ! "), 100_000, None),
]


def microseconds(bench: Bench, send: Sender, frames: int) -> float:
    """A short run is taken from a long one, which leaves out the start."""
    short, long = (bench.seconds(send(bench, count)) for count in (FEW_FRAMES, FEW_FRAMES + frames))
    return (long - short) / frames * 1e6


def rows(bench: Bench) -> Iterator[Row]:
    measures = (partial(microseconds, bench, send, frames) for _, send, frames, _ in PEERS)
    our_cost, *costs = bench.best(partial(microseconds, bench, ours, 100_000), *measures)
    case = "The engine, a frame of `restore`'s shape"
    for (peer, _, _, target), cost in zip(PEERS, costs, strict=True):
        yield Row(case, peer, "µs", our_cost, cost, target)
