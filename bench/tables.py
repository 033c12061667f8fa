"""Measures boltzlab's default model of a table, through its commands, beside scikit-learn.

    python bench/tables.py FOLDER [density] [petals] [proteins] [classes] [gaps]

docs/tables.md names the public files that FOLDER must hold. The command `boltzlab` must be on the path.
"""

import csv
import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import pearsonr
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold

Cells = NDArray[np.str_]
Values = NDArray[np.float64]

# Each file with whether it has a header, the place of its class, and its real columns.
TABLES = {
    "iris.csv": (True, 4, [0, 1, 2, 3]),
    "house-votes-84.data": (True, 0, []),
    "german.csv": (False, 20, [1, 4, 7, 10, 12, 15]),
}


def boltzlab(*words: str | Path) -> str:
    return subprocess.run(["boltzlab", *map(str, words)], check=True, capture_output=True, text=True).stdout


def train(data: Path, work: Path, *flags: str) -> Path:
    start = time.perf_counter()
    said = boltzlab("train", "rbm", data, "--out", work / "model.safetensors", *flags)
    print(f"    {time.perf_counter() - start:.0f} s:", "; ".join(said.splitlines()[:-1]), flush=True)
    return work / "model.safetensors"


def read(path: Path, header: bool) -> Cells:
    with path.open() as file:
        cells = np.array([row for row in csv.reader(file) if row][header:], dtype="U32")
    cells[cells == "?"] = ""
    return cells


def fill(known: Cells, holed: Cells, work: Path) -> Cells:
    """Trains on the first table, and completes the second."""
    for name, cells in {"known.csv": known, "holed.csv": holed}.items():
        with (work / name).open("w") as file:
            rows = np.where(cells == "", "NA", cells).tolist()  # a row of empty cells alone would count as blank
            csv.writer(file).writerows([[f"column {j}" for j in range(cells.shape[1])], *rows])
    model = train(work / "known.csv", work, "--label", "none")
    boltzlab("fill", model, "--data", work / "holed.csv", "--out", work / "filled.csv")
    return read(work / "filled.csv", True)


def numbers(column: Cells) -> Values:
    return np.array([float(cell or "nan") for cell in column])


def encode(cells: Cells, reals: list[int], fitted: Cells) -> list[Values]:
    """Gives each column as a block of standardised or one-hot values, with NaN for a gap."""
    blocks = []
    for j, column in enumerate(cells.T):
        if j in reals:
            own = numbers(fitted[:, j])
            block = (numbers(column)[:, None] - np.nanmean(own)) / np.nanstd(own)
        else:
            block = (column[:, None] == levels(fitted[:, j])).astype(float)
        block[column == ""] = np.nan
        blocks.append(block)
    return blocks


def levels(column: Cells) -> Cells:
    return np.unique(column[column != ""])


def density(folder: Path, work: Path) -> None:
    for name in ["nltcs", "dna", "mushrooms"]:
        said = boltzlab("score", train(folder / name, work), "--data", folder / name)
        print(name, "; ".join(said.splitlines()[:3]))


def pair_correlations(sequences: list[str], letters: list[str]) -> Values:
    """Returns f(a, b) − f(a)·f(b) for each pair of letters at two different sites."""
    hot = (np.array([list(s.upper().replace(".", "-")) for s in sequences])[:, :, None] == letters).reshape(len(sequences), -1)
    site = np.arange(hot.shape[1]) // len(letters)
    return np.cov(hot.T)[site[:, None] < site]


def petals(folder: Path, work: Path) -> None:
    iris, out = folder / "iris.csv", work / "samples.csv"
    boltzlab("sample", train(iris, work), "--data", iris, "--count", "2000", "--out", out)
    for name, path in {"data": iris, "samples": out}.items():
        sizes = read(path, True)[:, 2:4].astype(float)
        print("iris, the petals' correlation in the", name, pearsonr(*sizes.T).statistic)


def proteins(folder: Path, work: Path) -> None:
    family, out = folder / "ww-domain.fasta.gz", work / "samples.fasta"
    boltzlab("sample", train(family, work), "--data", family, "--count", "10000", "--out", out)
    texts = [gzip.decompress(family.read_bytes()).decode(), out.read_text()]
    real, made = (["".join(entry.splitlines()[1:]) for entry in text.split("\n>")] for text in texts)
    letters = sorted(set("".join(made)))
    pairs = [pair_correlations(sequences, letters) for sequences in (real, made)]
    print("WW domain, the correlation of pair correlations", pearsonr(*pairs).statistic)


def classes(folder: Path, work: Path) -> None:
    for name, (header, place, reals) in TABLES.items():
        cells, ours, theirs = read(folder / name, header), 0, 0
        truth = cells[:, place]
        for seen, held in StratifiedKFold(5, shuffle=True, random_state=1).split(cells, truth):
            holed = cells[held]
            holed[:, place] = ""
            ours += np.sum(fill(cells[seen], holed, work)[:, place] == truth[held])
            blocks = encode(cells, reals, cells[seen])
            x = np.nan_to_num(np.hstack(blocks[:place] + blocks[place + 1 :]))
            rival = GridSearchCV(LogisticRegression(max_iter=5000), {"C": np.logspace(-2, 3, 6)})
            theirs += np.sum(rival.fit(x[seen], truth[seen]).predict(x[held]) == truth[held])
        print(f"{name}: {ours / len(cells):.1%} of the classes right; logistic regression {theirs / len(cells):.1%}")


def nearest_neighbours(holed: Cells, reals: list[int], k: int) -> Cells:
    blocks, filled = encode(holed, reals, holed), holed.copy()
    values = KNNImputer(n_neighbors=k).fit_transform(np.hstack(blocks))
    for j, block in enumerate(np.split(values, np.cumsum([b.shape[1] for b in blocks])[:-1], axis=1)):
        if j in reals:
            own = numbers(holed[:, j])
            filled[:, j] = block[:, 0] * np.nanstd(own) + np.nanmean(own)
        else:
            filled[:, j] = levels(holed[:, j])[block.argmax(axis=1)]
    return filled


def gaps(folder: Path, work: Path) -> None:
    for name, (header, _, reals) in TABLES.items():
        cells = read(folder / name, header)
        hidden = (np.random.default_rng(1).random(cells.shape) < 0.1) & (cells != "")
        holed, others = np.where(hidden, "", cells), [j for j in range(cells.shape[1]) if j not in reals]
        results = {f"KNNImputer, {k} neighbours": nearest_neighbours(holed, reals, k) for k in (5, 10, 20)}
        for method, filled in ({"boltzlab": fill(holed, holed, work)} | results).items():
            wrong = (filled != cells)[:, others][hidden[:, others]]
            line = f"{name}, {method}: {wrong.sum()} of {wrong.size} categories wrong"
            if reals:
                truth = cells[:, reals].astype(float)
                errors = ((filled[:, reals].astype(float) - truth) / truth.std(axis=0))[hidden[:, reals]]
                line += f"; {errors.size} numbers off by {np.sqrt(np.mean(errors**2)):.3f} standard deviations"
            print(line, flush=True)


if __name__ == "__main__":
    measures: list[Callable[[Path, Path], None]] = [density, petals, proteins, classes, gaps]
    parts = {measure.__name__: measure for measure in measures}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[2:] or parts:
            parts[part](Path(sys.argv[1]), Path(scratch))
