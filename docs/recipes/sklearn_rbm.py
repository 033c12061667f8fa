"""Move a binary RBM between a boltzlab model file and scikit-learn's BernoulliRBM."""

import json

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from sklearn.neural_network import BernoulliRBM


def load(path: str) -> BernoulliRBM:
    """Return the first layer of an RBM or a DBN, ready for transform, gibbs and score_samples."""
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
        names = file.keys()
        if metadata["kind"] not in ("rbm", "dbn") or "input_mean" in metadata or "whitening.axes" in names:
            raise ValueError(f"{path} is not an RBM with binary units, which is all that BernoulliRBM can hold")
        weights = file.get_tensor("layers.0.weight")
        model = BernoulliRBM(n_components=len(weights))
        model.components_ = weights
        model.intercept_visible_ = file.get_tensor("layers.0.visible_bias")
        model.intercept_hidden_ = file.get_tensor("layers.0.hidden_bias")
    model.n_features_in_ = weights.shape[1]
    return model


def save(model: BernoulliRBM, path: str, shape: tuple[int, int] = (0, 0)) -> None:
    """Write a fitted model for boltzlab. The shape is an image's height and width, or zeros for a table."""
    tensors = {
        "layers.0.weight": model.components_,
        "layers.0.visible_bias": model.intercept_visible_,
        "layers.0.hidden_bias": model.intercept_hidden_,
    }
    # scikit-learn keeps its weights in Fortran order. Some versions of safetensors write an array's
    # memory as it lies, which scrambles them without an error.
    tensors = {name: np.ascontiguousarray(values, dtype=np.float32) for name, values in tensors.items()}
    save_file(tensors, path, {"format": "boltzlab", "format_version": "1", "kind": "rbm", "shape": json.dumps(shape)})
