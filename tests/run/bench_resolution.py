"""How small a difference the default settings find, and how often they find one that is not there.

    python3 tests/run/bench_resolution.py BUILD_FOLDER [TRIALS [PATTERN]]

It needs a machine with two CPUs and nothing else to do. docs/method.md quotes it.
"""
import contextlib
import csv
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile
import time

FINER = ("--precision", "0.25")
CPUS = sorted(os.sched_getaffinity(0))
IDLE, SAME_CPU, OTHER_CPU = None, CPUS[0], CPUS[-1]

# The truth: the two pools of dearer.c, where a busy process runs, and more options.
CASES = {
    "1% dearer, latency": ("array:latency=200", "array:latency=202", IDLE),
    "1% dearer, throughput": ("array:throughput=200", "array:throughput=202", IDLE),
    "1% dearer, memory, 512 KiB": ("array:table=16:memory=100", "array:table=16:memory=101", IDLE),
    "1% dearer, memory, 8 MiB": ("array:table=20:memory=100", "array:table=20:memory=101", IDLE),
    "1% dearer, 2 ns pool": ("array", "array:extra=100", IDLE),
    "1% dearer, 2 ns pool, busy": ("array", "array:extra=100", SAME_CPU),
    "0.5% dearer, throughput": ("array:throughput=200", "array:throughput=201", IDLE, *FINER),
    "0.5% dearer, 2 ns pool": ("array", "array:extra=200", IDLE, *FINER),
    "3% dearer, 2 ns pool": ("array", "array:extra=33", IDLE),
    "3% dearer, 2 ns pool, busy": ("array", "array:extra=33", SAME_CPU),
    "twins, throughput": ("array:throughput=200", "array:throughput=200:twin=1", IDLE),
    "twins, 2 ns pool": ("array", "array:twin=1", IDLE),
    "twins, busy on the same CPU": ("array", "array:twin=1", SAME_CPU),
    "twins, busy on another CPU": ("array", "array:twin=1", OTHER_CPU),
    "twins, but for padding": ("array", "padded", IDLE),
    "twins, two threads": ("array", "array:twin=1", IDLE, "--threads", "2"),
}


@contextlib.contextmanager
def busy_process(cpu):
    command = ["true"] if cpu is IDLE else ["taskset", "-c", str(cpu), "sh", "-c",
                                            "while :; do :; done"]
    with subprocess.Popen(command) as process:
        try:
            yield
        finally:
            process.kill()


def trial(build, first, second, *options):
    poolbench = build / "bin/poolbench"
    plugins = [word for name in {first.split(":")[0], second.split(":")[0]}
               for word in ("--plugin", f"{name}={build}/tests/run/{name}.so")]
    with tempfile.TemporaryDirectory() as folder:
        out, start = f"{folder}/run.csv", time.monotonic()
        subprocess.run([poolbench, "run", *plugins, "--impl", f"{first},{second}", "--workload",
                        "fill", *options, "--out", out], check=True, capture_output=True)
        seconds = time.monotonic() - start
        check = subprocess.run([poolbench, "compare", out, "--baseline", first, "--fail-above", "1",
                                "--format", "csv"], capture_output=True, text=True)
    [row] = [row for row in csv.DictReader(check.stdout.splitlines()) if row["impl"] == second]
    return (row["verdict"], 100 / float(row["speedup"]) - 100,
            50 * (float(row["high"]) - float(row["low"])), int(row["pairs"]), seconds,
            check.returncode)


def main(build, trials=60, pattern=""):
    print("| truth | slower | faster | over 1% | measured | half-width | rounds | seconds, median "
          "and longest |\n" + "|---" * 8 + "|")
    for truth, (first, second, busy_cpu, *options) in CASES.items():
        if not re.search(pattern, truth):
            continue
        with busy_process(busy_cpu):
            verdicts, changes, widths, rounds, seconds, failures = zip(*(
                trial(pathlib.Path(build), first, second, *options) for _ in range(int(trials))))
        print(f"| {truth} | {verdicts.count('slower')} | {verdicts.count('faster')} | "
              f"{sum(failures)} | {statistics.median(changes):+.2f}% | "
              f"{statistics.median(widths):.2f}% | {statistics.median(rounds):.0f} | "
              f"{statistics.median(seconds):.2f}, {max(seconds):.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
