"""The sentence on what won, the means, the losses, and the filters."""
import json
import shutil

from driver import SOURCE, CommandTest, parse_csv
from synthetic import COLUMNS, failed, samples, write


def scenarios(*all_costs, **options):
    return [row for size, costs in enumerate(all_costs, 1)
            for row in samples(costs, params=f"size={size}", **options)]


class Answer(CommandTest):
    def compare(self, rows, *words, columns=COLUMNS):
        write(self.folder / "run.csv", rows, columns)
        return self.poolbench("compare", "run.csv", *words).stdout

    def sentences(self, rows, *words):
        return " ".join(self.compare(rows, *words).split())

    def test_the_winner_its_margins_and_its_loss(self):
        text = self.sentences(scenarios({"baseline": 8, "flat": 1, "vector": 8},
                                        {"baseline": 8, "flat": 4, "vector": 2}))
        self.assertTrue(text.endswith(
            "In the call binding, flat wins: it is 2.00x as fast as vector (2.00 to 2.00) over 2 "
            "scenarios, and 4.00x as fast as baseline (4.00 to 4.00). It loses in 1 scenario."
        ), text)
        self.assertIn("fill size=2 flat/call vector 2.00x 2.00 to 2.00", text)

    def test_each_binding_has_its_winner_and_the_floor_is_none(self):
        text = self.sentences(samples({"a": 1, "b": 2, "a/inline": 3, "b/inline": 1, "none": 0.1}))
        self.assertRegex(text, "inline binding, b wins: it is 3.00x.* call binding, a wins")

    def test_no_winner_is_named_without_proof(self):
        self.assertIn("no clear winner", self.sentences(samples({"a": 1, "b": 1}, noise=0.05)))
        self.assertIn("too few rounds to name", self.sentences(samples({"a": 1, "b": 2}, rounds=3)))
        self.assertIn("a was measured alone: 3.00 ns/op", self.sentences(samples({"a": 3})))
        self.assertIn("No pool has a timing", self.sentences(map(failed, samples({"a": 3}))))

    def test_missing_a_hard_scenario_does_not_win(self):
        easy = {"baseline": 8, "flat": 1, "shy": 1.25}
        text = self.sentences(scenarios(easy, easy, {"baseline": 8, "flat": 8}))
        self.assertIn("shy 6.40 6.40 to 6.40 2/3 flat 4.00", text)
        self.assertIn("flat wins: it is 1.25x as fast as shy (1.25 to 1.25) over 2 scenarios", text)

    def test_a_winner_that_crashed_is_said_to(self):
        rows = [*samples({"a": 1, "b": 2}), *map(failed, samples({"a": 1}, params="size=9"))]
        self.assertIn("Some of its samples FAILED", self.sentences(rows))

    def test_a_large_slowdown_is_in_words(self):
        self.assertIn("42,000x slower", self.compare(samples({"baseline": 1, "protected": 42000})))

    def test_exports_need_no_parsing(self):
        rows = scenarios(*[{"baseline": 4, "dedup:look-back=2": cost} for cost in (1, 4)],
                         noise=0.02)
        for row in rows[1::2]:
            row["counters"] = f"nodes={row['round']} share=-0.5"
        columns = [*COLUMNS, "counters"]
        records = json.loads(self.compare(rows, "--format=json", columns=columns))
        baseline, first, _, second = records
        self.assertEqual([second[name] for name in (
            "pool", "param_size", "setting_look_back", "counter_nodes", "counter_share",
            "mean_scenarios")], ["dedup", 2, 2, 6.5, -0.5, 2])
        self.assertIsNone(baseline["setting_look_back"])
        for end in "speedup", "low", "high":
            self.assertAlmostEqual(first[f"mean_{end}"], (first[end] * second[end]) ** 0.5)
        self.assertLess(first["ns_per_op_low"], first["ns_per_op"])
        table = parse_csv(self.compare(rows, "--format=csv", columns=columns))
        self.assertEqual([list(row) for row in table], [list(record) for record in records])
        self.assertRegex(self.compare(rows, columns=columns), r"nodes +share\n.*\n.* 6.50 +-0.500")

    def test_filters(self):
        pools = {"baseline": 4, "flat": 1, "flat/inline": 1, "dedup": 2, "dedup:look-back=1": 2,
                 "mine:step=1": 3}
        rows = [*samples(pools), *samples({"baseline": 4, "apr": 8}, workload="alloc")]
        for words, expected in [
            ("--impl FLAT,apr", "apr flat flat"), ("--impl dedup --impl mine", "dedup mine:step=1"),
            ("--impl dedup*", "dedup dedup:look-back=1"), ("--workload alloc", "apr baseline"),
            ("--binding inline", "flat"), ("--impl dedup --baseline baseline --workload fill",
                                           "baseline dedup"),
        ]:
            records = parse_csv(self.compare(rows, "--format=csv", *words.split()))
            self.assertEqual(" ".join(record["impl"] for record in records), expected, words)
        for cause, words in [("did you mean 'flat'", "--impl flta"),
                             ("unknown workload", "--workload x"),
                             ("no result has", "--impl apr --workload fill")]:
            self.assert_refused(cause, "compare", "run.csv", *words.split())
            self.assert_refused(cause, "plot", "run.csv", "--out=report", *words.split())

    def test_a_filter_holds_for_both_runs(self):
        write(self.folder / "new.csv", samples({"a": 1, "b": 2}))
        words = "--against=new.csv", "--fail-above=5"
        self.assertIn("check passes", self.compare(samples({"a": 1, "b": 1}), *words, "--impl=a"))
        self.poolbench("compare", "run.csv", *words, "--impl=b", status=1)


class Run(CommandTest):
    def measure(self, pools, *words):
        return self.poolbench("run", "--impl", pools, "--workload=push-pop", "--binding=call",
                              "--rounds=1", "--min-time=0.0001", "--out=a b.csv", *words).stdout

    def test_a_large_run_ends_in_forty_lines(self):
        text = self.measure(",".join(f"dedup:look-back={n}" for n in range(45)))
        self.assertLessEqual(len(text.splitlines()), 40)
        self.assertRegex(text, r"(?s)poolbench compare 'a b.csv'.*and \d+ more.*The answer")

    def test_a_run_of_a_trace_still_ends_with_its_gain(self):
        trace = SOURCE / "workloads/traces/xmlparse.trace"
        pools = ",".join(f"dedup:look-back={n}" for n in range(30))
        text = self.poolbench("run", "--trace", trace, "--impl", pools, "--binding=call",
                              "--rounds=1", "--min-time=0.0001", "--out=t.csv").stdout
        self.assertLessEqual(len(text.splitlines()), 40)
        self.assertRegex(" ".join(text.split()), r"would (save|add) about \S+, which is \w+\.$")

    def test_a_baseline_is_checked_before_measuring(self):
        self.assert_refused("unknown baseline 'flta'", "run", "--impl=flat", "--baseline=flta")
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertIn("speedups over flat/call", self.measure("baseline,flat", "--baseline=flat"))


class BenchScript(CommandTest):
    def bench(self, build, status):
        for name, text in {"scripts/setup.sh": "echo chatter", "scripts/build.sh": build,
                           "build/bin/poolbench": 'echo "$@"'}.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"#!/bin/sh\n{text}\n")
            path.chmod(0o755)
        done = self.command(shutil.copy(SOURCE / "scripts/bench.sh", self.folder / "scripts"),
                            status=status)
        return done.stdout + done.stderr

    def test_only_a_failed_step_is_shown(self):
        self.assertNotIn("chatter", self.bench("echo chatter >&2", 0))
        text = self.bench("echo no compiler >&2; exit 3", 3)
        self.assertIn("no compiler", text)
        self.assertNotRegex(text, "chatter|--out")
