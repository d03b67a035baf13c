"""Recording the objc_* functions of a shared library, and how `record` treats any program."""
import json
import os
import shutil
import signal
import subprocess
import time
import unittest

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
        self.assert_events("T<{n}n(n>", "( n n ( n n")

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
        self.assertEqual(traces.Program((self.folder / "t.trace").read_bytes()).pools(),
                         "| ( n 1 )")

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
        self.assert_nothing_recorded("ran a program that never started", "env", static, "(n)")
        self.assert_nothing_recorded("'subject', which was started with a cleared environment",
                                     "env", "-i", self.subject, "(n)")
        self.assert_nothing_recorded("status 1 and used neither NSAutoreleasePool", "false")
        self.assert_nothing_recorded("autoreleased no object", self.subject, "()")
        self.assert_nothing_recorded("cannot run 'no-such-program'", "no-such-program")
        self.assert_nothing_recorded("the program is missing")

    @unittest.skipUnless(os.geteuid() == 0, "only root can become another user")
    def test_another_user_is_named(self):
        self.assert_nothing_recorded("'true', which ran as another user", "setpriv",
                                     "--reuid=65534", "true")

    def test_a_daemon_is_named_and_runs_on(self):
        script = '"$0" "(n)"; (read -r go <pipe; "$0" "$1" && echo done >pipe) >/dev/null 2>&1 &'
        os.mkfifo(self.folder / "pipe")
        self.assertEqual(self.record("sh", "-c", script, self.subject, "(n)" * 20000), "| ( n )")
        self.assertIn("left out the rest of 'sh', which is still running", self.done.stderr)
        (self.folder / "pipe").write_text("go\n")
        self.assertEqual((self.folder / "pipe").read_text(), "done\n")

    def test_killing_poolbench_leaves_a_trace_and_the_program(self):
        def autoreleases():
            done = subprocess.run([POOLBENCH, "inspect", "t.trace", "--format=json"],
                                  cwd=self.folder, capture_output=True)
            return json.loads(done.stdout or "{}").get("autoreleases")

        with subprocess.Popen([POOLBENCH, "record", "--out", "t.trace", "--", self.subject,
                               "(aaa)W" + "(n)" * 20000 + "W"], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
            deadline = time.monotonic() + 60
            while autoreleases() != 3 and time.monotonic() < deadline:
                time.sleep(0.01)
            running.kill()
            running.wait()
            self.assertEqual(running.communicate(b"ab", timeout=60)[0], b"ab")
        self.assertEqual(autoreleases(), 3)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["t.trace"])

    def test_the_program_maps_little(self):
        with subprocess.Popen([POOLBENCH, "record", "--out", "t.trace", "--", "sh", "-c",
                               'echo $$; exec "$0" "(n)WW"', self.subject], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as running:
            process = int(running.stdout.readline())
            running.stdin.write(b"a")
            running.stdout.read(1)
            with open(f"/proc/{process}/maps") as maps:
                ranges = [line.split()[0].split("-") for line in maps if "poolbench-spool" in line]
        self.assertTrue(0 < sum(int(end, 16) - int(start, 16) for start, end in ranges) < 1 << 20)

    def test_many_processes_reuse_the_rings(self):
        self.record("sh", "-c", 'for i in $(seq 150); do "$0" "(n)"; done', self.subject)
        self.assertIn("left out 149 other processes", self.done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_the_cpu_time_is_the_programs(self):
        busy = 'i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; sleep 0.5; times >used; '
        self.poolbench("record", "--out", "t.trace", "--", "sh", "-c", busy + 'exec "$0" "(n)"',
                       self.subject)
        about = json.loads(self.poolbench("inspect", "t.trace", "--format=json").stdout)
        used = sum(float(word[2:-1]) for word in (self.folder / "used").read_text().split()[:2])
        self.assertAlmostEqual(about["cpu_seconds"], used, delta=0.04)
        self.assertEqual((about["pool"], about["allocator"], about["has_deaths"]),
                         (None, "system", False))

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
