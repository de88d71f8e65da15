"""The participant flow diagram."""

import math
from collections.abc import Sequence
from functools import partial

from stagewise.analyses.lactate.compute.flow import Count, Flow
from stagewise.analyses.lactate.compute.time_points import Design
from stagewise.analyses.lactate.wording.appendix import counted, participants
from stagewise.analyses.lactate.wording.names import group_name, time_name
from stagewise.plots.canvas import INK, MUTED, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.frames import whole
from stagewise.plots.labels import shorten
from stagewise.plots.panel import Panel
from stagewise.text.language import Language

Box = Sequence[str]
_LINE_MM, _PADDING_MM, _GAP_MM = 4, 1.5, 3
_MOST_GROUPS, _MOST_TIMES = 6, 12


def flow_plot(flow: Flow, design: Design, say: Language) -> Plot:
    def left_out(name: str, count: Count) -> str:
        return f"{name}: {counted(count, say) if count.tests else 0}"

    steps: list[tuple[Box, Box]] = []
    if flow.missed.tests or not design.counted:
        planned = [say("Planned"), counted(flow.planned, say)]
        steps.append((planned, [left_out(say("Missed"), flow.missed)]))
    reasons = [left_out(say("Held"), flow.held), left_out(say("Excluded"), flow.excluded)]
    steps.append(([say("Tested"), counted(flow.tested, say)], reasons))
    analysed = [say("Analysed"), counted(flow.analysed, say)]
    groups: list[Box] = []
    for group, count in flow.groups.items() if len(flow.groups) <= _MOST_GROUPS else ():
        times = design.times if 1 < len(design.times) <= _MOST_TIMES else ()
        tests = [f"{time_name(t, design, say)}: {flow.by_time.get((group, t), 0)}" for t in times]
        if len(flow.groups) > 1:
            groups.append([group_name(group, say), participants(count.subjects, say), *tests])
        else:
            analysed += tests
    height = 1 + sum(_height(box) + _height(aside) + 2 * _GAP_MM for box, aside in steps)
    height += _height(analysed) + (_height(groups[0]) + 3 * _GAP_MM if groups else 0)
    note = say(
        "A test is planned for every participant at each of the study's times. A held test failed "
        "a check and awaits a decision. A model may have fewer values, where a test gave no result "
        "for its outcome."
    )
    draw = partial(_diagram, steps, analysed, groups)
    return Plot("flow", say("Flow of participants"), note, draw, math.ceil(height), main=True)


def _height(box: Box) -> float:
    return _LINE_MM * len(box) + 2 * _PADDING_MM


def _diagram(
    steps: Sequence[tuple[Box, Box]], analysed: Box, groups: Sequence[Box], canvas: Canvas
) -> None:
    width, height = canvas.size
    panel = whole(canvas)
    wide = min(60, 0.45 * width)
    trunk, top = (width - wide) / 2 - 5 if width < 150 else width / 2, height - 0.5
    for box, aside in steps:
        above = _box(panel, box, trunk, top, wide)
        top = above - _height(aside) - 2 * _GAP_MM
        side = width - trunk - 12
        _box(panel, aside, width - 0.5 - side / 2, above - _GAP_MM, side, is_aside=True)
        level = (above + top) / 2
        _arrow(panel, [(trunk, above), (trunk, top)], "v")
        _arrow(panel, [(trunk, level), (width - 0.5 - side, level)], ">")
    above = _box(panel, analysed, trunk, top, wide)
    share = min(width / max(len(groups), 1), 58)
    fork, top = above - _GAP_MM, above - 3 * _GAP_MM
    for index, box in enumerate(groups):
        middle = width / 2 + share * (index - (len(groups) - 1) / 2)
        _arrow(panel, [(trunk, above), (trunk, fork), (middle, fork), (middle, top)], "v")
        _box(panel, box, middle, top, share - 3)


def _box(
    panel: Panel, lines: Box, middle: float, top: float, width: float, is_aside: bool = False
) -> float:
    """Returns its lower edge."""
    left, right, bottom = middle - width / 2, middle + width / 2, top - _height(lines)
    if not is_aside:
        panel.box(left, bottom, right, top, tint(panel.canvas.colour, 0.08))
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    panel.strokes([corners], MUTED, 0.6)
    for index, line in enumerate(lines):
        weight = 400 if index or is_aside else 600
        at = top - _PADDING_MM - (index + 0.5) * _LINE_MM
        panel.text(middle, at, shorten(line, width - 2), INK, size=8.5, weight=weight)
    return bottom


def _arrow(panel: Panel, path: Sequence[tuple[float, float]], head: str) -> None:
    x, y = path[-1]
    panel.strokes([path], MUTED, 0.7)
    panel.dots([x - (head == ">")], [y + (head == "v")], MUTED, 2.2, head)
