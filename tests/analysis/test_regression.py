"""`poolbench compare --against`. test_error_rates.c has the statistics."""
import json
import random

from driver import CommandTest, parse_csv
from synthetic import COLUMNS, failed, samples, write

POOLS = {"baseline": 4, "dedup": 6, "flat": 1}


def run(pools=POOLS, machine=1, **fields):
    """With a control that follows the machine."""
    fields = {"format": 2, "control_ns": float(machine), **fields}
    return list(samples({name: cost * machine for name, cost in pools.items()}, noise=0.002,
                        **fields))


def format_1(pools, machine=1):
    return run(pools, machine, format=1, control_ns="")


class TwoRuns(CommandTest):
    def against(self, old, new, *words, status=0):
        old, new = (write(self.folder / name, rows, [*COLUMNS, "control_ns"])
                    for name, rows in (("old.csv", old), ("new.csv", new)))
        return self.poolbench("compare", old, "--against", new, "--fail-above", "5", *words,
                              status=status)

    def test_drift_passes_and_is_said(self):
        text = self.against(run(), run(machine=1.1)).stdout
        self.assertIn("the control moved by up to +10.0%", text)
        self.assertIn("The check passes", text)

    def test_too_much_drift_is_said_and_is_no_regression(self):
        text = self.against(run(), run({**POOLS, "flat": 2}, machine=1.4)).stdout
        self.assertIn("changed too much to judge", text)
        self.assertNotRegex(text, "REGRESSION|check passes")

    def test_every_table_asks_a_difference_to_clear_the_same_margin(self):
        def exact(cost):
            return [row for size in (1, 2, 3) for row in samples(
                {"baseline": 4, "flat": cost}, format=2, control_ns=1.0, params=f"size={size}")]

        for ratio, verdict in ((1.0005, "inconclusive"), (1.002, "slower"),
                               (0.9995, "inconclusive"), (0.998, "faster")):
            between = self.against(exact(4), exact(4 * ratio), "--format=csv").stdout
            within = self.poolbench("compare", "new.csv", "--format=csv").stdout
            for text in between, within:
                self.assertEqual({row["verdict"] for row in parse_csv(text)
                                  if row["impl"] == "flat"}, {verdict}, ratio)
            overview = self.poolbench("compare", "new.csv").stdout
            self.assertEqual(overview.count("~1") + overview.count("~0"),
                             3 * (verdict == "inconclusive"), ratio)

    def test_any_one_pool_can_fail_it(self):
        for name in POOLS:
            new = run({**POOLS, name: POOLS[name] * 1.2}, machine=1.1)
            for record in parse_csv(self.against(run(), new, "--format=csv", status=1).stdout):
                guilty = record["impl"] == name
                self.assertEqual(record["regression"], str(int(guilty)))
                self.assertAlmostEqual(float(record["change_percent"]), 20 * guilty, delta=1)
                self.assertAlmostEqual(float(record["drift_percent"]), 10, delta=1)

    def test_no_pool_is_blamed_or_excused_by_another(self):
        self.against(run(), run({"baseline": 2, "dedup": 3, "flat": 1}))
        self.against(run(), run({name: 1.27 * cost for name, cost in POOLS.items()}), status=1)

    def test_a_change_below_the_limit_passes(self):
        self.assertRegex(self.against(run(), run({**POOLS, "flat": 1.03})).stdout, "flat.*slower")

    def test_in_format_1_the_floor_is_the_control(self):
        pools = {**POOLS, "none": 1}
        self.against(format_1(pools), format_1(pools, machine=1.15))
        self.against(format_1(pools), format_1({**pools, "flat": 1.15}), status=1)

    def test_without_a_control_costs_are_judged_as_measured(self):
        text = self.against(format_1(POOLS), format_1(POOLS, machine=1.3), status=1).stdout
        self.assertIn("has no control", text)

    def test_a_pool_that_has_since_broken_a_rule_fails_it(self):
        (self.folder / "new.json").write_text(json.dumps({"format": 2, "left_out": [
            dict(impl="flat", reason="it breaks a rule", broke_rule=True)]}))
        self.against(run(), run({"baseline": 4, "dedup": 6}), status=1)

    def test_failed_and_unmatched_rows_are_listed(self):
        text = self.against(run(), run({"baseline": 4, "flat": 1, "mine": 1})).stdout
        self.assertRegex(text, "(?s)Unmatched: dedup.*the old run.*Unmatched: mine.*the new run")
        broken = run()
        broken[0] = failed(broken[0])
        self.assertIn("Failed in the new run: baseline",
                      self.against(run(), broken, status=1).stdout)
        self.assertIn("Failed in the old run: baseline", self.against(broken, run()).stdout)

    def test_row_order_does_not_matter(self):
        old, new = run(), run()
        expected = self.against(old, new).stdout
        random.Random(1).shuffle(new)
        self.assertEqual(self.against(old[::-1], new).stdout, expected)

    def test_hosts(self):
        self.assertIn("different hosts", self.against(run(), run(machine=2, host="there")).stdout)
        there = run({**POOLS, "flat": 3}, host="there")
        self.assertIn("only in the new run", self.against(run(), run() + there).stdout)

    def test_a_check_that_can_find_nothing_does_not_pass(self):
        self.assertIn("too few rounds", self.against(run(rounds=3), run(rounds=3), status=2).stderr)
        self.assertIn("in common", self.against(run(), run(workload="cold"), status=2).stderr)


class OneRun(CommandTest):
    def check(self, rows, status):
        return self.poolbench("compare", write(self.folder / "run.csv", rows), "--baseline", "old",
                              "--fail-above", "1", status=status).stdout

    def test_the_limit(self):
        for cost, status in (1.03, 1), (1.005, 0), (0.5, 0):
            self.check(samples({"old": 1, "new": cost}, noise=0.001), status)

    def test_a_failed_sample_fails_it(self):
        self.check([*samples({"old": 1}), *map(failed, samples({"new": 1}))], 1)

    def test_nothing_to_compare_is_no_pass(self):
        self.check(samples({"old": 1}), 2)
        self.check(samples({"old": 1, "new": 2}, rounds=3), 2)
