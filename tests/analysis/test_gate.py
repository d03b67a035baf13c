"""`poolbench compare --against`. test_error_rates.c has the statistics."""
import random

from driver import CommandTest, parse_csv
from synthetic import failed, samples, write

POOLS = {"baseline": 4, "dedup": 6, "flat": 1}


def run(pools=POOLS, machine=1, **fields):
    return list(samples({name: cost * machine for name, cost in pools.items()}, noise=0.002,
                        **fields))


class Gate(CommandTest):
    def gate(self, old, new, *words, status=0):
        return self.poolbench("compare", write(self.folder / "old.csv", old), "--against",
                              write(self.folder / "new.csv", new), "--fail-above", "5", *words,
                              status=status)

    def test_drift_passes_and_is_said(self):
        text = self.gate(run(), run(machine=1.4)).stdout
        self.assertRegex(text, r"Costs moved by \+(39|40)\.\d%")
        self.assertIn("The gate passes", text)

    def test_any_one_pool_can_fail_it(self):
        for name in POOLS:
            new = run({**POOLS, name: POOLS[name] * 1.2}, machine=1.4)
            for record in parse_csv(self.gate(run(), new, "--format=csv", status=1).stdout):
                guilty = record["impl"] == name
                self.assertEqual(record["regression"], str(int(guilty)))
                self.assertAlmostEqual(float(record["change_percent"]), 20 * guilty, delta=1)
                self.assertAlmostEqual(float(record["drift_percent"]), 40, delta=1)

    def test_a_change_below_the_limit_passes(self):
        self.assertRegex(self.gate(run(), run({**POOLS, "flat": 1.03})).stdout, "flat.*slower")

    def test_bindings_and_settings_do_not_vouch_for_their_pool(self):
        family = {"dedup": 6, "dedup/inline": 5, "dedup:look-back=1": 5}
        self.gate(run(family) + run({"none": 1}), run(family, 1.2) + run({"none": 1}), status=1)

    def test_the_floor_is_a_witness_only(self):
        self.gate(run({**POOLS, "none": 1}), run({**POOLS, "none": 2}))

    def test_a_pool_alone_in_its_scenario_is_judged_by_the_run(self):
        old = run() + run({"mine": 1}, workload="cold")
        self.gate(old, run(machine=1.3) + run({"mine": 1.3}, workload="cold"))
        self.gate(old, run() + run({"mine": 1.3}, workload="cold"), status=1)

    def test_a_single_pool_is_judged_as_measured(self):
        text = self.gate(run({"mine": 1}), run({"mine": 1.3}), status=1).stdout
        self.assertIn("Only one pool", text)

    def test_failed_and_unmatched_rows_are_listed(self):
        text = self.gate(run(), run({"baseline": 4, "flat": 1, "mine": 1})).stdout
        self.assertRegex(text, "(?s)Unmatched: dedup.*the old run.*Unmatched: mine.*the new run")
        broken = run()
        broken[0] = failed(broken[0])
        self.assertIn("Failed in the new run: baseline", self.gate(run(), broken, status=1).stdout)
        self.assertIn("Failed in the old run: baseline", self.gate(broken, run()).stdout)

    def test_row_order_does_not_matter(self):
        old, new = run(), run()
        expected = self.gate(old, new).stdout
        random.Random(1).shuffle(new)
        self.assertEqual(self.gate(old[::-1], new).stdout, expected)

    def test_hosts(self):
        self.assertIn("different hosts", self.gate(run(), run(machine=2, host="there")).stdout)
        there = run({**POOLS, "flat": 3}, host="there")
        self.assertIn("only in the new run", self.gate(run(), run() + there).stdout)

    def test_a_gate_that_can_find_nothing_does_not_pass(self):
        self.assertIn("too few rounds", self.gate(run(rounds=3), run(rounds=3), status=2).stderr)
        self.assertIn("in common", self.gate(run(), run(workload="cold"), status=2).stderr)
