"""`poolbench compare` on results with known answers."""
import json

from driver import CommandTest, parse_csv
from synthetic import ALL_COLUMNS, extras, failed, samples, write


class Compare(CommandTest):
    def compare(self, rows, *words, **options):
        write(self.folder / "run.csv", rows, **options)
        return self.poolbench("compare", "run.csv", *words).stdout

    def records(self, rows, *words):
        return {f"{record['impl']}/{record['binding']}": record
                for record in parse_csv(self.compare(rows, "--format", "csv", *words))}

    def assert_fields(self, record, **expected):
        self.assertEqual({name: record[name] for name in expected}, expected)

    def test_verdicts(self):
        found = self.records(samples({"baseline": 4, "baseline/inline": 4, "flat": 1, "dedup": 8,
                                      "none": 0.5}))
        self.assert_fields(found["flat/call"], speedup="4", low="4", high="4", verdict="faster",
                           baseline="baseline", baseline_binding="call", ns_per_op="1", fill_ns="")
        self.assert_fields(found["dedup/call"], speedup="0.5", verdict="slower")
        self.assert_fields(found["baseline/inline"], reason="the baseline")
        self.assert_fields(found["none/call"], speedup="8", verdict="inconclusive",
                           reason="the floor, not a pool")

    def test_pairing_sees_through_a_restless_machine(self):
        rows = [{**row, "ns_per_op": row["ns_per_op"] * row["round"]}
                for row in samples({"baseline": 1.03, "flat": 1})]
        self.assert_fields(self.records(rows)["flat/call"], speedup="1.03", verdict="faster")

    def test_rounds_may_count_from_zero(self):
        rows = list(samples({"baseline": 2, "flat": 1}))
        self.assertEqual(self.records([{**row, "round": row["round"] - 1} for row in rows]),
                         self.records(rows))

    def test_rounds_needed_grow_with_the_table(self):
        two = self.records(samples({"a": 2, "b": 1}, rounds=6))
        three = self.records(samples({"a": 2, "b": 1, "c": 1}, rounds=6))
        self.assert_fields(two["b/call"], verdict="faster")
        self.assert_fields(three["b/call"], speedup="2", low="", verdict="inconclusive",
                           reason="too few rounds: 6 of 7")

    def test_choice_of_baseline(self):
        rows = list(samples({"none": 1, "z/inline": 2, "z": 4, "a/inline": 8}))
        for words, speedup in [((), "0.25"), (("--baseline", "Z/call"), "0.5"),
                               (("--baseline", "a"), "1")]:
            self.assert_fields(self.records(rows, *words)["a/inline"], speedup=speedup)
        self.assert_refused("unknown baseline 'zz'", "compare", "run.csv", "--baseline", "zz")
        self.assert_refused("no binding 'call' of 'a'", "compare", "run.csv", "--baseline=a/call")

    def test_bindings_are_not_crossed_by_default(self):
        found = self.records(samples({"baseline": 4, "baseline/inline": 2, "flat/inline": 1}))
        self.assert_fields(found["flat/inline"], speedup="2", baseline_binding="inline")
        found = self.records(samples({"baseline": 4, "flat/inline": 1}))
        self.assert_fields(found["flat/inline"], speedup="")

    def test_a_workload_without_a_pool_is_no_part_of_a_mean(self):
        rows = [row for size in (1, 2, 3)
                for row in samples({"baseline": 4, "flat": 1}, params=f"size={size}")]
        text = self.compare([*rows, *samples({"baseline": 5, "flat": 5}, workload="bare-malloc")])
        self.assertRegex(text, r"mean.* 4\.00")

    def test_two_builds_are_never_one_median(self):
        for name, cost in ("gcc", 1), ("clang", 2):
            write(self.folder / f"{name}.csv", samples({"baseline": 4, "flat": cost}, run=name))
            (self.folder / f"{name}.json").write_text(json.dumps(
                {"run": name, "build": {"compiler": f"{name} 12"}}))
        done = self.poolbench("compare", "gcc.csv", "clang.csv", "--format=csv")
        self.assertEqual(sorted((row["impl"].split("-")[0], row["speedup"])
                                for row in parse_csv(done.stdout) if "flat" in row["impl"]),
                         [("flat@clang", "2"), ("flat@gcc", "4")])
        self.assertIn("clang 12", done.stderr)

    def test_runs_and_hosts_do_not_pair(self):
        for other, reason in [({"run": "second"}, "no round shared with the baseline"),
                              ({"host": "there"}, "the baseline was not measured here")]:
            found = self.records([*samples({"baseline": 2}), *samples({"flat": 1}, **other)])
            self.assert_fields(found["flat/call"], speedup="", reason=reason)

    def test_hosts_stay_apart(self):
        text = self.compare([*samples({"baseline": 2, "flat": 1}),
                             *samples({"baseline": 2, "flat": 4}, host="there")])
        self.assertRegex(text, r"(?s)on here\n.*faster.*on there\n.*slower.*several hosts")

    def test_runs_of_one_host_add_up_but_repeats_do_not(self):
        first = list(samples({"baseline": 2, "flat": 1}, rounds=3))
        second = [{**row, "run": "second"} for row in first]
        self.assert_fields(self.records(first + second)["flat/call"], pairs="6", verdict="faster")
        self.assert_fields(self.records(first, "run.csv")["flat/call"], pairs="3")
        write(self.folder / "edited.csv", [{**first[0], "ns_per_op": 3}])
        self.assert_refused("two results for round 1", "compare", "run.csv", "edited.csv")

    def test_failed_and_left_out_pools_are_shown(self):
        (self.folder / "run.json").write_text(json.dumps({
            "warnings": ["a busy machine"],
            "left_out": [dict(impl="protected", workload="fill", params="size=256", reason="slow"),
                         dict(impl="apr", workload="cold", params="", reason="cannot")]}))
        text = self.compare([*samples({"baseline": 2}), *map(failed, samples({"mine": 1}))])
        for expected in (r"mine +call +failed: crashed: SIGSEGV", "12 of 12 samples",
                         r"protected +left out", "protected: slow", "apr on cold: cannot",
                         "Warning: a busy machine"):
            self.assertRegex(text, expected)

    def test_failed_is_said_once(self):
        rows = [{**failed(row), "status": "failed: a leak"} for row in samples({"mine": 1})]
        self.assert_fields(self.records(rows)["mine/call"], reason="failed: a leak")

    def test_optional_figures_are_shown(self):
        rows = samples({"flat": 4}, more=extras, threads=2, thread_shares="0.75 0.25")
        text = self.compare(rows, columns=ALL_COLUMNS)
        for expected in (r"1.00 +3.00 +100 ns +2.00 us +30.0 us +4.00 ms", r"500 +75% 25%",
                         r"1,024 +12.0 KiB +0 B +3.00 MiB +7.00 +2.00", r"12.0 +30.0"):
            self.assertRegex(text, expected)

    def test_a_large_table_fits_a_terminal(self):
        pools = {"baseline": 4, "protected": 12345, **{f"dedup:look-back={n}": 5 for n in range(9)}}
        rows = [row for size in range(20) for threads in (1, 2) for row in samples(
            pools, 15, 0.02, more=extras, params=f"distinct=1 size={size}", threads=threads,
            thread_shares="0.5 0.5")]
        lines = self.compare(rows, columns=ALL_COLUMNS).splitlines()
        self.assertLessEqual(max(map(len, lines)), 100, max(lines, key=len))

    def test_names_stay_text(self):
        name = '=<b>|*"\x1b[31m'
        rows = list(samples({"baseline": 2, name: 1}))
        self.assertIn(f"'{name}/call", self.records(rows))
        records = json.loads(self.compare(rows, "--format=json"))
        self.assertIn(name, [each["impl"] for each in records])
        self.assertIn(r'| =&lt;b&gt;\|\*" \[31m |', self.compare(rows, "--format=markdown"))
        self.assertNotIn("\x1b", self.compare(rows))

    def test_bad_usage(self):
        for cause, *words in [("name a results file",), ("unknown format", "a", "--format=cvs"),
                              ("needs a second run", "a", "--fail-above=5"),
                              ("takes a percentage", "a", "--against=b", "--fail-above=-1"),
                              ("takes a percentage", "a", "--against=b", "--fail-above=")]:
            self.assert_refused(cause, "compare", *words)
