"""The work in hand-written NumPy on OpenBLAS: in float32, in place, with as few calls as it allows."""

import numpy as np
from common import Array, Result, binary, dbn_layers, draw, images, reconstruction_error, seconds, sigmoid
from scipy.linalg.blas import sgemm


def rbm(batch: int) -> Result:
    rng, data = np.random.default_rng(0), binary("train")
    w = 0.01 * rng.standard_normal((784, 500), np.float32)
    b, c = np.zeros(784, np.float32), np.zeros(500, np.float32)
    x, h = np.empty((2 * batch, 784), np.float32), np.empty((2 * batch, 500), np.float32)
    x0, x1, h0, h1 = x[:batch], x[batch:], h[:batch], h[batch:]
    signs = np.repeat(np.array([0.06 / batch, -0.06 / batch], np.float32), batch)

    def epoch() -> None:
        for rows in rng.permutation(len(data)).reshape(-1, batch):
            np.take(data, rows, axis=0, out=x0, mode="clip")
            sigmoid(np.matmul(x0, w, out=h0), c)
            x1[:] = draw(rng, sigmoid(draw(rng, h0) @ w.T, b))
            sigmoid(np.matmul(x1, w, out=h1), c)
            b[:] += signs @ x
            c[:] += signs @ h
            h[:] *= signs[:, None]
            sgemm(1, h.T, x.T, beta=1, c=w.T, trans_b=True, overwrite_c=True)  # both phases, straight into w

    return seconds(epoch), reconstruction_error(w.T, b, c)


def gemm() -> Result:
    x = images("train")[:100].copy()
    w = ((np.arange(784000) % 17 - 8) / 100).astype(np.float32).reshape(1000, 784)
    h, back, gradient = np.empty((100, 1000), np.float32), np.empty_like(x), np.empty_like(w)

    def products() -> None:
        for _ in range(300):
            np.matmul(x, w.T, out=h)
            np.matmul(h, w, out=back)
            np.matmul(h.T, back, out=gradient)

    return seconds(products), float(np.abs(gradient).max())


def chains() -> Result:
    steps, rng = 10000, np.random.default_rng(0)
    (w1, b1, c1), (w2, b2, c2) = dbn_layers()
    w2t, start = np.ascontiguousarray(w2.T), images("train")[:10]
    total = np.zeros_like(start)

    def run() -> None:
        h1 = sigmoid(start @ w1.T, c1)
        for _ in range(steps):
            h2 = draw(rng, sigmoid(h1 @ w2t, c2))
            h1 = draw(rng, sigmoid(h2 @ w2, b2))
            total[:] += sigmoid(h1 @ w1, b1)

    return seconds(run), 100 * float(total.mean()) / steps


def parzen() -> Result:
    centres, points = images("train")[:10000], images("t10k")
    bandwidths = np.arange(12, 22) / 100
    sums = np.zeros(len(bandwidths))

    def score() -> None:
        half_norms = 0.5 * np.einsum("ij,ij->i", centres, centres)
        for block in np.split(points, 20):
            closeness: Array = block @ centres.T  # −½‖x − c‖², but for a term in x alone
            closeness -= half_norms
            best = closeness.max(axis=1, keepdims=True)
            closeness -= best
            nearest = best.sum(dtype=np.float64) - 0.5 * np.square(block).sum(dtype=np.float64)
            for part in np.split(closeness, 50):  # small enough to stay in cache for all bandwidths
                for i, sigma in enumerate(bandwidths):
                    e = part * np.float32(sigma**-2)
                    np.maximum(e, -80, out=e)  # subnormal results are slow
                    sums[i] += np.log(np.exp(e, out=e).sum(axis=1)).sum()
            sums[:] += nearest / bandwidths**2

    taken = seconds(score)
    scores = sums / len(points) - np.log(len(centres)) - 784 * np.log(bandwidths * np.sqrt(2 * np.pi))
    return taken, float(scores[5])
