"""A row knows what it measured, and a run measures what it started with."""
import os
import shutil
import subprocess

from driver import BUILD, POOLBENCH, parse_csv
from runs import RunTest

SMALL = ("--workload", "fill", "--binding", "call")


class Identity(RunTest):
    def copy_plugin(self, name="mine.so", extra=b""):
        """Bytes after its end make it another build."""
        (self.folder / "next").write_bytes((BUILD / "tests/run/dial.so").read_bytes() + extra)
        os.replace(self.folder / "next", self.folder / name)

    def compared(self, *words):
        return parse_csv(self.poolbench("compare", "out.csv", "--format=csv", *words).stdout)

    def test_a_contender_may_fix_any_axis(self):
        first, second = "flat:counting=biased", "dedup:counting=atomic:pin=none"
        rows = self.measure("--impl", f"{first},{second}", *SMALL, rounds=2)
        self.assertEqual({(row["impl"], row["counting"], row["pin"]) for row in rows},
                         {(first, "biased", "spread"), (second, "atomic", "none")})
        self.assertEqual({row["pairs"] for row in self.compared("--baseline", second)}, {"2"})

    def test_labels_put_two_builds_of_a_plugin_in_one_run(self):
        self.copy_plugin("a.so")
        self.copy_plugin("b.so", b"more")
        old, new = self.measure("--plugin", "old=a.so", "--plugin", "new=b.so", *SMALL)
        self.assertEqual((old["impl"], new["impl"]), ("old", "new"))
        self.assertNotEqual(old["plugin"], new["plugin"])
        self.assertEqual(old["build"], new["build"])
        self.assert_refused("already taken", "run", "--plugin", "a.so", "--plugin", "b.so")

    def test_another_build_joins_a_run(self):
        for part in "bin", "lib":
            shutil.copytree(BUILD / part, self.folder / "other" / part, symlinks=True)
        with open(next(self.folder.glob("other/lib/**/pools/flat.so")), "ab") as module:
            module.write(b"more")
        rows = self.measure("--build", "old=other", "--impl", "flat", *SMALL)
        self.assertEqual({row["impl"] for row in rows}, {"flat", "flat@old"})
        self.assertEqual(len({row["build"] for row in rows}), 2)
        table = self.compared("--baseline=old")
        self.assertEqual({(row["baseline"], row["pairs"]) for row in table}, {("flat@old", "1")})
        self.assert_refused("cannot run", "run", "--build", "old=nowhere")

    def test_a_replaced_plugin_stops_the_run(self):
        self.copy_plugin()
        with subprocess.Popen([POOLBENCH, "run", "--plugin", "mine.so", "--impl", "dial", *SMALL,
                               "--rounds", "10000", "--out", "out.csv"], cwd=self.folder, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as running:
            next(line for line in running.stderr if "writing" in line)
            self.copy_plugin(extra=b"more")
            self.assertIn("mine.so was changed during the run", running.stderr.read())
        self.assertEqual(running.returncode, 1)

    def test_resume_refuses_what_has_changed(self):
        self.copy_plugin()
        suite, text = self.folder / "my.suite", "[suite]\nimpl = dial\nthreads = 1\n[fill]\n"
        suite.write_text(text)
        self.measure("my.suite", "--plugin", "mine.so")
        resume = ("run", "--out", "out.csv", "--resume", "--rounds", 3)
        done = self.poolbench(*resume, status=2, env={**os.environ, "ARPOOL_DEBUG": "sites"})
        self.assertIn("ARPOOL_DEBUG has changed", done.stderr)
        suite.write_text(text + "size = 2\n")
        self.assert_refused("the suite has changed", *resume)
        suite.write_text(text)
        self.copy_plugin(extra=b"more")
        self.assert_refused("mine.so has changed", *resume)
        self.copy_plugin()
        self.poolbench(*resume)
        self.assertEqual([row["round"] for row in self.rows()], ["1", "2", "3"])

    def test_resume_remembers_extended_rounds(self):
        self.measure("--impl", "flat", *SMALL)
        self.poolbench("run", "--out", "out.csv", "--resume", "--rounds", 5)
        out = self.folder / "out.csv"
        out.write_text("".join(out.read_text().splitlines(keepends=True)[:3]))
        self.poolbench("run", "--out", "out.csv", "--resume")
        self.assertEqual([row["round"] for row in self.rows()], list("12345"))
