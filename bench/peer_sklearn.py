"""The work in scikit-learn."""

import numpy as np
from common import Array, Result, binary, dbn_layers, images, labels, reconstruction_error, seconds, sigmoid
from sklearn.neural_network import BernoulliRBM
from sklearn.svm import LinearSVC


def rbm(batch: int) -> Result:
    """BernoulliRBM offers PCD-1 only. That is the same work as CD-1, and reconstructs less well."""
    data = binary("train")
    m = BernoulliRBM(n_components=500, learning_rate=0.06, batch_size=batch, n_iter=1, random_state=0)
    return seconds(lambda: m.fit(data)), reconstruction_error(m.components_, m.intercept_visible_, m.intercept_hidden_)


def features(split: str) -> Array:
    parts = [images(split)]
    for w, _, c in dbn_layers():
        parts.append(sigmoid(parts[-1] @ w.T, c))
    return np.hstack(parts)


def svm() -> Result:
    """On these features the dual solver is the faster of LinearSVC's two, and this is liblinear's own tolerance."""
    x, y = features("train"), labels("train")
    m = LinearSVC(C=0.03, dual=True, tol=0.1, random_state=0)
    return seconds(lambda: m.fit(x, y)), 100 * float(np.mean(m.predict(features("t10k")) != labels("t10k")))
