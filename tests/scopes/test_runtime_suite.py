"""`poolbench run runtime`: every sample must prove its work."""
from driver import CommandTest, parse_csv

WORKLOADS = {"return-value", "blocks", "run-loop", "worker-queue", "temporaries", "transactions",
             "defer", "fibers"}


class RuntimeSuiteTest(CommandTest):
    def rows(self, *options):
        self.poolbench("run", "runtime", "--rounds", 1, "--min-time", 0.0002, "--out", "run.csv",
                       *options)
        rows = parse_csv((self.folder / "run.csv").read_text())
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        return rows

    def test_every_workload_runs_on_pools_and_plugins(self):
        pools = "baseline", "dedup", "guarded", "flat", "objc"
        without_stacks = {("fibers", "objc", "inline"), ("fibers", "objc", "call")}
        rows = self.rows("--impl", ",".join(pools))
        self.assertEqual({(row["workload"], row["impl"], row["binding"]) for row in rows},
                         {(workload, pool, binding) for workload in WORKLOADS for pool in pools
                          for binding in ("inline", "call")} - without_stacks)

    def test_peaks_follow_draining_and_elision(self):
        rows = self.rows("--impl", "flat", "--binding", "call", "--counting", "biased",
                         "--measure", "memory", "--workload", "temporaries,return-value")
        peaks = {row["params"]: int(row["pool_peak_entries"]) for row in rows}
        for every in 1, 10, 100, 1000, 10000, 100000:
            self.assertEqual(peaks[f"size=100000 every={every}"], every)
        self.assertEqual((peaks["size=256 elision=0"], peaks["size=256 elision=1"]), (256, 0))
