"""Move a binary RBM between a boltzlab model file and scikit-learn's BernoulliRBM."""

import json

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from sklearn.neural_network import BernoulliRBM

# The metadata that says how a file's values become the model's inputs: see docs/models.md.
CODING = (
    "columns", "column_kinds", "column_levels", "data_low", "data_high", "clipped", "shape", "shape_guessed",
    "images", "binarize", "binarize_random", "source",
)


def load(path: str) -> BernoulliRBM:
    """Return the first layer of an RBM or a DBN, ready for transform, gibbs and score_samples.

    The model's coding stays with it, as the attribute coding_, for inputs and save.
    """
    with safe_open(path, "numpy") as file:
        metadata = file.metadata()
        names = file.keys()
        binary = not {"input_mean", "visible_units", "whitening.axes"} & {*metadata, *names}
        if metadata["kind"] not in ("rbm", "dbn") or not binary:
            raise ValueError(f"{path} is not an RBM with binary units, which is all that BernoulliRBM can hold")
        weights = file.get_tensor("layers.0.weight")
        model = BernoulliRBM(n_components=len(weights))
        model.components_ = weights
        model.intercept_visible_ = file.get_tensor("layers.0.visible_bias")
        model.intercept_hidden_ = file.get_tensor("layers.0.hidden_bias")
    model.n_features_in_ = weights.shape[1]
    model.coding_ = {key: json.loads(metadata[key]) for key in CODING if key in metadata}
    if metadata["format_version"] in ("1", "2"):
        model.coding_["images"] = model.coding_.get("shape", [0])[0] > 1
    return model


def inputs(model: BernoulliRBM, values: np.ndarray) -> np.ndarray:
    """Scale and binarise rows in the training file's units, whose columns are in the model's order."""
    coding = getattr(model, "coding_", {})
    low, high = np.array(coding.get("data_low", 0)), np.array(coding.get("data_high", 1))
    x = (values - low) / np.where(high > low, high - low, 1)
    if coding.get("clipped"):
        x = x.clip(0, 1)
    if "binarize" in coding:
        x = x * 255 > coding["binarize"] + 1e-4
    return x.astype(np.float32)


def save(model: BernoulliRBM, path: str, shape: tuple[int, int] | None = None) -> None:
    """Write a fitted model for boltzlab, with any coding that load gave it. shape is an image's height and width."""
    coding = dict(getattr(model, "coding_", {}))
    if shape is not None and list(shape) != coding.get("shape"):
        coding.update(shape=shape, shape_guessed=False, images=shape[0] > 1)
    tensors = {
        "layers.0.weight": model.components_,
        "layers.0.visible_bias": model.intercept_visible_,
        "layers.0.hidden_bias": model.intercept_hidden_,
    }
    # scikit-learn keeps its weights in Fortran order. Some versions of safetensors write an array's
    # memory as it lies, which scrambles them without an error.
    tensors = {name: np.ascontiguousarray(values, dtype=np.float32) for name, values in tensors.items()}
    metadata = {key: json.dumps(value) for key, value in coding.items()}
    save_file(tensors, path, {"format": "boltzlab", "format_version": "3", "kind": "rbm", **metadata})
