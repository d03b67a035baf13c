"""How small a difference the default settings find, and how often they find one that is not there.

    python3 tests/run/bench_resolution.py BUILD_FOLDER [TRIALS]
"""
import collections
import csv
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

# dial:work=N costs N dependent multiplications an entry, beside which the pool is under 2%.
PAIRS = {
    "3% dearer": ("dial:work=200", "dial:work=206"),
    "1% dearer": ("dial:work=200", "dial:work=202"),
    "twins": ("dial:work=200", "dial:work=200:twin=1"),
    "twins, 2 ns each": ("dial", "dial:twin=1"),
}


def trial(build, first, second):
    def poolbench(*words):
        return subprocess.run([build / "bin/poolbench", *words], check=True, capture_output=True,
                              text=True).stdout

    with tempfile.TemporaryDirectory() as folder:
        out = f"{folder}/run.csv"
        start = time.monotonic()
        poolbench("run", "--plugin", build / "tests/run/dial.so", "--impl", f"{first},{second}",
                  "--workload", "fill", "--out", out)
        seconds = time.monotonic() - start
        table = poolbench("compare", out, "--baseline", first, "--format", "csv")
    [row] = [row for row in csv.DictReader(table.splitlines()) if row["impl"] == second]
    return row["verdict"], float(row["speedup"]), seconds


def main():
    build, trials = pathlib.Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40
    for truth, pair in PAIRS.items():
        verdicts, speedups, seconds = zip(*(trial(build, *pair) for _ in range(trials)))
        print(f"{truth}: {dict(collections.Counter(verdicts))}, median speedup "
              f"{statistics.median(speedups):.3f}, longest run {max(seconds):.1f} s", flush=True)


if __name__ == "__main__":
    main()
