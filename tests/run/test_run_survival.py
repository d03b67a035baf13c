"""Results outlive interruptions, and runs can be split."""
import os
import pathlib
import pty
import re
import resource
import signal
import subprocess
import termios
import time

from driver import POOLBENCH, parse_csv
from runs import DIAL, RunTest

WORDS = ("run", "--workload", "fill", "--set", "size=1,2,3", "--impl", "baseline,flat", "--binding",
         "call", "--rounds", "12", "--min-time", "0.002", "--out", "out.csv")
SAMPLES = 3 * 2 * 12


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


def command_line(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""


class Survival(RunTest):
    def start(self, *words):
        return self.enterContext(subprocess.Popen(
            [POOLBENCH, *words], cwd=self.folder, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL))

    def sample_of(self, run):
        children = pathlib.Path(f"/proc/{run.pid}/task/{run.pid}/children")
        return wait_until(lambda: [pid for pid in children.read_text().split()
                                   if "take-sample" in command_line(pid)])[0]

    def assert_resumes(self, *words):
        out = self.folder / "out.csv"
        before = out.read_text()
        self.assertLess(len(self.rows()), SAMPLES)
        self.poolbench(*words, "--resume")
        self.assertTrue(out.read_text().startswith(before))
        rows = self.rows()
        self.assertEqual(len(rows), SAMPLES)
        self.assertEqual(len({(row["impl"], row["params"], row["round"]) for row in rows}), SAMPLES)
        self.assertEqual(len({(row["run"], row["seed"], row["status"]) for row in rows}), 1)

    def stop_midway(self, how):
        run, out = self.start(*WORDS), self.folder / "out.csv"
        wait_until(lambda: out.exists() and out.read_text().count("\n") > 3)
        run.send_signal(how)
        self.assertEqual(run.wait(), -how)

    def test_ctrl_c(self):
        self.stop_midway(signal.SIGINT)
        self.assert_resumes("run", "--out", "out.csv")

    def test_kill_and_no_details(self):
        self.stop_midway(signal.SIGKILL)
        (self.folder / "out.json").unlink()
        self.assert_resumes(*WORDS)

    def test_full_disk(self):
        done = self.poolbench(*WORDS, status=1, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (3000, 3000)))
        self.assertIn("--resume", done.stderr)
        self.assert_resumes(*WORDS)

    def test_no_sample_outlives_a_kill(self):
        run = self.start("run", *DIAL, "--impl", "dial:fault=2", "--workload", "fill")
        sample = self.sample_of(run)
        run.kill()
        self.assertTrue(wait_until(lambda: not command_line(sample)))

    def test_ctrl_c_leaves_no_descendant(self):
        run = self.start("run", *DIAL, "--impl", "dial:fault=9", "--workload", "fill")
        note = self.folder / "daemon.pid"
        daemon = int(wait_until(lambda: note.exists() and note.read_text()))
        run.send_signal(signal.SIGINT)
        run.wait()
        self.assertEqual(command_line(daemon), "")

    def test_time_spent_suspended_is_no_hang(self):
        run = self.start("run", "--impl", "flat", "--binding", "call", "--workload", "fill",
                         "--rounds", "1", "--min-time", "0.4", "--timeout", "4", "--out", "out.csv")
        both = run.pid, int(self.sample_of(run))
        for how, pause in (signal.SIGSTOP, 4.5), (signal.SIGCONT, 0):
            for pid in both:
                os.kill(pid, how)
            time.sleep(pause)
        self.assertEqual(run.wait(), 0)

    def test_samples_that_do_not_fit_together_run_apart(self):
        run = self.start("run", "--impl", "flat,baseline", "--binding", "call", "--workload",
                         "fill", "--rounds", "1", "--min-time", "0.3", "--out", "out.csv")
        os.kill(int(self.sample_of(run)), signal.SIGKILL)  # as the kernel would
        self.assertEqual(run.wait(), 0)
        self.assertEqual([row["status"] for row in self.rows()], ["ok", "ok"])

    def test_progress_fits_the_terminal(self):
        reader, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 30))
        subprocess.run([POOLBENCH, *WORDS], cwd=self.folder, stdout=subprocess.DEVNULL,
                       stderr=terminal, check=True)
        lines = re.findall(r" *\d+%[^\r]*", os.read(reader, 1 << 16).decode())
        self.assertEqual(max(map(len, lines)), 29)

    def test_closed_streams_leave_the_results_clean(self):
        for closed in ([2], [0, 2]):
            rows = self.measure("--workload", "fill", "--impl", "flat",
                                preexec_fn=lambda: [os.close(stream) for stream in closed])
            self.assertEqual([row["status"] for row in rows], ["ok", "ok"])

    def test_a_parent_that_ignores_its_children(self):
        rows = self.measure(*DIAL, "--impl", "dial,dial:fault=1", "--workload", "fill", status=1,
                            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertEqual([row["status"] for row in rows], ["ok", "crashed: SIGABRT"])

    def test_nothing_is_overwritten(self):
        for name in ("out.json", "out.csv"):
            (self.folder / name).write_text("mine")
            self.assert_refused(name, *WORDS)
            self.assert_refused(name, *WORDS, "--resume")
            self.assertEqual((self.folder / name).read_text(), "mine")
            (self.folder / name).unlink()

    def test_another_command_cannot_resume(self):
        self.measure("--workload", "alloc", "--impl", "flat", min_time=0.002)
        self.assert_refused("does not run", *WORDS, "--resume")

    def test_a_run_keeps_its_pinning_and_sample_time(self):
        words = ("--workload", "alloc", "--impl", "flat")
        rows = self.measure(*words, min_time=0.001)
        again = ("run", *words, "--rounds", 2, "--out", "out.csv", "--resume", "--min-time")
        self.assert_refused("--min-time was 0.001", *again, 0.002)
        self.assert_refused("--pin", *again, 0.001, "--pin", "none")
        self.assertEqual(self.rows(), rows)
        self.poolbench(*again, 0.001)
        self.assertEqual(len(self.rows()), 2 * len(rows))

    def test_shards_under_gnu_parallel(self):
        self.command("parallel", "--will-cite", "-j1", POOLBENCH, *WORDS[:-1], "part{}.csv",
                     "--shard", "{}/2", ":::", 1, 2)
        parts = [{row["params"] for row in self.rows(f"part{i}.csv")} for i in (1, 2)]
        self.assertEqual(parts, [{"size=1"}, {"size=2", "size=3"}])
        table = parse_csv(self.poolbench("compare", "part1.csv", "part2.csv", "--format",
                                         "csv").stdout)
        self.assertEqual(sorted(row["params"] for row in table if row["impl"] == "flat"),
                         ["size=1", "size=2", "size=3"])
