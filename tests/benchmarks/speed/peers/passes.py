"""Times a network as network_benchmark does."""

import time
from collections.abc import Callable

WARM_PASSES = 4  # TorchScript optimises during the first three


def milliseconds(run: Callable[[], object], seconds: float = 0.5) -> float:
    """The mean processor time of a pass."""
    for _ in range(WARM_PASSES):
        run()
    start, passes = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        run()
        passes += 1
    return spent / passes * 1000
