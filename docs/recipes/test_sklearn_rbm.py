"""Both programs must give the same features for a model, whichever trained it. BOLTZLAB names the launcher."""

import os
import subprocess
import tempfile
import unittest
from contextlib import chdir

import numpy as np
import sklearn_rbm
from sklearn.neural_network import BernoulliRBM


def boltzlab(line):
    subprocess.run([os.environ["BOLTZLAB"], *line.split()], check=True, capture_output=True)


class Recipe(unittest.TestCase):
    def setUp(self):
        self.enterContext(chdir(self.enterContext(tempfile.TemporaryDirectory())))
        random = np.random.default_rng(1)
        self.x = (random.random((200, 4)) < 0.4).repeat(3, axis=1).astype(np.float32)
        np.save("x.npy", self.x.reshape(-1, 3, 4))

    def assert_same_features(self, model):
        boltzlab("transform m.safetensors --data x.npy --out h.npy")
        self.assertGreater(np.load("h.npy").std(axis=0).max(), 0.1)  # or any order of the weights would pass
        np.testing.assert_allclose(np.load("h.npy"), model.transform(self.x), atol=1e-5)

    def test_from_scikit_learn(self):
        model = BernoulliRBM(n_components=7, n_iter=30, random_state=1).fit(self.x)
        self.assertFalse(model.components_.flags.c_contiguous)
        sklearn_rbm.save(model, "m.safetensors", (3, 4))
        self.assert_same_features(model)

    def test_to_scikit_learn(self):
        boltzlab("train rbm x.npy --out m.safetensors --hidden 7 --epochs 50")
        model = sklearn_rbm.load("m.safetensors")
        self.assert_same_features(model)
        boltzlab("transform m.safetensors --data x.npy --out f.npy --score free-energy")
        np.testing.assert_allclose(np.load("f.npy"), model._free_energy(self.x), atol=1e-4)
        self.assertEqual(model.gibbs(self.x).shape, self.x.shape)

    def test_a_copy_keeps_the_coding(self):
        values = self.x * np.arange(1, 13) + np.random.default_rng(2).random(self.x.shape) - 5
        header = ",".join("abcdefghijkl")
        np.savetxt("all.csv", values, delimiter=",", header=header, comments="")
        np.savetxt("some.csv", values[:5, ::-1], delimiter=",", header=header[::-1], comments="")
        for flags in ("--units binary", "--binarize 100"):
            boltzlab(f"train rbm all.csv --out m.safetensors --hidden 7 --epochs 50 {flags}")
            model = sklearn_rbm.load("m.safetensors")
            sklearn_rbm.save(model, "copy.safetensors")
            boltzlab("transform m.safetensors --data all.csv --out all.npy")
            boltzlab("transform copy.safetensors --data some.csv --out some.npy")
            np.testing.assert_allclose(np.load("some.npy"), np.load("all.npy")[:5], atol=1e-5)
            features = model.transform(sklearn_rbm.inputs(model, values))
            np.testing.assert_allclose(features, np.load("all.npy"), atol=1e-4)

    def test_gaussian_units_are_refused(self):
        boltzlab("train rbm x.npy --out m.safetensors --hidden 7 --units gaussian")
        with self.assertRaisesRegex(ValueError, "binary units"):
            sklearn_rbm.load("m.safetensors")
