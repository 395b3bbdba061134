"""Pictures as plain geometry, for a template to turn into SVG."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sloc.arrays import Floats, Ints

ROW = 26
AXIS = 104  # the arcs lie to the left of it, the names to the right
_ARCS_A_CONCEPT = 2

PLOT_WIDTH, PLOT_HEIGHT = 320, 170


class Dot(NamedTuple):
    concept: int  # its place in the table
    y: int
    radius: float


class Arc(NamedTuple):
    source: int
    target: int
    path: str
    strength: float  # as a share of the strongest drawn


class Diagram(NamedTuple):
    height: int
    dots: list[Dot]
    arcs: list[Arc]
    axis: int = AXIS


def arc_diagram(weights: Floats, sizes: Ints) -> Diagram:
    """Concepts down a line, where no names can collide, each with its strongest arcs."""
    both = weights + weights.T
    # The Laplacian's second eigenvector puts closely tied concepts side by side.
    along = np.linalg.eigh(np.diag(both.sum(1)) - both)[1][:, min(1, len(sizes) - 1)].round(6)
    order = np.argsort(along if along[0] <= 0 else -along, kind="stable")
    y = (np.argsort(order) * ROW + ROW // 2).tolist()
    radii = (2.5 + 4.5 * np.sqrt(sizes / sizes.max())).round(1).tolist()
    arcs = []
    for source, row in enumerate(weights):
        for target in np.argsort(-row, kind="stable")[:_ARCS_A_CONCEPT].tolist():
            if row[target] > 0:
                # The way back bulges less, so that both arcs of a pair show.
                span = abs(y[target] - y[source]) / (ROW * max(len(sizes) - 1, 6))
                bulge = round(AXIS - 8 - 122 * span**0.6 * (1 if y[target] > y[source] else 0.8))
                start, end = AXIS - radii[source], AXIS - radii[target] - 1
                tail, head = y[source], y[target]
                path = f"M{start:.1f} {tail}C{bulge} {tail} {bulge} {head} {end:.1f} {head}"
                arcs.append(Arc(source, target, path, round(float(row[target] / weights.max()), 2)))
    return Diagram(ROW * len(sizes), [Dot(at, y[at], radii[at]) for at in order.tolist()], arcs)


class Tick(NamedTuple):
    at: float
    label: str


class Plot(NamedTuple):
    """In a box of PLOT_WIDTH by PLOT_HEIGHT, with y downwards."""

    title: str
    x_name: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    path: str
    is_filled: bool
    marker: float | None  # where the chosen α or threshold is


def _ticks(top: float, length: int, *, flipped: bool = False) -> tuple[list[Tick], float]:
    """Round steps from 0 to `top` or just past it, and the length of one unit."""
    top = top or 1
    power = 10 ** math.floor(math.log10(top / 5))
    step = next(power * size for size in (1, 2, 5, 10) if power * size * 6 >= top)
    count = math.ceil(top / step - 1e-9)
    places = [length * (count - at if flipped else at) / count for at in range(count + 1)]
    ticks = [Tick(round(place, 1), f"{at * step:,g}") for at, place in enumerate(places)]
    return ticks, length / (count * step)


def _plot(
    title: str, x_name: str, points: Sequence[tuple[float, float]], marker: float, is_filled: bool
) -> Plot:
    x_ticks, x_unit = _ticks(max([marker, *(x for x, _ in points)]), PLOT_WIDTH)
    y_ticks, y_unit = _ticks(max((y for _, y in points), default=0), PLOT_HEIGHT, flipped=True)
    path = "L".join(f"{x * x_unit:.1f} {PLOT_HEIGHT - y * y_unit:.1f}" for x, y in points)
    at = round(marker * x_unit, 1) if marker >= 0 else None
    return Plot(title, x_name, x_ticks, y_ticks, path and f"M{path}", is_filled, at)


def plots(report: dict[str, Any]) -> list[Plot]:
    """The paper's figures 6, 8 and 3, for one node."""
    steps, chosen = report["sweep"], report["chosen"]
    peaks = [(s["alpha"], s["optimization"]) for s in steps if s["optimization"] is not None]
    coverage = [(step["alpha"], step["measures"]["coverage"]) for step in steps]
    edges, counts = report["histogram"]["edges"], report["histogram"]["counts"]
    bars = [(x, count) for at, count in enumerate(counts) for x in edges[at : at + 2]]
    outline = [(edges[0], 0), *bars, (edges[-1], 0)]
    return [
        _plot("Optimization function F", "α", peaks, chosen["alpha"], False),
        _plot("Coverage", "α", coverage, chosen["alpha"], False),
        _plot("Arcs by weight", "weight", outline, chosen["threshold"], True),
    ]
