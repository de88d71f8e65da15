"""A plotting area drawn straight onto the figure, measured in mm.

Lactate figures are drawn by the hundred. Most of the time that matplotlib and WeasyPrint spend on
one goes into Axes, tick objects and reused markers, so a Panel has none of them. It clips only the
shapes that leave it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stagewise.data.table import Floats
from stagewise.plots.canvas import FAINT, MUTED, RULE, Canvas, Label, Shape, printable
from stagewise.plots.typeface import MM_PER_POINT
from stagewise.text.direction import keep_order

Limits = tuple[float, float]
Ticks = Sequence[tuple[float, str]]
DASHED = (0, (3, 2))
# In mm: what rounding may add at an edge, and where infinity is drawn.
_SLACK, _FAR = 1e-6, 1e4


@dataclass(frozen=True)
class Panel:
    canvas: Canvas
    left: float
    bottom: float
    width: float
    height: float
    x_limits: Limits
    y_limits: Limits

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    def x(self, value: Any) -> Any:
        """From data to mm, for a label or a rule: what lies beyond the panel stops at its edge."""
        return np.interp(value, self.x_limits, (self.left, self.right))

    def y(self, value: Any) -> Any:
        return np.interp(value, self.y_limits, (self.bottom, self.top))

    def points(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """From data to mm, a row for each point, also beyond the panel."""
        low, high = np.transpose([self.x_limits, self.y_limits])
        shares = (np.column_stack([x, y]).astype(float) - low) / (high - low)
        places: Floats = shares * (self.width, self.height) + (self.left, self.bottom)
        return places.clip(-_FAR, _FAR)

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        """Which of these places in mm lie in the panel."""
        low, high = self._corners
        return np.asarray(((points > low - _SLACK) & (points < high + _SLACK)).all(axis=1))

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1, **style: Any) -> None:
        self.lines([(x, y)], colour, width, **style)

    def lines(
        self, lines: Iterable[Iterable[ArrayLike]], colour: str, width: float, **style: Any
    ) -> None:
        """Several lines of one style, each as its x values and its y values."""
        placed = [self.points(*line) for line in lines]
        self.strokes(placed, colour, width, clip=self._clip(placed), **style)

    def area(self, x: Floats, low: Floats, high: Floats, colour: str, alpha: float) -> None:
        outline = self.points(np.r_[x, x[::-1]], np.r_[low, high[::-1]])
        self._add([outline], face=colour, alpha=alpha, clip=self._clip([outline]))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        size: float = 2,
        marker: str = "o",
        hollow: bool = False,
    ) -> None:
        """Leaves out those beyond the panel."""
        centres = self.points(x, y)
        if len(centres := centres[self.holds(centres)]):
            face, edge = ("white", colour) if hollow else (colour, "white")
            # All edges lie above all faces, so white ones would blot out a crowd.
            edge_width = 0.9 if hollow else 0.5 if len(centres) <= 20 else 0
            self._add(
                [centres], face=face, edge=edge, width=edge_width, marker=marker, marker_size=size
            )

    # The methods below take mm.

    def strokes(self, lines: Iterable[ArrayLike], colour: str, width: float, **style: Any) -> None:
        linestyle = style.pop("linestyle", "-")
        dashes = () if linestyle == "-" else linestyle[1]
        self._add(lines, edge=colour, width=width, dashes=dashes, **style)

    def box(self, left: float, bottom: float, right: float, top: float, colour: str) -> None:
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        self._add([corners], face=colour)

    def text(self, x: float, y: float, text: str, colour: str = MUTED, **style: Any) -> None:
        """`y` is the middle of a line of figures."""
        left, bottom = self.canvas.origin
        baseline = y - 0.33 * style.get("size", 8) * MM_PER_POINT
        if text:
            label = Label(left + x, bottom + baseline, keep_order(printable(text)), colour, **style)
            self.canvas.marks.append(label)

    def x_axis(self, ticks: Ticks, title: str = "", drop: float = 0, size: float = 8) -> None:
        """Leaves out a label that would touch its neighbour."""
        self.canvas.corners.append((self.left, self.top))
        base = self.bottom - drop
        if not drop:
            self.strokes([[(self.left, base), (self.right, base)]], FAINT, 0.6)
        free_from = -np.inf
        for value, label in ticks:
            at, half = self.x(value), 0.09 * size * len(label)
            if at - half > free_from:
                self.text(at, base - 2.8, label, size=size)
                free_from = at + half + 1
        if title:
            self.text(self.left + self.width / 2, base - 7.3, title, size=size)

    def y_axis(self, ticks: Ticks, title: str = "", size: float = 8) -> None:
        """The title stands upright above the axis, at the left of the tick labels."""
        self.canvas.corners.append((self.left, self.top))
        levels = [self.y(value) for value, _ in ticks]
        self.strokes([[(self.left, at), (self.right, at)] for at in levels], RULE, 0.5)
        for at, (_, label) in zip(levels, ticks, strict=True):
            self.text(self.left - 1.5, at, label, ha="right", size=size)
        if title:
            indent = 1.5 + 0.175 * size * max((len(label) for _, label in ticks), default=0)
            self.text(self.left - indent, self.top + 4, title, ha="left", size=size)

    def number_ticks(self, limits: Limits, most: int = 6) -> Ticks:
        return [(value, self.canvas.say.plain(value)) for value in round_values(limits, most)]

    @property
    def _corners(self) -> Floats:
        return np.array([(self.left, self.bottom), (self.right, self.top)])

    def _clip(self, lines: Iterable[Floats]) -> Floats | None:
        inside = all(self.holds(line).all() for line in lines)
        return None if inside else self._corners + self.canvas.origin

    def _add(self, lines: Iterable[ArrayLike], **style: Any) -> None:
        arrays = (np.asarray(line, float) for line in lines)
        if placed := [line + self.canvas.origin for line in arrays if len(line)]:
            self.canvas.marks.append(Shape(placed, **style))


def round_values(limits: Limits, most: int) -> list[float]:
    """The multiples of the finest round step that gives no more than `most` of them."""
    from matplotlib.ticker import MaxNLocator

    low, high = limits
    slack = 1e-9 * (high - low)
    # Steps of 2.5 would add a decimal to small numbers.
    steps = [1, 2, 2.5, 5, 10] if high - low >= 10 * most else [1, 2, 5, 10]
    # The locator counts the intervals, and so may give one value too many.
    for intervals in range(most + 1, 0, -1):
        located = MaxNLocator(intervals, steps=steps, min_n_ticks=1).tick_values(low, high)
        values = [float(value) for value in located if low - slack <= value <= high + slack]
        if len(values) <= most:
            break
    return values


def padded(values: Iterable[float], share: float = 0.05) -> Limits:
    """Limits with some room around the values, also around a single one."""
    low, high = min(given := list(values)), max(given)
    room = share * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room
