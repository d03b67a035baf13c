"""The examples of pools that allocate their objects, and broken copies of them."""
import os

from driver import BUILD, SOURCE, CommandTest, parse_csv

EXAMPLES = SOURCE / "docs/examples"
# The example, a text and its replacement, the rule that this breaks, and words from the message.
FAULTS = [
    ("intrusive", "!word || *word", "!word", "exactly-once", ""),
    ("intrusive", "!word || *word", "word || !word", "no-storage", "KiB of storage"),
    ("region", "if (--home->live)", "if (--home->live > 1)", "allocation", ""),
    ("region", "(size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT", "(size + 7) / 8 * 8",
     "allocation", "not aligned"),
    ("region", "if (--home->live)", "if (home->live)", "reuses-memory", "memory grew"),
]


class Allocating(CommandTest):
    def build(self, name, old="", new=""):
        source = (EXAMPLES / f"{name}.c").read_text()
        self.assertIn(old, source)
        self.command(os.environ["CC"], "-O2", "-shared", "-fPIC", f"-I{BUILD}/include", "-x", "c",
                     "-", "-o", f"{name}.so", input=source.replace(old, new))
        return "--plugin", f"{name}.so"

    def test_the_examples_keep_their_promises(self):
        report = self.poolbench("check", *self.build("intrusive"), *self.build("region")).stdout
        self.assertRegex(report, "(?s)intrusive: passed.*ok +allocation.*ok +no-storage"
                                 ".*region: passed.*ok +reuses-memory")

    def test_each_fault_breaks_its_rule(self):
        for name, old, new, rule, words in FAULTS:
            with self.subTest(new):
                report = self.poolbench("check", *self.build(name, old, new), status=1).stdout
                self.assertIn(f"breaks the rule '{rule}'", report)
                self.assertIn(words, report)

    def measure(self, *words):
        self.done = self.poolbench("run", *words, "--binding", "call", "--rounds", 1,
                                   "--min-time", 0.001, "--pin", "none", "--out", "out.csv")
        return parse_csv((self.folder / "out.csv").read_text())

    def test_they_prove_their_work_wherever_objects_keep_to_one_thread(self):
        rows = self.measure(*self.build("intrusive"), *self.build("region"), "--impl",
                            "intrusive,region", "--workload", "all", "--set", "size=2k")
        self.assertLessEqual({"fill", "mix", "json"}, {row["workload"] for row in rows})
        self.assertIn("objects cross threads", self.done.stderr)

    def test_every_workload_takes_its_objects_from_the_pool(self):
        stops = ("size = (size +", 'if (getenv("LD_PRELOAD")) abort();\nsize = (size +')
        names = "fill alloc mix binary-trees json interpreter reentrant transactions".split()
        self.poolbench("run", *self.build("region", *stops), "--impl", "region", "--workload",
                       ",".join(names), "--rounds", 1, "--out", "out.csv", status=1)
        rows = parse_csv((self.folder / "out.csv").read_text())
        self.assertEqual({row["workload"] for row in rows if "crashed" in row["status"]},
                         set(names))
