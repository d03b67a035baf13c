"""Pools and workloads from C files, --set over a pool's settings, and --workload all."""
import os
import re
import tempfile
from unittest import mock

from driver import SOURCE
from runs import DIAL, RunTest, needs_two_cpus

TREE = (SOURCE / "docs/examples/tree.c").read_text()
BRIEF = ("--impl", "flat", "--binding", "call")


class CFiles(RunTest):
    @classmethod
    def setUpClass(cls):
        cache = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.enterClassContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=cache))

    def write(self, text=TREE, name="tree.c"):
        (self.folder / name).write_text(text)
        return name

    def test_a_workload_has_both_bindings_its_parameters_and_its_counters(self):
        rows = self.measure("--workload", self.write(name="my tree, 2.c"), "--impl", "flat,vector",
                            "--set", "depth=2,3", "--set", "fanout=2")
        self.assertEqual(
            {(row["impl"], row["binding"], row["params"], row["counters"]) for row in rows},
            {(impl, binding, f"depth={depth} fanout=2", f"leaves={2 ** depth}")
             for impl in ("flat", "vector") for binding in ("inline", "call") for depth in (2, 3)})

    @needs_two_cpus
    def test_a_counter_is_the_mean_of_the_threads(self):
        self.write(TREE.replace("(double)self->leaves / (double)task->iterations", "task->thread"))
        [row] = self.measure("--workload", "tree.c", *BRIEF, "--threads", 2)
        self.assertEqual(row["counters"], "leaves=0.5")

    def test_only_a_change_compiles_again_and_a_header_counts(self):
        self.write('#include "scale.h"\n' + TREE.replace("depth == 0;", "SCALE * (depth == 0);"))
        for scale, compiles in (1, True), (1, False), (2, True):
            self.write(f"#define SCALE {scale}\n", "scale.h")
            [row] = self.measure("--workload", "tree.c", *BRIEF)
            self.assertEqual(("compiling" in self.done.stderr, row["counters"]),
                             (compiles, f"leaves={81 * scale}"))
        self.write("#define SCALE 1\n", "scale.h")
        self.assert_refused("the workload tree.c has changed", "run", "--out", "out.csv",
                            "--resume")

    def test_a_suite_can_name_it_and_a_built_plugin_is_called(self):
        self.write(TREE.replace('"fanout"', '"fan_out"'))
        self.write("[tree]\nfan_out = 2\nthreads = 1\nimpl = dial\n", "my.suite")
        [row] = self.measure("my.suite", "--workload", "tree.c", *DIAL)
        self.assertEqual((row["binding"], row["params"]), ("call", "depth=4 fan_out=2"))
        self.assertIn("give --plugin its C file", self.done.stderr)

    def test_the_compilers_error_is_shown(self):
        self.write("int number = ;\n", "bad.c")
        for option in "--workload", "--plugin":
            self.assertRegex(self.poolbench("run", option, "bad.c", status=2).stderr,
                             r"(?s)bad\.c:1:14: error: .*cannot compile bad\.c")
            self.assert_refused("absent.c: No such file", "run", option, "absent.c")

    def test_a_broken_contract_is_refused(self):
        for old, new, cause in (("WORKLOAD(tree)", "const workload other", "defines no workload"),
                                ('= "tree"', '= "fill"', "already taken"),
                                (".verify", ".tear_down", "no .verify"),
                                ('"fanout"', '"threads"', "a key of suites"),
                                ("3, 1, 4", "5, 1, 4", "default <= max")):
            with self.subTest(cause):
                self.assert_refused(cause, "list", "--workload", self.write(TREE.replace(old, new)))

    def test_a_counter_with_a_bad_name_fails_the_sample(self):
        self.write(TREE.replace('"leaves"', '"a=b c"'))
        [row] = self.measure("--workload", "tree.c", *BRIEF, status=1)
        self.assertIn("the counter 'a=b c'", row["status"])


class Sweeps(RunTest):
    def pools(self, *words):
        return re.findall(r"(\S+)/call", self.plan("--workload", "repeat", *words))

    def test_a_setting_is_swept_on_the_pools_that_have_it(self):
        rows = self.measure("--workload", "repeat", "--impl", "flat,dedup", "--binding", "call",
                            "--set", "look-back=0,4", "--measure", "memory", "--set", "size=10k")
        held = {row["impl"]: int(row["pool_peak_bytes"]) for row in rows}
        self.assertEqual(set(held), {"flat", "dedup:look-back=0", "dedup:look-back=4"})
        self.assertGreater(held["dedup:look-back=0"], 10 * held["dedup:look-back=4"])

    def test_settings_multiply_and_one_in_the_name_stays(self):
        self.assertEqual(self.pools("--impl", "dedup,dedup:look-back=3", "--set", "page-size=256",
                                    "--set", "look-back=1,2"),
                         [f"dedup:look-back={each}:page-size=256" for each in (1, 2, 3)])

    def test_a_bad_value_or_name_is_refused(self):
        for given, cause in (("look-back=1,99", "from 0 to 64"), ("look-back=99", "from 0 to 64"),
                             ("look-back=x", "not a whole number"), ("lookback=1", "no chosen")):
            self.assert_refused(cause, "run", "--workload", "fill", "--set", given)

    def test_all_is_every_workload_that_needs_no_trace(self):
        listed = self.poolbench("list").stdout.split("Workloads")[1].split("Suites")[0]
        plan = self.plan("--workload", "all", "--impl", "flat", "--pin", "none")
        self.assertEqual(set(re.findall(r"^([a-z-]+)[ ,].* threads?", plan, re.M)),
                         set(re.findall(r"^  (\S+)", listed, re.M)) - {"replay"})
