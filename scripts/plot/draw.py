"""Draws the charts that `poolbench plot` describes on standard input.

    draw.py FOLDER WIDTH     as PDF that many inches wide or, if WIDTH is 0, as PNG and SVG

Every number comes from poolbench; harness/report/chart.h has the format.
"""
import collections
import json
import multiprocessing
import os
import sys

import matplotlib  # type: ignore

from layout import draw
from looks import Json, Looks, Medium, medium_for


def settings_for(medium: Medium) -> Json:
    return {
        "text.parse_math": False,  # a name with dollar signs stays text
        "svg.fonttype": "none", "svg.hashsalt": "poolbench",
        "pdf.fonttype": 42,  # TrueType: publishers refuse the default, Type 3
        "font.size": medium.type_size, "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
        "axes.axisbelow": True, "axes.spines.top": False, "axes.spines.right": False,
        "axes.linewidth": 0.6, "axes.labelpad": 2, "grid.color": "#e4e4e4", "grid.linewidth": 0.6,
        "xtick.major.size": 2.5, "xtick.major.pad": 2,
        "ytick.major.size": 2.5, "ytick.major.pad": 2,
        "lines.linewidth": medium.marker_size / 4, "lines.markersize": medium.marker_size,
        "savefig.dpi": 110,
    }


def save(chart: Json, looks: Looks, folder: str) -> None:
    figure, stem = draw(chart, looks), os.path.join(folder, chart["name"])
    if looks.medium.is_paper:
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    else:
        figure.savefig(f"{stem}.png")
        figure.savefig(f"{stem}.svg", metadata={"Date": None})


def main() -> None:
    charts, medium = json.load(sys.stdin.buffer), medium_for(float(sys.argv[2]))
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(settings_for(medium))
    looks = Looks((series["pool"] for chart in charts for panel in chart["panels"]
                   for series in panel["series"] if series["pool"]), medium)
    pages = collections.Counter(chart["title"] for chart in charts)
    for chart in charts:
        chart["is_only_panel"] = pages[chart["title"]] == len(chart["panels"]) == 1
    processes = max(1, min(len(charts), len(os.sched_getaffinity(0))))
    with multiprocessing.get_context("fork").Pool(processes) as workers:
        try:
            workers.starmap(save, [(chart, looks, sys.argv[1]) for chart in charts], chunksize=1)
        except OSError as error:
            sys.exit(f"poolbench: {error}")


if __name__ == "__main__":
    main()
