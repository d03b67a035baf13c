"""Turns, layouts, when a run stops, and counts of instructions."""
import json
import resource
import shutil
import unittest

from driver import BUILD
from runs import DIAL, SANITIZED, RunTest

SPY = BUILD / "tests/run/spy.so"
PAIR = ("run", "--impl", "flat,baseline", "--binding", "call", "--workload", "fill", "--min-time",
        "0.001", "--out", "out.csv")
needs_plain_build = unittest.skipIf(SANITIZED, "a sanitizer has no layouts, and defeats Valgrind")


class Turns(RunTest):
    def spy(self, *words, **options):
        self.measure("--plugin", f"a={SPY}", "--plugin", f"b={SPY}", "--workload", "fill", "--seed",
                     1, "--set", "size=4", *words, **options)
        lines = (self.folder / "spy.txt").read_text().splitlines()
        (self.folder / "spy.txt").unlink()
        return list(zip(*(map(int, line.split()) for line in lines)))

    def test_contenders_take_turns(self):
        self.assertGreater(min(self.spy(min_time=0.03)[0]), 50)
        self.assertLess(max(self.spy("--slice", 0.03, min_time=0.03)[0]), 5)

    @needs_plain_build
    def test_each_round_has_another_layout(self):
        _, code, thread_local, stack, heap = self.spy(rounds=24, min_time=0.0001)
        for addresses in code, thread_local, stack, heap:
            self.assertGreater(len({address % 4096 for address in addresses}), 5)
        self.assertGreater(len({address % 64 for address in thread_local}), 2)
        self.assertGreater(len({address // 4096 for address in code}), 20)
        self.assertNotIn("one code layout", self.done.stdout)

    @needs_plain_build
    def test_the_layouts_of_a_replaced_plugin_are_not_measured(self):
        shutil.copytree(SPY.parent / "layouts", self.folder / "layouts")
        shutil.copy(DIAL[1], self.folder / "spy.so")
        [row] = self.measure("--plugin", "spy.so", "--impl", "dial", "--workload", "fill")
        self.assertFalse((self.folder / "spy.txt").exists())
        self.assertEqual(row["code_layouts"], "1")
        self.assertIn("Only one code layout was measured of dial", self.done.stdout)

    def test_every_row_has_a_control_and_the_machine_is_recorded(self):
        rows = self.measure("--impl", "flat", "--workload", "fill")
        self.assertTrue(all(float(row["control_ns"]) > 0 for row in rows))
        machine = json.loads((self.folder / "out.json").read_text())["machine"]
        self.assertIn(machine["aslr"], ("on", "off"))
        self.assertIn("cpu_quota", machine)

    def test_256_threads_need_few_descriptors(self):
        rows = self.measure("--impl", "flat", "--workload", "fill", "--pin", "none", "--threads",
                            256, min_time=0.0001, preexec_fn=lambda: resource.setrlimit(
                                resource.RLIMIT_NOFILE, (64, 64)))
        self.assertTrue(all(row["page_faults"] for row in rows))


class Stopping(RunTest):
    def rounds_after(self, *words):
        self.poolbench(*words)
        return len(self.rows()) // 2

    def test_it_stops_once_the_interval_is_narrow(self):
        self.assertIn(self.rounds_after(*PAIR, "--precision", "100%", "--time-limit", 100),
                      range(10, 30))

    def test_rounds_are_exact_alone_and_a_limit_beside_a_precision(self):
        self.assertEqual(self.rounds_after(*PAIR, "--rounds", 14, "--precision", 0.01), 14)
        self.assertEqual(self.rounds_after("run", "--out", "out.csv", "--resume", "--rounds", 40),
                         40)

    def test_the_time_limit_leaves_enough_rounds_for_an_interval(self):
        self.assertEqual(self.rounds_after(*PAIR, "--precision", 0.01, "--time-limit", 0.001), 10)

    def test_resuming_completes_a_run_and_adds_nothing_to_a_complete_one(self):
        rounds = self.rounds_after(*PAIR, "--precision", 0.01, "--time-limit", 0.3)
        resume = ("run", "--out", "out.csv", "--resume")
        self.assertEqual(self.rounds_after(*resume), rounds)
        out = self.folder / "out.csv"
        out.write_text("".join(out.read_text().splitlines(keepends=True)[:4]))
        self.assertEqual(self.rounds_after(*resume), rounds)


@needs_plain_build
class Instructions(RunTest):
    def count(self, *words):
        rows = self.measure(*words, "--binding", "call", "--measure", "instructions")
        return [float(row["instructions"]) / float(row["ops"]) for row in rows]

    def test_they_are_those_of_the_timed_part(self):
        few, again, many = self.count(*DIAL, "--workload", "fill", "--impl",
                                      "dial:work=100,dial:work=100:twin=1,dial:work=200")
        self.assertAlmostEqual(again / few, 1, delta=0.001)
        self.assertIn(round(many - few), (300, 400))  # a multiplication, and its loop
        self.assertLess(few - (many - few), 80)  # the pool, with nothing of the start-up
        self.assertIn("REGRESSION", self.poolbench(
            "compare", "out.csv", "--metric", "instructions", "--baseline", "dial:work=100",
            "--fail-above", 1, status=1).stdout)

    def test_a_workers_are_counted(self):
        [count] = self.count(*DIAL, "--workload", "worker-queue", "--impl", "dial:work=100")
        self.assertGreater(count, 300)
