"""What the tests of `poolbench run` share."""
import os
import unittest

from driver import BUILD, CommandTest, parse_csv

DIAL = ("--plugin", BUILD / "tests/run/dial.so")
CPUS = sorted(os.sched_getaffinity(0))
SANITIZED = "ARPOOL_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()

needs_two_cpus = unittest.skipIf(len(CPUS) < 2, "needs two CPUs")
needs_jemalloc = unittest.skipIf(SANITIZED, "a sanitizer owns malloc")


class RunTest(CommandTest):
    def rows(self, name="out.csv"):
        return parse_csv((self.folder / name).read_text())

    def measure(self, *words, rounds=1, min_time=0.001, **options):
        """Runs briefly and returns the rows. What it printed is in self.done."""
        for name in ("out.csv", "out.json"):
            (self.folder / name).unlink(missing_ok=True)
        self.done = self.poolbench("run", *words, "--rounds", rounds, "--min-time", min_time,
                                   "--out", "out.csv", **options)
        return self.rows()

    def plan(self, *words, **options):
        return self.poolbench("run", "--dry-run", *words, **options).stdout
