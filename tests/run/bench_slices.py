"""Whether taking turns changes what is measured: each cost in slices, over that in one long run.

    python3 tests/run/bench_slices.py BUILD_FOLDER [ROUNDS]

docs/method.md quotes it.
"""
import collections
import csv
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile

LONG = ":slice=0.05:min-time=0.05"


def ratios(poolbench, pools, rounds, *words):
    """The median over the rounds, for each pool and binding."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([poolbench, "run", "--impl", ",".join(pools + [p + LONG for p in pools]),
                        "--rounds", rounds, *words, "--out", f"{folder}/run.csv"], check=True,
                       capture_output=True)
        costs = collections.defaultdict(list)
        for row in csv.DictReader(pathlib.Path(folder, "run.csv").read_text().splitlines()):
            costs[row["impl"], row["binding"]].append(float(row["ns_per_op"]))
    return {f"{pool}/{binding}": statistics.median(
        sliced / whole for sliced, whole in zip(costs[pool, binding], costs[pool + LONG, binding]))
        for pool, binding in costs if pool in pools}


def main(build, rounds="21"):
    poolbench = f"{build}/bin/poolbench"
    listed = subprocess.check_output([poolbench, "list"], text=True)
    workloads = re.findall(r"^  ([a-z-]+) ", listed[listed.index("Workloads"):], re.MULTILINE)
    cases = {name: (["baseline", "flat"], "--workload", name) for name in workloads}
    cases["replay"] = (["baseline", "flat"], "--trace", "autogsdoc")
    cases["fill, 100k"] = (["baseline", "flat"], "--workload", "fill", "--set", "size=100k")
    for name in "fill", "shared", "weak", "false-sharing":
        cases[f"{name}, 2 threads"] = (["baseline", "flat"], "--workload", name, "--threads", "2")
    cases["fill, with a rare cost"] = (["array:rare=600", "array:rare=10000:stall=1000"],
                                       "--workload", "fill",
                                       "--plugin", f"array={build}/tests/run/array.so")
    for name, (pools, *words) in cases.items():
        print(f"{name:26}", *(f"{who} {100 * ratio - 100:+5.1f}% " for who, ratio
                              in ratios(poolbench, pools, rounds, *words).items()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
