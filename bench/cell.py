"""Times what a user waits for after Shift+Enter: a cell that shows a cached RBM, against one that only prints."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any

from common import ROOT
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import start_new_kernel

SET_UP = """import (
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/notebook"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

var nb = notebook.New()"""

# Each run has another number in its source, as after an edit. Go would otherwise skip the build.
PRINTS = "%%%%\nfmt.Println(%d)"
SHOWS = """%%%%
train := nb.MNIST().Train.Binarize(30)
model := nb.RBM(train, rbm.Config{Epochs: 1})
nb.Show("Filters %d", figure.Filters(model.W, train.Shape, 40))
status, _ := os.ReadFile("/proc/self/status")
fmt.Println(string(status))"""


@contextmanager
def kernel() -> Iterator[BlockingKernelClient]:
    manager, client = start_new_kernel(kernel_name="gonb")
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def execute(client: BlockingKernelClient, code: str) -> tuple[float, str]:
    """Returns the seconds until the kernel is idle again, and what the cell printed."""
    outputs: list[dict[str, Any]] = []
    start = time.perf_counter()
    reply = client.execute_interactive(code, output_hook=lambda message: outputs.append(message["content"]))
    taken = time.perf_counter() - start
    if reply["content"]["status"] != "ok":
        raise SystemExit(f"a cell failed: {outputs}")
    return taken, "".join(output.get("text", "") for output in outputs)


def compare(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(JUPYTER_DATA_DIR=folder, BOLTZLAB_CACHE=f"{folder}/cache")
        subprocess.run(["go", "run", "./cmd/boltzlab", "setup", "--register"], cwd=ROOT, check=True, capture_output=True)
        with kernel() as plain, kernel() as lab:
            for client, code in [(lab, SET_UP), (lab, SHOWS % 0), (plain, PRINTS % 0)]:
                execute(client, code)
            time.sleep(20)  # gopls reads the library meanwhile
            edits = [time.time_ns() + i for i in range(3 * rounds)]
            runs = [(execute(plain, PRINTS % edit)[0], *execute(lab, SHOWS % edit)) for edit in edits]
    ratios = [shows / prints for prints, shows, _ in runs]
    peaks = [int(kilobytes) // 1000 for *_, text in runs for kilobytes in re.findall(r"VmHWM:\s*(\d+)", text)]
    print(
        f"\nA cell that shows a cached RBM: {median(run[1] for run in runs):.2f} s, and {max(peaks, default='?')} MB.",
        f"One that only prints: {median(run[0] for run in runs):.2f} s.",
        f"Ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}).",
    )
