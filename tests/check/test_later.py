"""Pools that release later: their rules, and what they are charged."""
import os
import statistics

from driver import BUILD, CommandTest, parse_csv

LATER, HELPED, SECRET = (BUILD / f"tests/check/{name}.so"
                         for name in ("later", "helped", "secretly_helped"))
FAULTS = {
    "leaves_one": ("exactly-once", "when catch_up returned"),
    "releases_an_open_pool": ("growth", "still open"),
    "keeps_what_deallocs_add": ("re-entrancy", "had not been released"),
    "ends_behind": ("threads", "when the thread had ended"),
    "hoards": ("keeps-up", "overdue"),
    "long_pop": ("bounded-pause", "max_releases of 8"),
    "stalls_in_autorelease": ("bounded-pause", "max_releases of 8"),
}


def having(fault):
    return {**os.environ, "FAULT": fault}


class Rules(CommandTest):
    def test_sound_pools_pass(self):
        report = self.poolbench("check", "--plugin", LATER, "--plugin", HELPED).stdout
        self.assertRegex(report, "(?s)later: passed.*ok +bounded-pause.*helped: passed.*keeps-up")

    def test_each_fault_breaks_its_rule(self):
        for fault, (rule, words) in FAULTS.items():
            with self.subTest(fault):
                report = self.poolbench("check", "--plugin", LATER, env=having(fault), status=1)
                self.assertIn(f"breaks the rule '{rule}'", report.stdout)
                self.assertIn(words, report.stdout)

    def test_a_helper_thread_must_be_declared(self):
        self.assertIn("without .uses_helper_threads",
                      self.poolbench("check", "--plugin", SECRET, status=1).stdout)


class Measuring(CommandTest):
    def measure(self, *words, rounds=1):
        self.done = self.poolbench("run", *words, "--binding", "call", "--rounds", rounds,
                                   "--min-time", "0.001", "--out", "out.csv")
        return parse_csv((self.folder / "out.csv").read_text())

    def test_lazy_proves_its_work_on_every_workload_that_can_wait(self):
        rows = self.measure("--impl", "lazy", "--workload", "all", "--pin", "none",
                            "--set", "size=2k")
        self.assertLessEqual({"fill", "json", "reentrant"}, {row["workload"] for row in rows})
        self.assertIn("needs each pop to finish", self.done.stderr)

    def test_a_helpers_cpu_time_is_charged_and_its_counts_are_atomic(self):
        rows = self.measure("--plugin", HELPED, "--impl", "helped:burn=300", "--workload", "fill",
                            "--counting", "plain,atomic", rounds=3)
        self.assertEqual({row["counting"] for row in rows}, {"atomic"})
        # It burns by its CPU clock, so a busy machine cannot lower this.
        self.assertGreater(statistics.median(float(row["ns_per_op"]) for row in rows), 290)
