"""What the tests of each recorded runtime share."""
import os
import pathlib
import signal
import subprocess
import tempfile

import traces
from driver import CommandTest

SUBJECT = pathlib.Path(__file__).resolve().parent / "subject"


class RecordTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.built = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    @classmethod
    def build(cls, name, *words, compiler=os.environ["CC"]):
        subprocess.run([compiler, "-std=gnu11", "-fPIC", "-pthread", "-o", cls.built / name,
                        *words], cwd=SUBJECT, check=True)
        return cls.built / name

    def record(self, *words, **options):
        self.done = self.poolbench("record", "--out", "t.trace", "--", *words, **options)
        self.program = traces.Program((self.folder / "t.trace").read_bytes())
        (self.folder / "t.trace").unlink()
        return self.program.pools()

    @classmethod
    def build_on_gnustep(cls, name, *words):
        flags = subprocess.check_output(["gnustep-config", "--objc-flags"], text=True).split()
        return cls.build(name, *(flag for flag in flags if flag.startswith(("-I", "-D", "-f"))),
                         "-x", "objective-c", *words, "-Wl,--no-as-needed", "-lgnustep-base",
                         "-lobjc", compiler="gcc")


class EveryRuntime:
    """Needs `subject`, the same as a `plugin`, and `assert_events(script, events)`."""

    def test_repeats_count_back_through_pending_entries(self):
        self.assert_events("(aab(ca)ba)", "( n 1 n ( n 3 ) 1 3 )")

    def test_a_reused_address_is_a_new_object(self):
        self.assert_events("((n)(n)n)", "( ( n ) ( n ) n )")

    def test_autoreleases_of_a_dealloc_stay_inside_the_drain(self):
        self.assert_events("(a({na(bb){n}})n)", "( n ( n { n 3 ( n 1 ) n n } n )")

    def test_an_address_freed_by_a_drain_is_a_new_object_within_it(self):
        self.assert_events("(n{n}{n}{n}n)", "( n n n n n { n n n }")

    def test_a_pop_ends_inner_pools_too(self):
        self.assert_events("((a(b]a)", "( ( n ( n )2 n )")

    def test_a_long_run_goes_round_the_ring(self):
        self.assert_events("(a" + "(nn)" * 20000 + "a)", "( n" + " ( n n )" * 20000 + " 1 )")

    def test_a_killed_program_keeps_its_events_and_its_signal(self):
        self.assert_events("(aa({nK})", "( n 1 ( n { n", status=-signal.SIGKILL)

    def test_underscore_exit_keeps_its_events_and_its_status(self):
        self.assert_events("(aaX", "( n 1", status=7)

    def test_a_forked_child_is_left_out(self):
        self.assert_events("(aF<bbb)(" + "n" * 2000 + ")>a)", "( n 1 )")
        self.assertIn("left out 1 other process ", self.done.stderr)

    def test_exec_continues_as_a_new_thread(self):
        first, second = self.record(self.subject, "(aaE(bcb)").split("|")[1:]
        self.assertIn("( n 1", first)
        self.assertIn("( n n 2 )", second)

    def test_threads_are_apart(self):
        first, second = self.record(self.subject, "(aT<(abb)>a)").split("|")[1:]
        self.assertIn("( n 1 )", first)
        self.assertIn("( n n 1 )", second)

    def test_a_runtime_loaded_with_a_plugin(self):
        host = self.build("host", "host.c")
        self.assertIn("( n n 2 )", self.record(host, self.plugin, "(aba)"))
