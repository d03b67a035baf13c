"""Placement, suites and bad input: everything that is decided before measuring."""
import os
import re

from driver import SOURCE
from runs import CPUS, DIAL, RunTest

ONE = ("--workload", "fill", "--impl", "flat")


class Placement(RunTest):
    def placements(self, topology, *words):
        text = self.plan(*ONE, *words, env={**os.environ, "HWLOC_SYNTHETIC": topology})
        return [[int(cpu) for cpu in cpus.split()] for cpus in re.findall(r"on CPUs (.*)", text)]

    def test_spread_takes_packages_then_nodes_then_cores_then_siblings(self):
        [cpus] = self.placements("pack:2 numa:2 core:2 pu:2", "--threads", 10)
        self.assertEqual(cpus, [0, 8, 4, 12, 2, 10, 6, 14, 1, 9])

    def test_compact_fills_a_core_first(self):
        topology = "pack:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)"
        self.assertEqual(self.placements(topology, "--threads", 3, "--pin", "compact"), [[0, 4, 1]])

    def test_a_sweep_doubles_up_to_the_cores(self):
        sweep = self.placements("pack:2 core:3 pu:2", "--threads", "sweep")
        self.assertEqual([len(cpus) for cpus in sweep], [1, 2, 4, 6])
        self.assertEqual(sorted(sweep[-1]), [0, 2, 4, 6, 8, 10])

    def test_a_hybrid_cpu_gives_its_fastest_cores(self):
        def planned(*words):
            return self.plan(*ONE, *words, env={
                **os.environ, "HWLOC_XMLFILE": str(SOURCE / "tests/run/hybrid.xml")})
        for pin in "spread", "compact":
            self.assertEqual(re.findall(r"on CPUs (.*)", planned("--threads=sweep", "--pin", pin)),
                             ["2", "2 3"])
        for words in ("--threads", 3), ("--pin", "none"), ("--pin", "1,2", "--threads", 2):
            self.assertIn("different kinds", planned(*words))

    def test_a_synthetic_machine_is_never_measured(self):
        for topology, cause in (("pu:4", "--dry-run"), ("nonsense", "malformed")):
            done = self.poolbench("run", *ONE, status=2,
                                  env={**os.environ, "HWLOC_SYNTHETIC": topology})
            self.assertIn(cause, done.stderr)


class BadInput(RunTest):
    def test_each_is_named_and_nothing_is_written(self):
        cases = {
            "--workload fil": "did you mean 'fill'",
            "--impl flta": "did you mean 'flat'",
            "--impl flat:page-size=1": "no settings",
            "--impl dedup:page-size=1000": "power of two",
            "--impl dedup:look-back": "SETTING=NUMBER",
            "--impl ,": "--impl has no value",
            "qick": "did you mean 'quick'",
            "quick full": "one suite",
            "--set size=0": "out of range",
            "--set size=99999999999999999999999": "out of range",
            "--set size=1.5": "'1.5' is not a whole number",
            "--set size=100,000": "thousands",
            "--set size": "NAME=VALUES",
            "--set sise=1": "'sise'",
            "--threads 0": "out of range",
            "--threads -1": "not a whole number",
            "--threads 1 --threads 2": "twice",
            f"--threads {len(CPUS) + 1}": "--pin none",
            "--pin 60000": "CPU 60000",
            f"--pin {CPUS[0]},{CPUS[0]}": "twice",
            "--pin scatter": "spread, compact, none",
            "--binding static": "inline, call",
            "--counting fast": "atomic, plain, biased",
            "--allocator tcmalloc": "jemalloc, system",
            "--rounds 0": "--rounds",
            "--min-time nan": "--min-time",
            "--min-time 1 --timeout 0.5": "--timeout",
            "--precision 0": "--precision",
            "--time-limit soon": "--time-limit",
            "--slice 0": "--slice",
            "--seed x": "--seed",
            "--shard 3/2": "--shard",
            "--shard 1": "I/N",
            "--resume": "--out",
            "--plugin missing.so": "missing.so",
            "--out /dev/null/x.csv": "/dev/null",
            "--frobnicate": "frobnicate",
        }
        for words, cause in cases.items():
            with self.subTest(words):
                self.assert_refused(cause, "run", *words.split())
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_plan_has_a_limit(self):
        values = ",".join(map(str, range(1, 200)))
        self.assert_refused("20000 scenarios", "run", "--workload", "repeat", "--set",
                            f"size={values}", "--set", f"distinct={values}")


class Suites(RunTest):
    CLEAN = "[suite]\nimpl = flat, dedup\nmin-time = 0.5\n\n[fill]\nsize = 1, 16\nthreads = 1\n"

    def plan_of(self, text, *words, encoding="utf-8"):
        (self.folder / "my.suite").write_bytes(text.encode(encoding))
        return self.plan("my.suite", *words)

    def test_every_shipped_suite_plans(self):
        for suite in (SOURCE / "workloads/suites").glob("*.suite"):
            if "allocator" not in suite.read_text():
                self.assertRegex(self.plan(suite.stem), r"\d+ samples: about")

    def test_a_stored_suite_of_format_1(self):
        text = self.plan(SOURCE / "tests/run/format-1.suite")
        self.assertIn("repeat distinct=4 size=1000, biased, system, 1 thread unpinned\n"
                      "    dedup:look-back=1/call flat/call\n", text)
        self.assertIn("5 scenarios, 7 rounds, 70 samples", text)

    def test_saved_forms_read_the_same(self):
        expected = self.plan_of(self.CLEAN)
        self.assertIn("2 scenarios", expected)
        lines = self.CLEAN.splitlines()
        for text in ("\ufeff" + self.CLEAN, self.CLEAN.replace("\n", "\r\n"), self.CLEAN.upper(),
                     self.CLEAN.replace("\n", "\r"), "My suite\n\n" + self.CLEAN,
                     self.CLEAN.strip(),
                     self.CLEAN.replace(",", ";").replace(".", ","),
                     self.CLEAN.replace(" ", "\t"), self.CLEAN.replace(" ", "\xa0"),
                     self.CLEAN.replace("\n", "  # why\n"),
                     "".join(f'"{line}";;\n' for line in lines),
                     self.CLEAN + "\ufeff[suite]\nformat = 1\n[fill]\nsize = 16\nthreads = 1\n"):
            with self.subTest(text):
                self.assertEqual(self.plan_of(text), expected)
        self.assertEqual(self.plan_of(self.CLEAN, encoding="utf-16"), expected)

    def test_a_fault_has_its_line(self):
        for text, cause in {
            "[fill]\nsise = 1\n": "my.suite:2: unknown key 'sise'; did you mean 'size'",
            "[fill]\n\nsize = many\n": "my.suite:3: size: 'many'",
            "[fill]\nsize = 1\nsize = 2\n": "my.suite:3: size is given twice",
            "[fill]\nrounds = 3\n": "my.suite:2: rounds holds for the whole run",
            "[fill]\nsize 3\n": "my.suite:2: 'size 3' is neither",
            "[fil]\n": "my.suite:1: unknown workload",
            "size = 1\n[fill]\n": "my.suite:1: a setting needs a heading",
            "[suite]\nformat = 2\n": "newer than this poolbench",
            "[suite]\n": "names no workload",
            "": "not a suite",
        }.items():
            with self.subTest(text):
                (self.folder / "my.suite").write_text(text)
                self.assert_refused(cause, "run", "my.suite")

    def test_the_command_line_wins(self):
        text = self.plan_of(self.CLEAN, "--set", "size=3k", "--impl", "baseline", *DIAL)
        self.assertRegex(text, r"size=3000.*\n    baseline/inline baseline/call dial/call\n\n1 sc")

    def test_rounds_grow_with_the_table(self):
        def rounds(sizes):
            return int(re.search(r"(\d+) rounds", self.plan(*ONE, "--set", f"size={sizes}"))[1])
        self.assertEqual(rounds("1,2,3,4,5,6,7,8") - rounds("1"), 3)
