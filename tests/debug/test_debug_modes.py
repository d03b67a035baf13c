"""ARPOOL_DEBUG and the dump, on every pool."""
import functools
import itertools
import re

from driver import BUILD
from programs import ABORTED, POOLS, ProgramTest

MODES = "page-per-pool", "missing-pools", "high-water", "sites", "zombies"
PLACE = r" at \S*subject\.c:\d+"


def on_every_pool(test):
    """Hands the test a function that runs the subject: run(act, modes)."""
    @functools.wraps(test)
    def each(self):
        for pool in POOLS:
            def run(act, modes, **options):
                subject = BUILD / "tests/bin" / f"debug_subject_{pool}"
                return self.run_program(subject, act, debug=modes, **options)
            with self.subTest(pool=pool):
                test(self, run)
    return each


class DebugModesTest(ProgramTest):
    @on_every_pool
    def test_a_correct_program_runs_the_same_under_any_modes(self, run):
        for count in range(len(MODES) + 1):
            for modes in itertools.combinations(MODES, count):
                done = run("correct", ",".join(modes))
                self.assertEqual(done.stdout, "0 alive\n", modes)
                if "high-water" not in modes:
                    self.assertEqual(done.stderr, "", modes)

    @on_every_pool
    def test_an_unknown_word_is_reported_and_the_others_apply(self, run):
        done = run("dump", "site, Sites,")
        self.assertRegex(done.stderr, r"^arpool: unknown word 'site' in ARPOOL_DEBUG.*zombies\n$")
        self.assertIn("by call site", done.stdout)

    @on_every_pool
    def test_dump(self, run):
        dump = run("dump", "").stdout
        self.assertRegex(dump, r"^\w+ pools of thread 0x\w+: 6 releases pending")
        self.assertEqual(re.findall("PAGE.*", dump), ["PAGE (hot) (cold)"])
        self.assertEqual(dump.count("POOL boundary"), 2)
        self.assertEqual(len(re.findall(r"0x\w+  widget  count 1\n", dump)), 3)
        self.assertRegex(dump, r"(?s)cleanup.*count 1.*boundary.*widget  count 2.*boundary")
        self.assertNotIn("call site", dump)

    @on_every_pool
    def test_page_per_pool(self, run):
        def bytes_held(modes):
            return [int(word) for word in run("storage", modes).stdout.split()[:4]]
        one, two, one_again, none = bytes_held("page-per-pool")
        self.assertEqual((one_again, none), (one, 0))
        self.assertGreaterEqual(two, 2 * one)
        self.assertEqual(bytes_held(""), [one] * 4)
        self.assertRegex(run("dump", "page-per-pool").stdout,
                         r"(?s)PAGE \(hot\)\n.*boundary.*PAGE \(cold\)\n.*boundary")
        self.assertIn("already popped", run("pop_twice", "page-per-pool", status=ABORTED).stderr)

    @on_every_pool
    def test_missing_pools(self, run):
        done = run("no_pool", "missing-pools")
        sites = re.findall(rf"arpool: missing pool: widget .* by (\w+){PLACE}", done.stderr)
        self.assertEqual((sites, done.stdout), (["fill", "lend"], "4 alive\n"))
        self.assertIn("arpool_missing_pool", done.stderr)
        self.assertEqual(run("storage", "missing-pools").stdout.split()[3], "0")
        done = run("no_pool", "")
        self.assertEqual((done.stderr, done.stdout), ("", "0 alive\n"))

    @on_every_pool
    def test_high_water(self, run):
        report = run("spikes", "high-water").stderr
        self.assertEqual(re.findall(r"mark of (\d+)", report), ["257", "514", "3002"])
        self.assertEqual(report.count("(main+"), 3)
        self.assertRegex(run("spikes", "high-water,sites").stderr,
                         rf"by call site:\n +3000  fill{PLACE}\n +1  lend{PLACE}\n$")

    @on_every_pool
    def test_sites_say_who_filled_the_pool(self, run):
        dump = run("dump", "sites").stdout
        self.assertRegex(dump, rf"widget  count 2  from lend_again{PLACE}")
        self.assertEqual(len(re.findall(rf"boundary.*, pushed by dump{PLACE}\n", dump)), 2)
        self.assertRegex(dump, rf"cleanup free  from dump{PLACE}")
        self.assertRegex(dump, rf"by call site:\n +3  fill{PLACE}\n( +1  \w+{PLACE}\n){{3}}0 alive")

    @on_every_pool
    def test_sites_say_who_autoreleased_an_over_released_object(self, run):
        for act, suspects in [("release_borrowed", ["lend"]),
                              ("release_on_another_thread", ["lend"]),
                              ("autorelease_twice", ["lend", "lend_again"])]:
            report = run(act, "sites", status=ABORTED).stderr
            self.assertRegex(report, r"^arpool: over-release: the count of widget 0x")
            self.assertEqual(re.findall(rf"autoreleased by (\w+){PLACE}", report), suspects)
        self.assertIn("(release_borrowed+", run("release_borrowed", "sites", status=ABORTED).stderr)
