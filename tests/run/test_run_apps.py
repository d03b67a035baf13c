"""The application workloads."""
import os

from driver import SOURCE, parse_csv
from runs import RunTest


class Apps(RunTest):
    def test_the_suite_ranks_the_pools(self):
        self.poolbench("run", "apps", "--rounds", "1", "--min-time", "0.0001", "--out", "r.csv")
        records = parse_csv(self.poolbench("compare", "r.csv", "--format=csv").stdout)
        self.assertEqual(list(dict.fromkeys(each["workload"] for each in records)),
                         ["mix", "binary-trees", "interpreter", "json"])
        for each in records:
            self.assertEqual(each["counting"], "biased" if "biased" in each["impl"] else "atomic")
            self.assertGreater(float(each["speedup"]), 0)

    def test_the_ends_of_their_ranges_with_every_count(self):
        for workload, *settings in (("mix", "size=1,3000", "largest=32,65536", "survive=0,100"),
                                    ("binary-trees", "depth=4,7"), ("json", "records=1,30"),
                                    ("interpreter", "length=1,2000"),
                                    ("survivors", "size=1,50", "pools=1,70", "one-in=0,1,7",
                                     "phases=1,64")):
            rows = self.measure("--impl", "flat,dedup", "--binding", "inline", "--workload",
                                workload, "--counting", "plain,biased", "--threads", "2", "--pin",
                                "none", *(word for each in settings for word in ("--set", each)))
            self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_mix_follows_its_parameters(self):
        for survive, deaths in (0, 1), (25, 0.75), (100, 0):
            [row] = self.measure("--impl", "flat", "--binding", "call", "--workload", "mix",
                                 "--set", "size=8192", "--set", f"survive={survive}",
                                 "--measure", "memory")
            self.assertAlmostEqual(float(row["drain_deaths"] or 0), deaths, delta=0.005)

    def test_survivors_outlive_every_pool(self):
        rows = self.measure("--impl", "flat", "--binding", "call", "--workload", "survivors",
                            "--set", "pools=20", "--set", "one-in=0,100,1000", "--measure",
                            "memory")
        self.assertEqual([row["drain_deaths"] for row in rows], ["1", "0.99", "0.999"])

    def test_a_pool_that_spoils_objects_is_found_out(self):
        self.command(os.environ["CC"], "-shared", "-fPIC", f"-I{SOURCE}/impls/include",
                     SOURCE / "tests/run/spoiler.c", "-o", "spoiler.so")
        rows = self.measure("--plugin", "spoiler.so", "--impl", "spoiler", "--workload",
                            "mix,binary-trees,json,interpreter,survivors", status=1)
        self.assertEqual({row["workload"]: row["status"] for row in rows}, {
            "mix": "failed: an object was overwritten, or died twice",
            "survivors": "failed: an object was overwritten, or died twice",
            "binary-trees": "failed: a tree has lost nodes",
            "json": "failed: the edited document is not the one that Jansson writes",
            "interpreter": "failed: the program gave a wrong answer"})
