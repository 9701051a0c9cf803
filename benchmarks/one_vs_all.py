"""Times reference.one_vs_all against scikit-learn and Octave's fminunc, to the same objective.

    python benchmarks/one_vs_all.py

The problem is 5,000 images of 20 × 20 pixels in 10 classes, with lambda 0.1: scikit-learn's
8 × 8 digits, enlarged and distorted at random. Each scikit-learn solver gets the loosest
tolerance that brings every class within GAP of the least cost; fminunc is
stopped as soon as it gets there. Everything runs on one thread and is timed in CPU seconds.
"""

import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import io, ndimage
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from threadpoolctl import threadpool_limits

import reference
from reference import Labels, Matrix, Vector

CLASSES, LAMBDA, GAP = 10, 0.1, 1e-6

FMINUNC = """
1;
function [J, grad] = cost(theta, X, y, lambda)
  z = X * theta;
  rest = [0; theta(2:end)];
  J = (sum(max(z, 0) + log1p(exp(-abs(z))) - y .* z) + lambda / 2 * (rest' * rest)) / numel(y);
  if nargout > 1
    grad = (X' * (1 ./ (1 + exp(-z)) - y) + lambda * rest) / numel(y);
  end
end
load problem.mat
start = cputime();
for k = 1:numel(targets)
  options = optimset('GradObj', 'on', 'MaxIter', 1e4, 'MaxFunEvals', 1e6, 'TolFun', 0, ...
                     'TolX', 0, 'OutputFcn', @(x, values, state) values.fval <= targets(k));
  all_theta(k, :) = fminunc(@(t) cost(t, X, y(:) == k, lambda), zeros(columns(X), 1), options);
end
seconds = cputime() - start;
save -v6 answer.mat all_theta seconds
"""


def digits() -> tuple[Matrix, Labels]:
    rng, source = np.random.default_rng(0), load_digits()
    chosen = rng.integers(len(source.target), size=5000)
    images = []
    for image in source.images[chosen] / 16:
        warp = (np.eye(2) + rng.normal(0, 0.08, size=(2, 2))) / 2
        offset = 3.5 - warp @ rng.normal(9.5, 0.7, size=2)
        images.append(
            ndimage.affine_transform(image, warp, offset, (20, 20), order=1, mode="grid-constant")
        )
    return np.reshape(images, (5000, 400)), source.target[chosen] + 1


def objectives(all_theta: Matrix, X: Matrix, y: Labels) -> Vector:
    X = reference.add_ones(X)
    return np.array(
        [reference.cost_function_reg(t, X, y == k, LAMBDA)[0] for k, t in enumerate(all_theta, 1)]
    )


def timed(train: Callable[[], Matrix]) -> tuple[Matrix, float]:
    start = time.process_time()
    return train(), time.process_time() - start


def scikit_learn(X: Matrix, y: Labels, **settings: object) -> Matrix:
    one_vs_rest = OneVsRestClassifier(LogisticRegression(C=1 / LAMBDA, **settings)).fit(X, y)
    return np.array([np.r_[m.intercept_, m.coef_[0]] for m in one_vs_rest.estimators_])


def fminunc(X: Matrix, y: Labels, targets: Vector) -> tuple[Matrix, float]:
    with tempfile.TemporaryDirectory() as folder:
        problem = {"X": reference.add_ones(X), "y": 1.0 * y, "lambda": LAMBDA, "targets": targets}
        io.savemat(Path(folder, "problem.mat"), problem)
        Path(folder, "train.m").write_text(FMINUNC)
        subprocess.run(
            [os.environ.get("OCTAVE_EXECUTABLE", "octave-cli"), "--norc", "--quiet", "train.m"],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        answer = io.loadmat(Path(folder, "answer.mat"))
    return answer["all_theta"], answer["seconds"].item()


def main() -> None:
    X, y = digits()
    ours, our_seconds = timed(partial(reference.one_vs_all, X, y, CLASSES, LAMBDA))
    least = objectives(scikit_learn(X, y, solver="newton-cholesky", tol=1e-12), X, y)

    def gap(all_theta: Matrix) -> float:
        return float(np.max(objectives(all_theta, X, y) / least - 1))

    def row(name: str, all_theta: Matrix, seconds: float) -> None:
        figures = f"{seconds:.2f} | {seconds / our_seconds:.1f} | {gap(all_theta):.0e}"
        print(f"| {name} | {figures} |", flush=True)

    print("| trainer | seconds | × ours | worst relative gap |\n|---|---|---|---|")
    row("reference.one_vs_all", ours, our_seconds)
    for solver in "newton-cholesky", "newton-cg", "lbfgs":
        for tol in 1e-4, 1e-5, 1e-6, 1e-7, 1e-8:
            result = timed(partial(scikit_learn, X, y, solver=solver, tol=tol, max_iter=10_000))
            if gap(result[0]) <= GAP:
                break
        row(f"scikit-learn {solver}, tol {tol:g}", *result)
    with warnings.catch_warnings(action="ignore"):
        row("scikit-learn's defaults, which stop short", *timed(partial(scikit_learn, X, y)))
    row("fminunc", *fminunc(X, y, least * (1 + GAP)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
