"""Times `poolbench compare` on a million rows: python3 bench_compare.py POOLBENCH [FOLDER]

The files are kept in FOLDER for the next time, if one is named.
"""
import os
import pathlib
import subprocess
import sys
import tempfile
import time

from synthetic import ALL_COLUMNS, COLUMNS, extras, samples, write

POOLS = {f"pool{number}": number for number in range(1, 11)}


def million_rows(path, columns):
    rows = (row for size in range(4000) for row in samples(
        POOLS, 25, 0.02, more=extras if columns is ALL_COLUMNS else None, params=f"size={size}"))
    return path if path.exists() else write(path, rows, columns)


def measure(label, *command):
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(f"{label:24} {time.perf_counter() - start:5.2f} s {usage.ru_maxrss * 1024e-6:5.0f} MB")


with tempfile.TemporaryDirectory() as scratch:
    folder = pathlib.Path(sys.argv[2] if len(sys.argv) > 2 else scratch)
    for columns in COLUMNS, ALL_COLUMNS:
        results = million_rows(folder / f"million-{len(columns)}.csv", columns)
        for style in "table", "csv":
            measure(f"{len(columns)} columns, {style}", sys.argv[1], "compare", results,
                    "--format", style)
