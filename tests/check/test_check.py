"""poolbench check, and how it keeps broken pools out of a run."""
import os

from driver import BUILD, CommandTest, parse_csv

FAULTY = BUILD / "tests/check/faulty.so"
ONE_ENTRY = ["push", "autorelease a new object", "pop"]
BRIEF_RUN = ["run", "--plugin", FAULTY, "--workload", "fill", "--set", "size=4", "--threads", "1",
             "--rounds", "1", "--min-time", "0.001", "--out", "out.csv"]

# fault: the rule it breaks, words from the message, and the smallest sequence if that is plain.
FAULTS = {
    "releases_at_once": ("no-early-release", "early", ONE_ENTRY[:2]),
    "releases_at_push": ("no-early-release", "early", ONE_ENTRY[:2] + ["push"]),
    "skips_oldest": ("exactly-once", "not been released", ONE_ENTRY),
    "releases_twice": ("exactly-once", "more than once", ONE_ENTRY),
    "merges_repeats": ("exactly-once", "1 too few", None),
    "crashes": ("exactly-once", "crashed", ONE_ENTRY),
    "hangs": ("exactly-once", "hung", None),
    "exits": ("exactly-once", "exited", ["push", "pop"]),
    "pops_everything": ("nesting", "pool inside its own", ONE_ENTRY[:2] + ["push", "pop"]),
    "pops_only_the_top": ("nesting", "not been released", None),
    "fixed_size": ("growth", "4097 times", None),
    "fixed_depth": ("growth", "too deep", None),
    "early_when_large": ("growth", "early", None),
    "drains_a_snapshot": ("re-entrancy", "whose dealloc autoreleases 1 more", None),
    "keeps_top_in_a_register": ("re-entrancy", "whose dealloc autoreleases 1 more", None),
    "rare_sequence": ("model", "pop the outermost of the 2 newest pools", None),
    "shared_by_threads": ("threads", "another thread's entry", None),
    "thread_end_forgets_others": ("thread-hooks", "not been released", None),
    "batch_skips_first": ("batches", "not been released", None),
    "switch_keeps_depth": ("stacks", "two stacks", None),
    "takes_any_setting": ("settings", "misspelt", None),
    "hides_its_bytes": ("bytes-held", "0 bytes", None),
    "drain_all_leaves_one": ("drain-all", "not been released", None),
    "always_open": ("is-open", "is_open was wrong", None),
    "walk_skips_one": ("walk", "the walk showed", None),
    "moves_repeats_up": ("newest-first", "before the newer entry", None),
    "drops_deferred": ("defer", "defer the release", None),
    "claims_anything": ("return-values", "not offered", None),
    "oldest_first": ("newest-first", "before the newer entry 2", None),
    "leaks_at_thread_exit": ("thread-exit", "thread had ended", None),
    "ignores_bad_tokens": ("bad-tokens", "instead of stopping", None),
    "reuses_tokens": ("stale-tokens", "last popped", None),
}


def having(fault):
    return {**os.environ, "FAULT": fault}


def outcomes(report):
    return {line[15:].split()[0]: line[:15].strip() for line in report.splitlines()
            if line.startswith(("  ok", "  FAILED", "  not promised"))}


class Check(CommandTest):
    def check(self, fault, status):
        return self.poolbench("check", "--plugin", FAULTY, env=having(fault), status=status).stdout

    def test_every_shipped_pool_passes(self):
        headings = [line for line in self.poolbench("check").stdout.splitlines()
                    if line[:1].strip()]
        shipped = sorted(path.stem for path in BUILD.glob("lib*/**/poolbench/pools/*.so"))
        self.assertLessEqual({"flat", "protected", "vector", "none"}, set(shipped))
        self.assertEqual([heading.split(",")[0] for heading in headings],
                         [f"{name}: {'not a pool' if name == 'none' else 'passed'}"
                          for name in shipped])

    def test_a_sound_pool_passes_and_every_rule_has_a_fault_that_breaks_it(self):
        self.assertEqual(outcomes(self.check("", 0)),
                         {rule: "ok" for rule, _, _ in FAULTS.values()})

    def test_each_fault_is_named_with_a_small_sequence(self):
        for fault, (rule, words, sequence) in FAULTS.items():
            with self.subTest(fault):
                report = self.check(fault, 1)
                self.assertIn(f"faulty: FAILED, breaks the rule '{rule}'", report)
                self.assertIn(words, report)
                steps = [line.strip() for line in report.splitlines() if line.startswith(" " * 8)]
                if sequence:
                    self.assertEqual(steps, sequence)
                elif fault != "hangs":
                    self.assertIn(len(steps), range(1, 11))

    def test_a_slow_pool_gets_smaller_sequences(self):
        self.assertIn("It is slow", self.check("slow", 0))

    def test_a_promise_not_made_is_not_checked(self):
        found = outcomes(self.poolbench("check", "--impl", "vector", "--seed", "7").stdout)
        self.assertEqual((found["newest-first"], found["bad-tokens"]), ("ok", "not promised"))

    def test_settings_are_checked(self):
        names = ["baseline:page-size=256", "dedup:look-back=1", "dedup:look-back=0"]
        report = self.poolbench("check", "--impl", ",".join(names)).stdout
        for name in names:
            self.assertIn(f"{name}: passed", report)

    def test_bad_usage(self):
        self.assert_refused("did you mean 'flat'", "check", "--impl", "flta")
        self.assert_refused("absent.so", "check", "--plugin", "absent.so")
        self.assert_refused("--plugin FILE", "check", "mine.so")
        self.assert_refused("--seed", "check", "--seed", "x")


class Admission(CommandTest):
    def timed(self):
        return {row["impl"] for row in parse_csv((self.folder / "out.csv").read_text())}

    def test_a_broken_plugin_gets_no_timing_and_the_others_do(self):
        done = self.poolbench(*BRIEF_RUN, "--impl", "flat", env=having("drains_a_snapshot"),
                              status=1)
        self.assertIn("re-entrancy", done.stderr)
        self.assertIn("whose dealloc", done.stderr)
        self.assertEqual(self.timed(), {"flat"})

    def test_a_broken_plugin_alone(self):
        done = self.poolbench(*BRIEF_RUN, "--impl", "faulty", env=having("crashes"), status=1)
        self.assertIn("exactly-once", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_broken_promise_does_not_stop_the_timing(self):
        self.poolbench(*BRIEF_RUN, "--impl", "flat", env=having("oldest_first"))
        self.assertEqual(self.timed(), {"flat", "faulty"})
