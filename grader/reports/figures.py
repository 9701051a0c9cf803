"""A Figure as two SVG pictures, the student's and the expected, each with a text alternative."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from grader.result import Figure

Array = NDArray[np.float64]

# The colours show on a light and on a dark page, and classes differ in shape as well.
_COLOURS = ("#2f81d6", "#d9730d", "#1f9e75", "#b866b0", "#a08c00")
_MARKERS = "os^Dv<>Ph*"
_GREY = "#858b94"
_INK = "#010203"
"""Stands for the text colour while drawing; the picture's own style sheet then sets that."""
_INK_STYLE = (
    "<style>svg{color:#1c2128}@media(prefers-color-scheme:dark){svg{color:#e3e7ec}}</style>"
)
_LARGEST = 1e100
"""Matplotlib's axis arithmetic overflows near the largest double."""


@dataclass(frozen=True)
class Panel:
    heading: str
    description: str
    source: str | None
    """A `data:` address, or None where there is nothing to draw."""


def panels(figure: Figure) -> list[Panel]:
    expected = np.array(figure.expected, dtype=float)
    if not _suits_its_kind(figure, expected):
        return [Panel("No picture", f"A {figure.kind} plot does not suit these values.", None)]
    got = None if figure.got is None else np.array(figure.got, dtype=float)
    if got is None or got.size != expected.size or not np.all(np.abs(got) < _LARGEST):
        yours = Panel("Yours", "Your result could not be drawn.", None)
    else:
        yours = _panel("Yours", figure, got.reshape(expected.shape), expected)
    return [yours, _panel("Expected", figure, expected, None)]


def _suits_its_kind(figure: Figure, expected: Array) -> bool:
    """An author may have asked for a plot of values that have another shape."""
    x = np.array(figure.x, dtype=float, ndmin=2)
    fits = {
        "curve": x.size == expected.size,
        "history": True,
        "labels": x.shape[1] >= 2 and len(x) == expected.size,
        "boundary": x.shape[1] >= 2 and len(x) == len(figure.labels),
    }
    if not expected.size or (figure.kind == "boundary" and _weight_rows(expected).shape[1] < 3):
        return False
    return fits[figure.kind]


def _panel(heading: str, figure: Figure, values: Array, against: Array | None) -> Panel:
    svg = io.StringIO()
    with matplotlib.rc_context():
        # A user's own matplotlibrc must not change the page.
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {
                "svg.fonttype": "none",
                "svg.hashsalt": "grader",
                "text.parse_math": False,
                "text.color": _INK,
                "axes.edgecolor": _INK,
                "axes.labelcolor": _INK,
                "xtick.color": _INK,
                "ytick.color": _INK,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "legend.frameon": False,
            }
        )
        canvas = matplotlib.figure.Figure(figsize=(4, 3), layout="constrained")
        axes = canvas.add_subplot()
        description = _DRAWERS[figure.kind](axes, figure, values, against)
        if axes.get_legend_handles_labels()[0]:
            canvas.legend(loc="outside upper center", ncols=4, handletextpad=0.3, columnspacing=0.8)
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        canvas.savefig(svg, format="svg", transparent=True, metadata=no_metadata)
    themed = svg.getvalue().replace(_INK, "currentColor").replace("</svg>", _INK_STYLE + "</svg>")
    source = "data:image/svg+xml;base64," + base64.b64encode(themed.encode()).decode()
    return Panel(heading, description, source)


def _curve(axes: Axes, figure: Figure, values: Array, against: Array | None) -> str:
    if figure.kind == "history":
        x = np.arange(1.0, values.size + 1)
        axes.set_xlabel("step")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    else:
        x = np.ravel(figure.x)
        axes.set_xlabel("input")
    order = np.argsort(x)
    x, y = x[order], values.ravel()[order]
    axes.set_ylabel(figure.output)
    marker = "." if x.size < 10 else ""
    if against is not None:
        axes.plot(x, y, color=_COLOURS[0], lw=2.5, marker=marker, label="yours")
    expected = y if against is None else against.ravel()[order]
    axes.plot(x, expected, color=_COLOURS[1], ls="--", marker=marker, label="expected")
    return (
        f"{figure.output} goes from {y[0]:.3g} to {y[-1]:.3g} "
        f"as the {axes.get_xlabel()} goes from {x[0]:.3g} to {x[-1]:.3g}."
    )


def _boundary(axes: Axes, figure: Figure, values: Array, against: Array | None) -> str:
    labels = np.array(figure.labels)
    _scatter(axes, figure, labels, np.unique(labels))
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    if against is not None:
        for weights in _weight_rows(against):
            _zero_line(axes, weights, _GREY, "--")
        axes.plot([], [], color=_GREY, ls="--", label="expected")
    rows = _weight_rows(values)
    crossing = sum(
        _zero_line(axes, weights, _INK if len(rows) == 1 else _COLOURS[row % len(_COLOURS)], "-")
        for row, weights in enumerate(rows)
    )
    equations = "; ".join(f"{w[0]:.3g} {w[-2]:+.3g} x1 {w[-1]:+.3g} x2 = 0" for w in rows)
    return (
        f"{labels.size} examples, with {crossing} of {len(rows)} boundaries in view: {equations}."
    )


def _weight_rows(values: Array) -> Array:
    return values.T if values.shape[1] == 1 else values


def _zero_line(axes: Axes, weights: Array, colour: str, dashes: str) -> bool:
    """Draw where the score is zero, and say whether that is in view."""
    x1, x2 = np.meshgrid(axes.get_xlim(), axes.get_ylim())
    score = weights[0] + weights[-2] * x1 + weights[-1] * x2
    in_view = bool(score.min() < 0 < score.max())
    if in_view:
        axes.contour(x1, x2, score, levels=[0], colors=colour, linestyles=dashes)
    return in_view


def _labels(axes: Axes, figure: Figure, values: Array, against: Array | None) -> str:
    labels = values.ravel()
    classes = np.unique(figure.expected)
    spots = _scatter(axes, figure, labels, classes)
    counts = ", ".join(f"{np.sum(labels == each)} as {each:g}" for each in classes)
    description = f"{labels.size} examples, labelled {counts}."
    if against is not None and (differs := labels != against.ravel()).any():
        axes.plot(*spots[differs].T, "o", ms=10, mfc="none", mec=_INK, mew=0.8, label="differs")
        description += f" Ringed, because they differ from the expected: {differs.sum()}."
    return description


def _scatter(axes: Axes, figure: Figure, labels: Array, classes: Array) -> Array:
    spots = np.array(figure.x)[:, -2:]
    for index, label in enumerate(classes):
        marker, colour = _MARKERS[index % len(_MARKERS)], _COLOURS[index % len(_COLOURS)]
        axes.plot(*spots[labels == label].T, marker, color=colour, ms=4, label=f"{label:g}")
    if (strays := ~np.isin(labels, classes)).any():
        axes.plot(*spots[strays].T, "x", color=_GREY, ms=4, label="other")
    axes.set(xlabel="x1", ylabel="x2")
    return spots


_DRAWERS: dict[str, Callable[[Axes, Figure, Array, Array | None], str]] = {
    "curve": _curve,
    "history": _curve,
    "boundary": _boundary,
    "labels": _labels,
}
