"""What a recorded program would gain, from results with known answers."""
from driver import CommandTest, parse_csv
from synthetic import COLUMNS, samples, write

REPLAY = dict(format=2, workload="replay", params="trace=app@1", counting="atomic")
RECORDED = dict(role="recorded", allocator="system", in_scenario="allocator=jemalloc",
                program_ns=1000, pool_alone_ns=12, replay_ns=8)


class Gains(CommandTest):
    def compare(self, pools, *words, **recorded):
        rows = [*samples({"gnustep:as-recorded": 220}, **REPLAY, **{**RECORDED, **recorded}),
                *samples(pools, **REPLAY)]
        write(self.folder / "r.csv", rows, [*COLUMNS, *RECORDED.keys() - COLUMNS])
        return self.poolbench("compare", "r.csv", *words).stdout

    def test_the_sentence_comes_last(self):
        text = " ".join(self.compare({"dedup": 150, "flat": 130}).split())
        self.assertIn("own loop is 3.6% of the cost", text)
        self.assertTrue(text.endswith(
            "app@1, which ran on gnustep with the system allocator: pools are about 1.2% of this "
            "run; counting and allocation 20%; flat (call, atomic, jemalloc) would save about "
            "9.0%."), text)
        self.poolbench("plot", "r.csv", "--out", "report")
        self.assertRegex((self.folder / "report/index.html").read_text(),
                         r"<section id=answer>\s*<p class=lead>app@1, [^<]*would save about 9.0%")

    def test_every_contender_has_its_saving(self):
        records = parse_csv(self.compare({"dedup": 150, "slow": 240}, "--format=csv"))
        self.assertEqual({each["impl"]: each["program_saving"] for each in records},
                         {"dedup": "0.07", "slow": "-0.02", "gnustep:as-recorded": ""})

    def test_no_gain_is_not_called_one(self):
        self.assertIn("would add about 2.0%.", " ".join(self.compare({"slow": 240}).split()))
        self.assertIn("which is inconclusive", " ".join(self.compare({"same": 220}).split()))

    def test_the_recorded_program_is_neither_baseline_nor_regression(self):
        self.assertIn("speedup over flat/call", self.compare({"flat": 130}))
        self.assertIn("The check passes", self.compare({"old": 130, "new": 130}, "--baseline=old",
                                                       "--fail-above=1"))
