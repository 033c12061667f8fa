"""What the peers share: the data, and the measures of quality."""

import gzip
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float32]
Result = tuple[float, float]  # seconds, quality
ROOT = Path(__file__).resolve().parent.parent


def images(split: str) -> Array:
    data = gzip.decompress((ROOT / f"data/mnist/{split}-images-idx3-ubyte.gz").read_bytes())
    return np.frombuffer(data, np.uint8, offset=16).reshape(-1, 784).astype(np.float32) / np.float32(255)


def binary(split: str) -> Array:
    return (images(split) > 30.5 / 255).astype(np.float32)


def labels(split: str) -> NDArray[np.int64]:
    data = gzip.decompress((ROOT / f"data/mnist/{split}-labels-idx1-ubyte.gz").read_bytes())
    return np.frombuffer(data, np.uint8, offset=8).astype(np.int64)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def sigmoid(a: Array, bias: Array) -> Array:
    """Works in place, with NumPy's vectorised exp, which is several times faster than SciPy's expit."""
    a += bias
    np.negative(a, out=a)
    np.exp(a, out=a)
    a += 1
    return np.reciprocal(a, out=a)


def draw(rng: np.random.Generator, p: Array) -> Array:
    u = rng.random(p.shape, np.float32)
    return np.less(u, p, out=u)


def reconstruction_error(w: Array, b: Array, c: Array) -> float:
    """The percentage of test pixels that a sampled reconstruction gets wrong. w is hidden × visible."""
    rng, x = np.random.default_rng(1), binary("t10k")
    h = draw(rng, sigmoid(x @ w.T, c))
    return 100 * float(np.mean(draw(rng, sigmoid(h @ w, b)) != x))


def dbn_layers() -> list[tuple[Array, Array, Array]]:
    """The weights, visible biases and hidden biases of the DBN that ships with boltzlab."""
    from safetensors.numpy import load_file

    t = load_file(ROOT / "data/pretrained/dbn.safetensors")
    return [(t[f"layers.{i}.weight"], t[f"layers.{i}.visible_bias"], t[f"layers.{i}.hidden_bias"]) for i in range(2)]
