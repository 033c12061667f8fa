"""Write the files in peers/ with NumPy, SciPy and scikit-learn, for peers_test.go: python peers.py"""

from pathlib import Path

import numpy as np
from scipy.io import savemat
from scipy.sparse import csc_matrix
from sklearn.datasets import dump_svmlight_file

out = Path(__file__).parent / "peers"
n, row, column = np.ogrid[:12, :5, :4]
images = ((37 * n + 50 * row + 11 * column * column) % 256).astype(np.uint8)
labels = np.arange(12) % 3
flat = images.reshape(12, 20)

np.save(out / "plain.npy", images)
np.save(out / "fortran.npy", np.asfortranarray(images.astype(">f8") / 255))
np.savez_compressed(out / "keras.npz", x_train=images, y_train=labels)
np.savetxt(out / "savetxt.txt", flat)
dump_svmlight_file(flat.astype(float), labels, str(out / "sparse.svm"), comment="twelve images")
savemat(out / "last.mat", {"X": images.transpose(1, 2, 0), "y": labels}, do_compression=True)
savemat(out / "rows.mat", {"fea": csc_matrix(flat.astype(float)), "gnd": labels[:, None]})

# The layout of the Toronto Face Database: the first three rows are unlabelled, and the others change roles by fold.
folds = (np.arange(12)[:, None] + np.arange(2)) % 3 + 1
folds[:3] = 0
expressions = np.where(np.arange(12) < 3, -1, labels)
tfd = {"images": images, "labs_ex": expressions[:, None], "labs_id": np.arange(12)[:, None], "folds": folds}
savemat(out / "tfd.mat", tfd)
