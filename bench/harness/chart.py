"""Draws the ratios against the peers as SVG. The same figures give the same bytes."""

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

import report

COLOURS = {True: "#2b7bba", False: "#e08214", None: "#a6a6a6"}
MEANINGS = {True: "met", False: "missed", None: "no target"}
TARGET = {"marker": "|", "markersize": 13, "markeredgewidth": 2, "color": "black", "linestyle": ""}
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def draw(verdicts, path):
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hostel", "font.size": 9})
    figure = Figure(figsize=(8.5, 1.2 + 0.26 * len(verdicts)), layout="constrained")
    axes = figure.subplots()
    for place, verdict in enumerate(verdicts):
        ratio, target = verdict["ratio"], verdict["least"]
        axes.barh(place, ratio - 1, left=1, height=0.6, color=COLOURS[verdict["met"]], zorder=2)
        if target:
            axes.plot(target, place, **TARGET)
        axes.text(max(ratio, target or 1, 1) * 1.08, place, report.ratio(ratio), va="center")

    extents = [1, *(value for verdict in verdicts for value in (verdict["ratio"], verdict["least"]) if value)]
    axes.set_xscale("log")
    axes.set_xticks(TICKS, [f"{tick:g}×" for tick in TICKS])
    axes.minorticks_off()
    axes.set_xlim(min(extents) / 1.3, max(extents) * 1.8)
    axes.set_xlabel("The peer's cost over hostel's: right of 1× favours hostel")
    axes.set_yticks(range(len(verdicts)), [verdict["title"] for verdict in verdicts])
    axes.set_ylim(len(verdicts) - 0.4, -0.6)
    axes.axvline(1, color="#555555", linewidth=0.8)
    axes.grid(axis="x", color="#e6e6e6")
    axes.tick_params(length=0)
    axes.set_frame_on(False)
    outcomes = [met for met in COLOURS if any(verdict["met"] is met for verdict in verdicts)]
    keys = [Patch(color=COLOURS[met], label=MEANINGS[met]) for met in outcomes]
    axes.legend(handles=[*keys, Line2D([], [], label="target", **TARGET)], loc="lower right")
    figure.savefig(path, metadata={"Date": None})
