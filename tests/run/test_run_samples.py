"""What a sample measures, and what becomes of one that goes wrong."""
import json
import os
import re

from driver import BUILD, SOURCE
from runs import CPUS, DIAL, RunTest, needs_jemalloc, needs_two_cpus

BASIC = ("push-pop,fill,batch,repeat,alloc,bare-malloc,cold,nested,page-edge,reentrant,spike,"
         "thread-churn")


class Figures(RunTest):
    def check_known_cost(self, threads):
        """A busy machine can only add time, so the cost has a floor and a distant ceiling."""
        wait = 20_000
        rows = self.measure(*DIAL, "--impl", f"dial:wait={wait}", "--workload", "fill", "--set",
                            "size=10", "--threads", threads, rounds=9, min_time=0.002)
        for row in rows:
            ops, seconds = float(row["ops"]), float(row["seconds"])
            self.assertEqual(ops % (10 * threads), 0)
            self.assertGreaterEqual(float(row["ns_per_op"]), wait)
            self.assertAlmostEqual(float(row["ops_per_second"]) * seconds / ops, 1, places=5)
            self.assertAlmostEqual(float(row["ns_per_op"]) * ops / threads / seconds / 1e9, 1,
                                   places=5)
            self.assertEqual(len(set(row["cpus"].split())), threads)
        self.assertLess(min(float(row["ns_per_op"]) for row in rows), 100 * wait)

    def test_units_on_one_thread(self):
        self.check_known_cost(1)

    @needs_two_cpus
    def test_totals_on_two_threads(self):
        self.check_known_cost(2)

    def test_every_basic_workload_proves_its_work_on_every_pool(self):
        rows = self.measure("--workload", BASIC, "--set", "size=600", "--counting",
                            "plain,atomic,biased", "--impl", "baseline,dedup,guarded,flat",
                            min_time=0.0001)
        self.assertEqual(len(rows), 12 * 3 * 4 * 2)
        self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_a_pool_may_have_large_thread_local_arrays(self):
        [row] = self.measure("--plugin", BUILD / "tests/run/big_tls.so", "--impl", "big",
                             "--workload", "fill")
        self.assertEqual(row["status"], "ok")

    def test_unmeasured_figures_are_empty(self):
        [row] = self.measure("--workload", "fill", "--impl", "flat", "--binding", "call")
        self.assertEqual((row["params"], row["pause_p50_ns"], row["pool_peak_bytes"]),
                         ("size=256", "", ""))

    def test_pauses_are_the_pops(self):
        [row] = self.measure(*DIAL, "--impl", "dial:pause=50000", "--workload", "fill",
                             "--measure", "pauses", min_time=0.002)
        self.assertGreater(float(row["pause_p50_ns"]), 49_000)
        self.assertGreaterEqual(float(row["pause_max_ns"]), float(row["pause_p50_ns"]))
        self.assertEqual(row["pause_p999_ns"], "", "too few pops for that percentile")

    @needs_jemalloc
    def test_memory_of_a_known_pool(self):
        [row] = self.measure("--impl", "baseline", "--binding", "call", "--workload", "fill",
                             "--set", "size=1100", "--measure", "memory")
        figures = [row[name] for name in ("pool_peak_entries", "pool_peak_bytes",
                                          "pool_kept_bytes", "heap_peak_bytes")]
        self.assertEqual(figures, ["1100", "12288", "4096", "12288"])

    @needs_jemalloc
    def test_the_heap_over_time_is_a_saw_tooth(self):
        for every, teeth in (1000, 8), (2, None):
            [row] = self.measure("--impl", "vector", "--binding", "call", "--workload",
                                 "temporaries", "--set", "size=4000", "--set", f"every={every}",
                                 "--measure", "memory")
            numbers = [int(word) for word in row["heap_timeline"].split()]
            moments, heap = numbers[::2], numbers[1::2]
            drops = [high - low for high, low in zip(heap, heap[1:]) if low < high]
            self.assertEqual((moments, moments[-1]), (sorted(moments), 8000))
            self.assertEqual((max(heap), row["drain_deaths"]), (int(row["heap_peak_bytes"]), "1"))
            self.assertEqual(set(drops), {32 * every})
            self.assertLessEqual(len(heap), 256)
            if teeth:
                self.assertEqual(len(drops), teeth)

    @needs_jemalloc
    def test_allocators_are_the_samples_own(self):
        rows = self.measure("--impl", "flat", "--binding", "call", "--workload", "alloc",
                            "--allocator", "jemalloc,system,nursery,mimalloc", "--measure",
                            "memory", env={**os.environ, "LD_PRELOAD": "libjemalloc.so.2"})
        self.assertEqual({row["allocator"]: bool(row["heap_peak_bytes"]) for row in rows},
                         {"jemalloc": True, "system": False, "nursery": False, "mimalloc": False})

    @needs_jemalloc
    def test_a_sample_notices_the_wrong_allocator(self):
        for name in "jemalloc", "mimalloc":
            (self.folder / f"lib{name}.so.2").write_text("not a library")
        rows = self.measure("--impl", "flat", "--binding", "call", "--workload", "fill",
                            "--allocator", "jemalloc,mimalloc", status=1,
                            env={**os.environ, "LD_LIBRARY_PATH": str(self.folder)})
        self.assertEqual(len(rows), 2)
        for row in rows:
            self.assertRegex(row["status"], f"asked for the {row['allocator']} allocator, .*libc")

    @needs_jemalloc
    def test_a_jemalloc_without_aligned_alloc(self):
        """As conda-forge builds it. This one stops if it is given a block that is not its own."""
        self.command(os.environ["CC"], "-shared", "-fPIC", SOURCE / "tests/run/partial_malloc.c",
                     "-o", "libjemalloc.so.2")
        rows = self.measure("--impl", "baseline,guarded", "--workload", "spike", "--set",
                            "size=9000", "--counting", "biased",
                            env={**os.environ, "LD_LIBRARY_PATH": str(self.folder)})
        self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_only_a_called_cost_is_split_into_fill_and_drain(self):
        rows = self.measure("--impl", "flat", "--workload", "fill", "--measure", "pauses",
                            "--binding", "inline")
        self.assertEqual([(row["fill_ns"], bool(row["pause_p50_ns"])) for row in rows],
                         [("", True)])

    def test_pool_bytes_include_guard_pages(self):
        [row] = self.measure("--impl", "guarded", "--binding", "call", "--workload", "fill",
                             "--measure", "memory")
        self.assertEqual(int(row["pool_peak_bytes"]), 8 * os.sysconf("SC_PAGESIZE"))

    def test_the_floor_holds_no_entries(self):
        rows = self.measure("--impl", "none", "--workload", "fill", "--measure", "memory")
        self.assertEqual({row["pool_peak_entries"] for row in rows}, {"0"})

    def test_every_shipped_pool_has_both_bindings(self):
        rows = self.measure("--impl", "all", "--workload", "push-pop")
        pools = {row["impl"] for row in rows}
        self.assertIn("vector", pools)
        self.assertEqual(len(rows), 2 * len(pools))

    def test_a_missing_binding_is_said_once(self):
        self.measure(*DIAL, "--impl", "flat,dial", "--workload", "fill", "--set", "size=1,2,3")
        self.assertEqual(self.done.stderr.count("no inline binding"), 1)
        self.assertEqual(self.done.stdout.count("no inline binding"), 1)

    def test_every_direct_contender_proves_its_work(self):
        names = {path.stem for path in BUILD.glob("lib*/**/poolbench/direct/*.so")}
        rows = self.measure("--impl", ",".join(names), "--workload",
                            "fill,alloc,return-value,block-copy,binary-trees",
                            "--set", "kind=0,1,2")
        self.assertIn("flat-ungated", names)
        self.assertEqual({(row["impl"], row["status"]) for row in rows},
                         {(name, "ok") for name in names})

    def test_samples_stay_inside_taskset(self):
        rows = self.measure("--impl", "flat", "--workload", "fill", "--threads", "sweep",
                            preexec_fn=lambda: os.sched_setaffinity(0, CPUS[-1:]))
        self.assertEqual({row["cpus"] for row in rows}, {str(CPUS[-1])})

    @needs_two_cpus
    def test_a_cpu_list_keeps_its_order(self):
        rows = self.measure("--impl", "flat", "--workload", "fill", "--threads", 2, "--pin",
                            f"{CPUS[1]},{CPUS[0]}")
        self.assertEqual({row["cpus"] for row in rows}, {f"{CPUS[1]} {CPUS[0]}"})

    def test_unpinned_threads_may_outnumber_the_cpus(self):
        rows = self.measure("--impl", "flat", "--workload", "fill", "--pin", "none", "--threads",
                            len(CPUS) + 1)
        self.assertEqual(len(rows[0]["cpus"].split()), len(CPUS) + 1)

    def test_the_recorded_command_repeats_the_run(self):
        first = self.measure("--impl", "flat,dedup:look-back=1", "--workload", "fill", rounds=4)
        command = json.loads((self.folder / "out.json").read_text())["command"]
        self.poolbench(*command.split()[1:], "--out", "again.csv")
        order = [[(row["impl"], row["binding"], row["round"]) for row in rows]
                 for rows in (first, self.rows("again.csv"))]
        self.assertEqual(*order)

    def test_a_slow_pool_is_left_out_and_said(self):
        rows = self.measure("quick", "--workload", "fill", "--set", "size=1,100k", "--threads", 1)
        self.assertEqual({row["params"] for row in rows if row["impl"] == "protected"}, {"size=1"})
        self.assertRegex(self.done.stderr, "left out: protected .* fill size=100000")
        self.assertTrue(re.search("protected.*too slow", self.done.stdout))


class Failures(RunTest):
    def check_fault(self, fault, status, workload="fill", rounds=2):
        rows = self.measure(*DIAL, "--impl", f"flat,dial:fault={fault}", "--binding", "call",
                            "--workload", workload, "--timeout", 1 if "timeout" in status else 60,
                            rounds=rounds, status=1)
        self.assertEqual([row["status"] for row in rows if row["impl"] == "flat"], ["ok"] * rounds)
        failed = [row for row in rows if row["impl"] != "flat"]
        self.assertEqual(len(failed), rounds)
        for row in failed:
            self.assertRegex(row["status"], status)
            self.assertEqual((row["ns_per_op"], row["ops"], row["seconds"]), ("", "", ""))

    def test_crash(self):
        self.check_fault(1, "^crashed: SIGABRT")

    def test_hang(self):
        self.check_fault(2, "^timeout", rounds=30)

    def test_leak_fails_every_proof(self):
        for workload in BASIC.replace("bare-malloc,", "").replace("cold,", "").split(","):
            with self.subTest(workload):
                self.check_fault(3, "^failed: .*(missing|died)", workload, rounds=1)

    def test_work_put_off_to_the_untimed_pop(self):
        for workload in "fill", "alloc", "nested":
            self.check_fault(8, "^failed: .*(missing|died)", workload, rounds=1)

    def test_double_release(self):
        self.check_fault(4, "^failed: .*released more often")

    def test_silent_exit(self):
        self.check_fault(5, "^failed: exited early")

    def test_a_process_that_a_pool_forks_is_not_waited_for(self):
        [row] = self.measure(*DIAL, "--impl", "dial:fault=7", "--workload", "fill", "--timeout", 20)
        self.assertEqual(row["status"], "ok")

    def test_a_comma_in_a_name(self):
        [row] = self.measure("--plugin", BUILD / "tests/run/comma.so", "--impl", "dial, mark 2",
                             "--workload", "fill")
        self.assertEqual((row["impl"], row["status"]), ("dial, mark 2", "ok"))

    def test_a_bad_word_is_named_in_any_locale(self):
        for words in ("run --workload", "run --set", "run --shard", "check --impl", "check --seed",
                      "compare a.csv --format", "inspect a.trace --format"):
            done = self.poolbench(*words.split(), "café", status=2,
                                  env={**os.environ, "LC_ALL": "C"})
            self.assertIn("café", done.stderr)

    def test_what_a_pool_prints_is_not_a_result(self):
        [row] = self.measure(*DIAL, "--impl", "dial:fault=6", "--workload", "fill")
        self.assertEqual(row["status"], "ok")
        self.assertNotIn("ns_per_op\"", self.done.stdout)
