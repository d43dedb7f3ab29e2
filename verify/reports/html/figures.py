"""Plots and graphs as inline SVG, in the colours of the page, so that they follow it into the dark."""

import io
import math
import re
import warnings
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from verify.evidence.result import Drawing, Plot
from verify.reports.wording import one_line

MOST_PLOTS = 100
_PALETTE = 6  # the number of --series colours in the style sheet

# Matplotlib is given these stand-ins, which are then replaced by the style sheet's variables.
_INK, _RULE, _FAILING = "#010101", "#020202", "#030303"
_SERIES = [f"#0404{number:02x}" for number in range(_PALETTE)]
_VARIABLES = {_INK: "--muted", _RULE: "--rule", _FAILING: "--refuted"}
_VARIABLES |= {colour: f"--series-{number}" for number, colour in enumerate(_SERIES)}

_STYLE: dict[Any, Any] = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "text.parse_math", "text.usetex"), False),
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "grid.color": _RULE,
    "grid.linewidth": 0.6,
    "font.size": 10,
    "svg.fonttype": "none",
}


class Gallery:
    """The figures of one page."""

    def __init__(self) -> None:
        self._plots = 0

    def draw(self, figure: Plot | Drawing) -> Markup:
        if isinstance(figure, Drawing):
            return _graph(figure)
        self._plots += 1
        if self._plots > MOST_PLOTS:
            return Markup('<p class="note">Not drawn: a page has at most {} plots.</p>').format(MOST_PLOTS)
        try:
            return _plot(figure) + _legend(figure)
        except (ValueError, OverflowError) as error:
            return Markup('<p class="note">Not drawn: {}</p>').format(one_line(str(error)))


def _plot(plot: Plot) -> Markup:
    from matplotlib import style
    from matplotlib.figure import Figure

    # The salt makes the ids in the drawing the same on every run. They depend on what they name, so none clash.
    with style.context(["default", {**_STYLE, "svg.hashsalt": "lemmalint"}]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the browser sets the text, so a glyph that Matplotlib lacks is no loss
        figure = Figure(figsize=(5.4, 2.9), layout="constrained")
        _fill(figure.subplots(), plot)
        figure.savefig(svg := io.StringIO(), format="svg", transparent=True)
    text = svg.getvalue()
    text = re.sub(r"(?s)<metadata>.*?</metadata>|<style.*?</style>|(?<=<g) id=\"\w+\"", "", text[text.index("<svg") :])
    text = re.sub(r"(?<=: )#0[1-4]0[1-4]0\d", lambda found: f"var({_VARIABLES.get(found[0], '--muted')})", text)
    return Markup('<svg role="img" aria-label="{}"').format(one_line(plot.title)) + Markup(text.removeprefix("<svg"))


def _fill(axes: Any, plot: Plot) -> None:
    for low, high in plot.shaded:
        axes.axvspan(low, high, color=_FAILING, alpha=0.12, linewidth=int(low == high) * 4)
    for number, series in enumerate(plot.series):
        colour = _SERIES[number % _PALETTE]
        if series.style == "bars":
            places = sorted(set(series.x))
            gap = min((after - before for before, after in pairwise(places)), default=1)
            axes.bar(series.x, series.y, width=0.9 * gap, color=colour, alpha=0.55, linewidth=0)
        elif series.style == "points":
            axes.plot(series.x, series.y, "o", color=colour, markersize=4)
        else:
            axes.plot(series.x, series.y, "--" if _is_dashed(plot, number) else "-", color=colour, linewidth=1.8)
    axes.set(xlabel=one_line(plot.x_label, 70), ylabel=one_line(plot.y_label, 36))
    for is_log, axis, set_scale in (
        (plot.log_x, axes.xaxis, axes.set_xscale),
        (plot.log_y, axes.yaxis, axes.set_yscale),
    ):
        if is_log:
            set_scale("log")
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")


def _is_dashed(plot: Plot, number: int) -> bool:
    """Every second line is dashed, so that both show where two coincide, and in black and white."""
    return sum(series.style == "line" for series in plot.series[:number]) % 2 == 1


def _legend(plot: Plot) -> Markup:
    key = Markup('<li><span class="key {}" style="color: var({})"></span>{}</li>')
    keys = [
        key.format(
            "dashed" if series.style == "line" and _is_dashed(plot, number) else series.style,
            f"--series-{number % _PALETTE}",
            one_line(series.label),
        )
        for number, series in enumerate(plot.series)
        if series.label
    ]
    keys += [key.format("shaded", "--refuted", "the step fails")] * bool(plot.shaded)
    return Markup('<ul class="legend">{}</ul>').format(Markup().join(keys))


def _graph(drawing: Drawing) -> Markup:
    """The vertices stand on a circle. An edge whose ends have one colour is marked."""
    count = len(drawing.labels)
    radius = max(70, 6 * count)
    angles = [2 * math.pi * vertex / count for vertex in range(count)]
    places = [(round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)) for angle in angles]
    colours = drawing.colours
    edge = Markup('<line class="{}" x1="{}" y1="{}" x2="{}" y2="{}"/>')
    parts = [
        edge.format("clash" if colours and colours[one] == colours[other] else "edge", *places[one], *places[other])
        for one, other in drawing.edges
    ]
    vertex = Markup(
        '<g transform="translate({} {})"><title>{}</title><circle r="13" style="fill: {}"/><text>{}</text></g>'
    )
    for number, label in enumerate(map(one_line, drawing.labels)):
        title = f"{label}: colour {colours[number]}" if colours else label
        parts.append(
            vertex.format(*places[number], title, _fill_of(colours[number]) if colours else "var(--muted)", label)
        )
    half = radius + 18
    box = f"{-half} {-half} {2 * half} {2 * half}"
    svg = Markup('<svg class="graph" role="img" aria-label="{}" viewBox="{}" width="{}">{}</svg>')
    return svg.format(one_line(drawing.title), box, round(2.4 * half), Markup().join(parts))


def _fill_of(colour: int) -> str:
    return f"var(--series-{colour})" if 0 <= colour < _PALETTE else f"hsl({colour * 137.5 % 360} 45% 50%)"
