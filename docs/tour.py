"""Draws the lecture's pictures with `reference`: python docs/tour.py FOLDER"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

import reference as ref
from reference import Labels, Matrix, Vector

COLOURS = ["#0072b2", "#d55e00", "#009e73"]


def panels(*titles: str, x: str = "x₁", y: str = "x₂") -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(4.2 * len(titles), 4.4), layout="constrained")
    row = list(figure.subplots(1, len(titles), squeeze=False)[0])
    for axes, title in zip(row, titles, strict=True):
        axes.set(title=title, xlabel=x, ylabel=y)
    return figure, row


def scatter(axes: Axes, points: Matrix, labels: Labels) -> None:
    for label, colour, marker in zip(np.unique(labels), COLOURS, "ox^", strict=False):
        axes.plot(*points[labels == label].T, marker, color=colour, ms=5, label=f"y = {label}")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False)


def on_grid(f: Callable[[Matrix], Vector | Labels], reach: float) -> tuple[Matrix, Matrix, Matrix]:
    x1, x2 = np.meshgrid(*[np.linspace(-reach, reach, 250)] * 2)
    return x1, x2, f(np.c_[x1.ravel(), x2.ravel()]).reshape(x1.shape).astype(float)


def noisy_disc(m: int, seed: int) -> tuple[Matrix, Labels]:
    """Points in a square, most likely of class 1 near its middle."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(-1, 1, size=(m, 2))
    z = 5 - 9 * np.sum((points - 0.15) ** 2, axis=1)
    return points, rng.binomial(1, ref.sigmoid(z))


def sigmoid() -> Figure:
    figure, [axes] = panels("The sigmoid", x="z", y="")
    z = np.linspace(-8, 8, 200)
    axes.plot(z, ref.sigmoid(z), label="g(z)")
    axes.plot(z, ref.sigmoid_gradient(z), "--", label="g′(z)")
    axes.grid()
    axes.legend()
    return figure


def costs() -> Figure:
    figure, [one, squared, logistic] = panels(
        "The cost of one example", "Squared error: not convex", "Log cost: convex", x="θ", y="J"
    )
    z = np.linspace(-5, 5, 200)
    one.plot(ref.sigmoid(z), ref.cost_if_positive(z), label="y = 1: −log h")
    one.plot(ref.sigmoid(z), ref.cost_if_negative(z), "--", label="y = 0: −log(1 − h)")
    one.set(xlabel="h", ylabel="cost")
    one.legend()
    X, y, thetas = [[10.0], [-0.7], [-0.7], [-0.7]], [0, 0, 0, 1], np.linspace(-6, 6, 300)
    squared.plot(thetas, [ref.squared_error_cost([theta], X, y) for theta in thetas])
    logistic.plot(thetas, [ref.cost_function([theta], X, y)[0] for theta in thetas])
    return figure


def boundaries() -> Figure:
    figure, [line, circle] = panels("θ = (−3, 1, 1)", "θ = (−1, 0, 0, 1, 1)")
    rng = np.random.default_rng(0)
    points, theta = rng.uniform(0, 3, size=(80, 2)), [-3, 1, 1]
    scatter(line, points, ref.predict(theta, ref.add_ones(points)))
    line.plot(*ref.line_boundary(theta, half_length=2.2).T, "k")
    points, theta = rng.uniform(-1.6, 1.6, size=(80, 2)), [-1, 0, 0, 1, 1]
    scatter(circle, points, ref.predict(theta, ref.add_ones(np.c_[points, points**2])))
    circle.plot(*ref.ellipse_boundary(theta).T, "k")
    circle.set_aspect("equal")
    line.set_aspect("equal")
    return figure


def bias_and_variance(
    label: str, fits: dict[float, tuple[int, float]], shown: list[float]
) -> Figure:
    """The shown settings' boundaries, then all errors. fits maps a setting to (degree, λ)."""
    (points, y), (new_points, new_y) = noisy_disc(70, seed=3), noisy_disc(2000, seed=4)
    figure, [*maps, curve] = panels("", "", "", "Wrong predictions")
    pictures = dict(zip(shown, maps, strict=True))
    errors = []
    for setting, (degree, lambda_) in fits.items():
        X = ref.map_feature(points[:, 0], points[:, 1], degree)
        _, theta = ref.one_vs_all(X[:, 1:], y + 1, 2, lambda_)
        h = hypothesis(theta, degree)
        errors.append([np.mean((h(points) >= 0.5) != y), np.mean((h(new_points) >= 0.5) != new_y)])
        if axes := pictures.get(setting):
            scatter(axes, points, y)
            axes.contour(*on_grid(h, reach=1.05), levels=[0.5], colors="k")
            axes.set_title(f"{label} = {setting:g}")
    training, new = 100 * np.array(errors).T
    curve.plot(list(fits), training, "o--", label="training examples")
    curve.plot(list(fits), new, "s-", label="new examples")
    curve.set(xlabel=label, ylabel="%")
    curve.legend()
    return figure


def hypothesis(theta: Vector, degree: int) -> Callable[[Matrix], Vector]:
    return lambda points: ref.predict_probability(
        theta, ref.map_feature(points[:, 0], points[:, 1], degree)
    )


def features() -> Figure:
    fits = {(degree + 1) * (degree + 2) / 2: (degree, 1e-7) for degree in range(1, 7)}
    return bias_and_variance("features", fits, shown=[3, 6, 28])


def regularization() -> Figure:
    fits = {lambda_: (6, lambda_) for lambda_ in [1e-7, 1e-5, 1e-3, 0.01, 0.1, 1, 10, 30, 100]}
    figure = bias_and_variance("λ", fits, shown=[1e-7, 0.1, 30])
    figure.axes[-1].set_xscale("log")
    return figure


def descent_and_newton() -> Figure:
    figure, [paths, gaps] = panels("Paths from θ = 0", "Distance from the least cost")
    rng = np.random.default_rng(1)
    X = ref.add_ones(rng.normal(1, 1, size=(200, 1)))
    y = rng.binomial(1, ref.predict_probability([-2, 2], X))
    least, _ = ref.cost_function(ref.fit_logistic(X, y), X, y)
    theta0, theta1 = np.linspace(-3.2, 0.5, 40), np.linspace(-0.5, 3.2, 40)
    J = [[ref.cost_function([a, b], X, y)[0] for a in theta0] for b in theta1]
    paths.contour(theta0, theta1, J, least + np.geomspace(0.003, 1, 8), colors="0.8")
    descent = [ref.logistic_gradient_descent(X, y, [0, 0], 1, i)[0] for i in range(31)]
    newton = [ref.newton(X, y, [0, 0], i) for i in range(6)]
    for name, style, path in [("gradient descent", ".-", descent), ("Newton", "s-", newton)]:
        paths.plot(*np.array(path).T, style, label=name)
        gaps.semilogy([ref.cost_function(t, X, y)[0] - least for t in path], style, label=name)
    paths.set(xlabel="θ₀", ylabel="θ₁")
    gaps.set(xlabel="iteration", ylabel="J − min J")
    gaps.xaxis.set_major_locator(MaxNLocator(integer=True))
    gaps.legend()
    return figure


def one_vs_all() -> Figure:
    figure, [axes] = panels("One-vs-all (dashed: each h = 0.5)")
    y = np.repeat([1, 2, 3], 30)
    centres = np.array([[-2, -1], [2, -1.5], [0, 2]])
    points = centres[y - 1] + np.random.default_rng(2).normal(0, 0.8, size=(90, 2))
    all_theta = ref.one_vs_all(points, y, 3, 1)
    regions = on_grid(lambda grid: ref.predict_one_vs_all(all_theta, grid), reach=4.5)
    axes.contourf(*regions, levels=[0.5, 1.5, 2.5, 3.5], colors=COLOURS, alpha=0.15)
    for theta, colour in zip(all_theta, COLOURS, strict=True):
        axes.plot(*ref.line_boundary(theta, half_length=7).T, "--", color=colour)
    scatter(axes, points, y)
    axes.set(xlim=(-4.5, 4.5), ylim=(-4.5, 4.5))
    return figure


PICTURES = [sigmoid, costs, boundaries, features, regularization, descent_and_newton, one_vs_all]


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the lecture's pictures as PNG files.")
    parser.add_argument("folder", type=Path, help="where to write them")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for draw in PICTURES:
        path = folder / f"{draw.__name__}.png"
        draw().savefig(path)
        print(path)


if __name__ == "__main__":
    main()
