"""Error rates against one quantity, as inline SVG that takes its colours from the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from html import escape
from math import ceil, floor, log10
from typing import NamedTuple

_WIDTH, _HEIGHT = 540, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 530, 26, 276
_INSET = 26
_LEAD_WIDTH = 80
# Each series has a shape as well as a colour. Six by five, no pair recurs before the 31st.
_TONES = 6
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.5 9.5h-11z",
    "m0-6l5.5 6l-5.5 6l-5.5-6z",
    "m0 5.5l5.5-9.5h-11z",
)


class Point(NamedTuple):
    """With no `x`, it stands apart, before the axis starts. `title` shows under the pointer."""

    x: float | None
    rate: float
    interval: tuple[float, float] | None
    title: str
    label: str = ""


class Series(NamedTuple):
    """`style` numbers its colour and shape, so that it can look the same in every chart."""

    name: str
    style: int
    points: Sequence[Point]


class Axis(NamedTuple):
    """From `start` on the left to `end` on the right. `lead` names the place set apart."""

    title: str
    start: float
    end: float
    ticks: Sequence[tuple[float, str]]
    lead: str | None = None


def round_axis(title: str, least: float, most: float) -> Axis:
    """With about five round ticks."""
    most = most if most > least else least + 1
    power = 10.0 ** floor(log10((most - least) / 5))
    step = next(each * power for each in (1, 2, 5, 10, 20) if each * power * 6 >= most - least)
    values = (step * n for n in range(floor(least / step), ceil(most / step) + 1))
    ticks = [(value, f"{value:g}") for value in values]
    return Axis(title, ticks[0][0], ticks[-1][0], ticks)


def chart(series: Sequence[Series], across: Axis, metric: str, joined: bool) -> str:
    """The drawing and its legend.

    `joined` draws curves, from a rate of zero. Otherwise the scale closes in on the points.
    """
    tops = (p.interval[1] if p.interval else p.rate for each in series for p in each.points)
    least = 0 if joined else min(point.rate for each in series for point in each.points)
    up = round_axis(f"%{metric}", 98 * least, 102 * max(tops))
    first = _LEFT + _INSET + _LEAD_WIDTH * bool(across.lead)

    def place(x: float | None) -> float:
        if x is None:
            return _LEFT + _INSET
        span = across.end - across.start
        return first + (_RIGHT - _INSET - first) * ((x - across.start) / span if span else 0.5)

    def height(rate: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (100 * rate - up.start) / (up.end - up.start)

    parts = list(_frame(across, up, place, height))
    for number, each in enumerate(series):
        # Side by side, so that one model's interval does not hide another's.
        shift = (number - (len(series) - 1) / 2) * min(5, 24 / len(series)) * joined
        spots = [(place(p.x) + shift, height(p.rate)) for p in each.points]
        parts.append(f'<g class="series tone{each.style % _TONES}">')
        parts += _lines(each.points, spots) if joined else ()
        parts += (
            _mark(p, x, height, each.style) for p, (x, _) in zip(each.points, spots, strict=True)
        )
        parts.append("</g>")
    described = escape(f"{up.title} against {across.title}")
    return (
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{described}">'
        f'{"".join(parts)}</svg><div class="facts">{"".join(map(_legend_entry, series))}</div>'
    )


def _frame(
    across: Axis, up: Axis, place: Callable[[float | None], float], height: Callable[[float], float]
) -> Iterator[str]:
    for value, label in up.ticks:
        y = height(value / 100)
        yield f'<path class="grid" d="M{_LEFT} {y:.1f}H{_RIGHT}"/>'
        yield _text(_LEFT - 8, y + 4, label, "end")
    ticks = [(place(value), label) for value, label in across.ticks]
    taken = -_WIDTH * 1.0
    for x, label in sorted([(place(None), across.lead), *ticks] if across.lead else ticks):
        yield f'<path class="grid" d="M{x:.1f} {_BOTTOM}v5"/>'
        if x - 4 * len(label) > taken:
            yield _text(x, _BOTTOM + 18, label, "middle")
            taken = x + 4 * len(label)
    yield _text(_LEFT - 30, _TOP - 13, up.title, "start")
    yield _text((_LEFT + _RIGHT) / 2, _HEIGHT - 5, across.title, "middle")


def _lines(points: Sequence[Point], spots: Sequence[tuple[float, float]]) -> Iterator[str]:
    """The step from the place set apart is dashed, since it is not to scale."""
    for point, (x, y), (next_x, next_y) in zip(points, spots, spots[1:], strict=False):
        kind = "line apart" if point.x is None else "line"
        yield f'<path class="{kind}" d="M{x:.1f} {y:.1f}L{next_x:.1f} {next_y:.1f}"/>'


def _mark(point: Point, x: float, height: Callable[[float], float], style: int) -> str:
    y = height(point.rate)
    whisker = label = ""
    if point.interval:
        low, high = map(height, point.interval)
        whisker = f'<path class="whisker" d="M{x:.1f} {low:.1f}V{high:.1f}"/>'
    if point.label:
        label = _text(x + 8, y - 5, point.label, "start")
    return f"<g><title>{escape(point.title)}</title>{whisker}{_shape(x, y, style)}{label}</g>"


def _legend_entry(series: Series) -> str:
    return (
        f'<span class="tone{series.style % _TONES}">'
        f'<svg class="swatch" viewBox="0 0 14 14" aria-hidden="true">{_shape(7, 7, series.style)}'
        f"</svg><bdi>{escape(series.name)}</bdi></span>"
    )


def _shape(x: float, y: float, style: int) -> str:
    return f'<path class="mark" d="M{x:.1f} {y:.1f}{_SHAPES[style % len(_SHAPES)]}"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
