"""Recording the objc_* functions of a shared library, and how `record` treats any program."""
import os
import shutil
import signal
import subprocess

import recording
import traces
from driver import BUILD, POOLBENCH


class RecordObjc(recording.RecordTest, recording.EveryRuntime):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        runtime = cls.build("libruntime.so", "-shared", "runtime.c")
        cls.subject = cls.build("subject", "subject.c", "on_objc.c", runtime)
        cls.plugin = cls.build("subject.so", "-shared", "subject.c", "on_objc.c", runtime)

    def assert_events(self, script, events, **options):
        self.assertEqual(self.record(self.subject, script, **options), "| " + events)

    def assert_nothing_recorded(self, cause, *program):
        self.assert_refused(cause, "record", "--out", "t.trace", "--", *program)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_only_unclaimed_return_values_reach_the_pool(self):
        self.assert_events("(rr0u(r)u)", "( n ( ) n )")

    def test_a_dealloc_may_leave_a_pool_open(self):
        self.assert_events("({(a})(a)", "( n { ( n } ( n )")

    def test_addresses_freed_as_a_thread_ends_are_new_objects(self):
        self.assert_events("T<{n}n(n>", "n n ( n n")

    def test_a_program_built_with_address_sanitizer(self):
        checked = self.build("checked", "-fsanitize=address", "subject.c", "on_objc.c",
                             self.built / "libruntime.so", compiler="gcc")
        self.assertEqual(self.record(checked, "(aaX", status=7), "| ( n 1")

    def test_a_wrapper_gives_its_busiest_child(self):
        events = self.record("sh", "-c", '"$0" "(n)"; "$0" "(aaa)"; "$0" "(n)"; exit 3',
                             self.subject, status=3)
        self.assertEqual(events, "| ( n 1 1 )")
        self.assertIn("recording its child 'subject'", self.done.stderr)
        self.assertIn("left out 2 other processes", self.done.stderr)

    def test_input_output_and_arguments_are_the_programs(self):
        self.record("sh", "-c", 'cat; echo "$@"; echo oops >&2; exec "$0" "(n)"', self.subject,
                    "--out", "--", "--help", input="typed\n")
        self.assertEqual(self.done.stdout, "typed\n--out -- --help\n")
        self.assertTrue(self.done.stderr.startswith("oops\n"))

    def test_the_program_inherits_no_extra_file(self):
        script = 'ls /proc/$$/fd; "$0" "(n)"'
        self.record("sh", "-c", script, self.subject)
        self.assertEqual(self.done.stdout, self.command("sh", "-c", script, self.subject).stdout)

    def test_a_signal_to_poolbench_ends_the_program_and_keeps_the_trace(self):
        with subprocess.Popen([POOLBENCH, "record", "--out", "t.trace", "--", "sh", "-c",
                               '"$0" "(aa)"; echo ready; exec sleep 60', self.subject],
                              cwd=self.folder, stdout=subprocess.PIPE) as running:
            running.stdout.readline()
            running.terminate()
        self.assertEqual(running.returncode, -signal.SIGTERM)
        self.assertEqual(traces.decode((self.folder / "t.trace").read_bytes()), "| ( n 1 )")

    def test_an_ignored_signal_stays_ignored(self):
        self.command("nohup", POOLBENCH, "record", "--out", "t.trace", "--", "sh", "-c",
                     'kill -HUP $$; "$0" "(n)"', self.subject)

    def test_poolbench_in_a_folder_with_a_space(self):
        home = self.folder / "my tools"
        for file in [POOLBENCH, *BUILD.glob("lib*/**/poolbench/recorder.so")]:
            copy = home / os.path.relpath(file, BUILD)
            copy.parent.mkdir(parents=True)
            shutil.copy(file, copy)
        self.command(home / "bin/poolbench", "record", "--out", "t.trace", self.subject, "(n)")

    def test_recording_nothing_says_why(self):
        static = self.build("static", "-static", "subject.c", "on_objc.c", "runtime.c")
        self.assert_nothing_recorded("static or set-user-ID", static, "(n)")
        self.assert_nothing_recorded("status 1 and used neither NSAutoreleasePool", "false")
        self.assert_nothing_recorded("autoreleased no object", self.subject, "()")
        self.assert_nothing_recorded("cannot run 'no-such-program'", "no-such-program")
        self.assert_nothing_recorded("the program is missing")

    def test_a_limit_on_file_size_is_named(self):
        done = self.command("sh", "-c", 'ulimit -f 100; exec "$@"', "sh", POOLBENCH, "record",
                            "--out", "t.trace", "--", self.subject, "(n)", status=2)
        self.assertIn("Raise ulimit", done.stderr)

    def test_a_bad_output_is_refused_before_the_program_runs(self):
        (self.folder / "t.trace").write_text("precious")
        self.assert_refused("exists already", "record", "--out", "t.trace", "--", "touch", "ran")
        self.assert_refused("cannot create", "record", "--out", "no/t.trace", "--", "touch", "ran")
        self.assert_refused("--out is missing", "record", "--", "touch", "ran")
        self.assertEqual((self.folder / "t.trace").read_text(), "precious")
        self.assertFalse((self.folder / "ran").exists())
