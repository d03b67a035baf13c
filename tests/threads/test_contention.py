"""The workloads whose objects cross threads, through the real command line."""
from driver import BUILD, CommandTest, parse_csv

WORKLOADS = ["shared", "handoff", "false-sharing", "weak"]
BRIEFLY = ["--threads", "4", "--pin", "none", "--rounds", "1", "--min-time", "0.0002",
           "--out", "rows.csv"]


class ContentionTest(CommandTest):
    def rows(self, *words, status=0):
        self.poolbench("run", *words, *BRIEFLY, status=status)
        return parse_csv((self.folder / "rows.csv").read_text())

    def test_the_suite_proves_its_work_under_every_count_that_applies(self):
        rows = self.rows("contention", "--impl", "baseline,flat", "--binding", "inline")
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        for workload in WORKLOADS:
            private = {"plain"} if workload == "false-sharing" else set()
            self.assertEqual({row["counting"] for row in rows if row["workload"] == workload},
                             {"atomic", "biased"} | private)
        for row in rows:
            shares = [float(share) for share in row["thread_shares"].split()]
            self.assertEqual(len(shares), 4)
            self.assertAlmostEqual(sum(shares), 1, delta=0.03)

    def test_one_lost_release_fails_every_proof(self):
        rows = self.rows("--plugin", BUILD / "tests/threads/leaky_pool.so", "--impl", "leaky",
                         "--workload", ",".join(WORKLOADS), "--counting", "atomic,biased",
                         status=1)
        self.assertEqual(len(rows), 2 * len(WORKLOADS))
        for row in rows:
            self.assertRegex(row["status"], "missing|died|outlived")
            self.assertEqual(row["ns_per_op"], "")

    def test_plain_counts_on_shared_objects_are_refused(self):
        for workload in ["shared", "handoff", "weak"]:
            self.assert_refused("cannot be plain",
                                "run", "--workload", workload, "--counting", "plain")
