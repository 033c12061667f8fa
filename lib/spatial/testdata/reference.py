"""Write mnist.json, the curves of MNIST's first 2,000 images as NumPy computes them: python reference.py"""

import gzip
import json
from pathlib import Path

import numpy as np

here = Path(__file__).parent
pixels = gzip.decompress((here / "../../../data/mnist/train-images-idx3-ubyte.gz").read_bytes())
x = np.frombuffer(pixels, np.uint8, 2000 * 784, 16).reshape(2000, 784) / 255
cov = np.cov(x.T)
sd = np.sqrt(np.diag(cov))
i, j = np.triu_indices(784)
distance = np.rint(np.hypot(i // 28 - j // 28, i % 28 - j % 28)).astype(int)
product = sd[i] * sd[j]
correlation = np.divide(cov[i, j], product, out=np.ones(len(i)), where=product > 0)
pairs = np.bincount(distance)
curves = {
    "Pairs": pairs.tolist(),
    "Variogram": (np.bincount(distance, cov[i, i] + cov[j, j] - 2 * cov[i, j]) / pairs).round(8).tolist(),
    "CorrelationAsOne": (np.bincount(distance, correlation) / pairs).round(8).tolist(),
}
(here / "mnist.json").write_text(json.dumps(curves) + "\n")
