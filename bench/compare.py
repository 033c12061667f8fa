"""Runs our benchmarks and the peers in turn, each in a process of its own, and prints the ratios."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import cell
import threadpoolctl
from common import ROOT, Result


@dataclass(frozen=True)
class Work:
    title: str
    quality: str
    ours: str  # a benchmark in lib/internal/bench
    others: dict[str, str]  # a peer's "module.call", another of our benchmarks, or one with "@1" for one core


def rbm(batch: int) -> Work:
    peers = {"scikit-learn": "sklearn", "NumPy": "numpy", "PyTorch": "torch"}
    calls = {name: f"{module}.rbm({batch})" for name, module in peers.items()}
    return Work(f"RBM epoch, batch {batch}", "reconstruction error %", f"RBM{batch}", calls)


WORKS = {
    "rbm10": rbm(10),
    "rbm100": rbm(100),
    "schedule": Work("Partitioned schedule", "reconstruction error %", "Partitioned", {"our single RBM": "Single"}),
    "gemm": Work("Dense GEMM", "largest result", "Gemm", {"OpenBLAS": "numpy.gemm()"}),
    "cae": Work("CAE epoch", "100 × squared error", "CAE", {"PyTorch": "torch.cae()", "ours on one core": "CAE@1"}),
    "mlp": Work("MLP epoch", "test error %", "MLP", {"PyTorch": "torch.mlp()"}),
    "chains": Work("Ten DBN-2 chains", "mean pixel %", "Chains", {"NumPy": "numpy.chains()"}),
    "parzen": Work("Parzen", "nats at 0.17", "Parzen", {"NumPy": "numpy.parzen()"}),
    "svm": Work("Linear SVM", "test error %", "SVM", {"scikit-learn": "sklearn.svm()"}),
    "table1": Work("Table I, two folds", "reconstruction error %", "Table1", {"ours on one core": "Table1@1"}),
    "rows": Work("RBM epoch, 600,000 rows", "reconstruction error %", "RBM600000", {"ours on 60,000": "RBM10"}),
}


def output(command: list[str], folder: Path, **env: str) -> str:
    return subprocess.run(
        command, cwd=folder, env=os.environ | env, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def measure(side: str, benchmarks: str) -> Result:
    if "." in side:
        code = f"import peer_{side.split('.')[0]}; print(*peer_{side})"
        taken, quality = output([sys.executable, "-B", "-c", code], ROOT / "bench").split()
        return float(taken), float(quality)
    name, _, cores = side.partition("@")
    command = [benchmarks, "-test.bench", f"^Benchmark{name}$", "-test.benchtime", "1x"]
    text = output(command, ROOT / "lib/internal/bench", GOMAXPROCS=cores)
    found = re.search(r"(\S+) ns/op\s+(\S+) quality", text)
    if not found:
        raise SystemExit(f"Benchmark{name} reported no result:\n{text}")
    return float(found[1]) / 1e9, float(found[2])


def compare(work: Work, rounds: int, benchmarks: str) -> None:
    sides = [work.ours, *work.others.values()]
    results: dict[str, list[Result]] = {side: [] for side in sides}
    for i in range(rounds):
        for side in sides[:: -1 if i % 2 else 1]:  # so that a drifting machine favours neither
            results[side].append(measure(side, benchmarks))
    ours = results[work.ours]
    for name, side in work.others.items():
        theirs = results[side]
        ratios = [t[0] / o[0] for t, o in zip(theirs, ours, strict=True)]
        cells = [
            work.title,
            name,
            *(f"{median(r[0] for r in runs):.2f}" for runs in (ours, theirs)),
            f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            f"{work.quality}: {ours[0][1]:.4g}, {theirs[0][1]:.4g}",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.machine()


def main() -> None:
    names = [*WORKS, "cell"]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each side (default 3)")
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"any of {', '.join(names)} (default all)")
    args = parser.parse_args()
    if args.rounds < 1 or not set(args.works) <= set(names):
        parser.error(f"give at least 1 round, and works from: {', '.join(names)}")
    with tempfile.TemporaryDirectory() as folder:
        benchmarks = f"{folder}/bench.test"
        output(["go", "test", "-c", "-o", benchmarks, "./lib/internal/bench"], ROOT)
        blas = next(lib for lib in threadpoolctl.threadpool_info() if lib["user_api"] == "blas")
        print(f"{processor()}, {os.cpu_count()} cores; {blas['internal_api']} {blas['version']}", end=" ")
        print(f"({blas.get('architecture')} kernels, {blas['num_threads']} threads); {args.rounds} rounds\n")
        print("| Work | Against | Ours, s | Theirs, s | Theirs ÷ ours: median (range) | Quality: ours, theirs |")
        print("|---|---|--:|--:|--:|---|")
        for name in args.works or WORKS:
            if name in WORKS:
                compare(WORKS[name], args.rounds, benchmarks)
    if "cell" in (args.works or names):
        cell.compare(args.rounds)


if __name__ == "__main__":
    main()
