"""`run --trace`, and the whole way from a real program to a ranking."""
import json
import os
import re
import shutil
import subprocess
import unittest

import recording
import traces
from driver import POOLBENCH, SOURCE, parse_csv

BRIEF = ("--rounds", "1", "--min-time", "0.001")
# Two threads: repeats, a pop of two pools, nested drains, pools left open, and no pool at all.
AWKWARD = "| ( n 1 ( n ( 3 )2 ( n { n 3 ( n { n } ( n } n ( n | n 1 ( n { n"
# A dealloc that retains a later entry, makes an object and uses a pool; two threads whose pools
# overlap and share an object; and objects, pools and a dealloc that the end finds open.
AWKWARD_LIVES = """pool1 thread push push born24 born64 auto auto1 drain1 entry retain1 born5000
                   push auto drain1 entry end end end entry end thread1 push auto1 thread push
                   born40 retain auto thread1 auto unseen drain1 entry end entry end thread born48
                   born32 retain2 auto2 release1 release2 cpu1000"""


class Replay(recording.RecordTest):
    def write(self, name, events, cut=0):
        data = traces.encode(events)
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(data[:len(data) - cut])
        return name

    def rows(self, *words, **options):
        self.done = self.poolbench("run", *words, "--out", "r.csv", **options)
        return parse_csv((self.folder / "r.csv").read_text())

    def test_the_pool_is_asked_what_the_program_asked(self):
        spy = self.build("spy.so", "-shared", f"-I{SOURCE}/impls/include", "spy.c")
        self.rows("--trace", self.write("t.trace", AWKWARD), "--plugin", spy, "--impl", "spy",
                  *BRIEF, env={**os.environ, "SPY_LOG": "log"})
        self.assertIn("(aa(b(a[](b*[ca(d*[e](d]b(c[]" + "(aa(b*[c][]",
                      (self.folder / "log").read_text())

    def test_every_pool_proves_an_awkward_trace(self):
        rows = self.rows("--trace", self.write("t.trace", AWKWARD), "--threads", "1,2",
                         "--pin", "none", "--counting", "plain,biased", "--impl", "all", *BRIEF)
        self.assertLessEqual({"baseline", "dedup", "protected", "flat"}, {r["impl"] for r in rows})
        for row in rows:
            self.assertEqual((row["workload"], row["status"]), ("replay", "ok"))
            self.assertEqual(int(row["ops"]) % (16 * int(row["threads"])), 0)

    def test_every_pool_proves_awkward_lives(self):
        (self.folder / "t.trace").write_bytes(traces.encode_2(AWKWARD_LIVES))
        rows = self.rows("--trace", "t.trace", "--threads", "1,2", "--pin", "none", "--counting",
                         "atomic,biased", "--impl", "all", "--measure", "memory", *BRIEF)
        self.assertIn("none on replay", self.done.stderr)
        self.assertLessEqual({"baseline", "dedup", "protected", "flat", "flat:as-recorded"},
                             {row["impl"] for row in rows})
        for row in rows:
            self.assertEqual((row["status"], row["drain_deaths"]), ("ok", "0.375"))
            self.assertEqual(bool(row["program_ns"]), row["role"] == "recorded")

    def test_counts_are_atomic_but_for_format_1(self):
        (self.folder / "new.trace").write_bytes(traces.encode_2("thread push unseen"))
        rows = self.rows("--trace", self.write("old.trace", "| n"), "--trace", "new.trace",
                         "--impl", "flat", "--binding", "call", *BRIEF)
        self.assertEqual([row["counting"] for row in rows], ["plain", "atomic"])
        self.assertRegex(self.done.stdout, r"old@\w+ has no deaths")
        self.assertRegex(self.done.stdout, r"new@\w+ ran on a pool that poolbench lacks")

    def test_a_pool_that_puts_off_deaths_fails(self):
        (self.folder / "t.trace").write_bytes(traces.encode_2(
            "thread push push born4321 auto drain1 entry end end"))
        late = self.build("late.so", "-shared", f"-I{SOURCE}/impls/include", "-DLATE", "spy.c")
        [row] = self.rows("--trace", "t.trace", "--plugin", late, "--impl", "spy", *BRIEF,
                          env={**os.environ, "SPY_LOG": "log"}, status=1)
        self.assertIn("1 objects died in the program, but 0 in the replay", row["status"])

    def test_a_long_chain_of_deallocs(self):
        length = 100000
        chain = " ".join(["born32"] * length + [f"release{i}" for i in range(length)])
        (self.folder / "t.trace").write_bytes(traces.encode_2(f"thread push unseen {chain}"))
        [row] = self.rows("--trace", "t.trace", "--impl", "flat", "--binding", "call", *BRIEF)
        self.assertEqual(row["status"], "ok")

    def test_deeply_nested_drains(self):
        deep = self.write("t.trace", "|" + " ( n {" * 4096)
        rows = self.rows("--trace", deep, "--impl", "baseline,flat", *BRIEF)
        self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_traces_of_one_name_are_two_scenarios(self):
        first, second = self.write("a/x, é.trace", "| n n"), self.write("b/x, é.trace", "| n 1")
        rows = self.rows("--trace", first, "--trace", second, "--trace", first, "--impl", "flat",
                         "--binding", "call", *BRIEF)
        described = json.loads((self.folder / "r.json").read_text())["traces"]
        self.assertEqual([row["params"] for row in rows], ["trace=" + d["name"] for d in described])
        self.assertEqual([each["repeats"] for each in described], [0, 1])
        self.assertNotEqual(rows[0]["params"], rows[1]["params"])

    def test_a_truncated_trace_runs_and_says_so(self):
        row, = self.rows("--trace", self.write("t.trace", "| ( n n n n )", cut=10),
                         "--impl", "flat", "--binding", "call", *BRIEF)
        self.assertIn("t.trace is truncated; using its 5 whole events", self.done.stderr)
        self.assertEqual(int(row["ops"]) % 3, 0)

    def test_a_trace_changed_during_the_run_stops_it(self):
        self.write("t.trace", "| n n")
        with subprocess.Popen([POOLBENCH, "run", "--trace", "t.trace", "--impl", "flat",
                               "--rounds", "1000", "--out", "r.csv"], cwd=self.folder, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as running:
            next(line for line in running.stderr if "writing" in line)
            os.replace(self.folder / self.write("new.trace", "| n 1"), self.folder / "t.trace")
            noticed = any("was changed during the run" in line for line in running.stderr)
            running.terminate()
        self.assertTrue(noticed)

    def test_bad_traces_are_refused_before_anything_is_measured(self):
        for cause, trace in [("offset 21: damaged", self.write("damaged.trace", "| )")),
                             ("holds no autorelease", self.write("idle.trace", "| ( )")),
                             ("offset 0: not a trace", __file__),
                             ("not a regular file", "."),
                             ("there is no file missing.trace", "missing.trace")]:
            self.assert_refused(cause, "run", "--trace", trace, "--out", "r.csv")
        self.assert_refused("replay needs --trace", "run", "--workload", "replay", "--out", "r.csv")
        self.assertFalse((self.folder / "r.csv").exists())

    def test_a_suite_finds_traces_beside_itself(self):
        self.write("mine/my app.trace", "| n")
        suite = self.folder / "mine/my.suite"
        suite.write_text("[replay]\nthreads = 1\ntrace = my app.trace, plmerge\n")
        plan = self.poolbench("run", suite, "--dry-run").stdout
        self.assertEqual(re.findall(r"trace=(\w+)@", plan), ["my_app", "plmerge"])
        suite.write_text("[fill]\ntrace = plmerge\n")
        self.assert_refused("my.suite:2: trace: fill replays nothing", "run", suite)

    def test_the_shipped_suite(self):
        rows = self.rows("traces", "--impl", "dedup", "--binding", "call", *BRIEF)
        self.assertEqual([row["status"] for row in rows if row["impl"] == "dedup"], ["ok"] * 5)

    @unittest.skipUnless(shutil.which("gnustep-config"), "GNUstep is not installed")
    def test_the_shipped_traces_can_be_recorded_again(self):
        self.command(SOURCE / "scripts/record-traces.sh", POOLBENCH, "again")
        self.assertEqual({path.name for path in (self.folder / "again").iterdir()},
                         {path.name for path in SOURCE.glob("workloads/traces/*.trace")})

    @unittest.skipUnless(shutil.which("autogsdoc"), "GNUstep is not installed")
    def test_autogsdoc_from_recording_to_ranking(self):
        (self.folder / "Shape.h").write_text(
            "/** A shape. */\n@interface Shape\n/** Its area. */\n- (double) area;\n@end\n")
        self.poolbench("record", "--out", "doc.trace", "--", "autogsdoc", "Shape.h")
        self.assertIn("Its area.", (self.folder / "Shape.html").read_text())
        rows = self.rows("--trace", "doc.trace", "--impl", "all", "--binding", "call",
                         "--rounds", "12", "--min-time", "0.001")
        ranking = parse_csv(self.poolbench("compare", "r.csv", "--format", "csv").stdout)
        self.assertEqual({row["impl"] for row in ranking}, {row["impl"] for row in rows})
        self.assertRegex(" ".join(self.done.stdout.split()),
                         r"pools are about [\d.]+% of this run; "
                         r"counting and allocation -?[\d.]+%; .* would \w+ about [\d.]+%[^%]*$")
        others = [row for row in ranking if row["impl"] != "baseline"]
        self.assertLessEqual({"dedup", "flat"}, {row["impl"] for row in others})
        for row in others:
            self.assertTrue(0 < float(row["low"]) <= float(row["speedup"]) <= float(row["high"]))
