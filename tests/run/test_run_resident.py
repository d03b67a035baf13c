"""resident_peak_bytes, on workloads whose memory is known."""
from driver import SOURCE
from runs import RunTest, needs_jemalloc

KIB = 1024


@needs_jemalloc
class Resident(RunTest):
    def peaks(self, *words, **options):
        rows = self.measure("--impl", "flat", "--binding", "inline", "--measure", "memory", *words,
                            **options)
        return [int(row["resident_peak_bytes"]) for row in rows]

    def test_the_harness_and_the_set_up_are_not_in_it(self):
        [peak] = self.peaks("--workload", "push-pop")
        self.assertLess(peak, 256 * KIB)
        [peak] = self.peaks("--workload", "fill", "--set", "size=1M")  # 32 MB of live objects
        self.assertAlmostEqual(peak / 8e6, 1, delta=0.1)

    def test_every_allocator_shows_a_peak_that_it_may_give_back(self):
        peaks = self.peaks("--workload", "mix", "--set", "size=500k", "--set", "largest=32",
                           "--set", "survive=0", "--allocator", "jemalloc,system,mimalloc,nursery")
        self.assertEqual(len(peaks), 4)
        for peak in peaks:
            self.assertTrue(32 + 8 <= peak / 500_000 < 64, peak)

    def test_what_set_up_freed_hides_nothing(self):
        least, *_, most = sorted(self.peaks("--workload", "json", "--set", "records=2k",
                                            "--allocator", "jemalloc,mimalloc,nursery"))
        self.assertLess(most / least, 1.5)

    def test_a_replay_does_not_count_its_own_tables(self):
        [row, *_] = self.measure("--impl", "flat", "--binding", "call", "--measure", "memory",
                                 "--trace", SOURCE / "workloads/traces/plparse.trace")
        self.assertAlmostEqual(int(row["resident_peak_bytes"]) / int(row["heap_peak_bytes"]), 1,
                               delta=0.07)

    def test_survivors_need_what_their_parameters_say(self):
        words = ("--workload", "survivors", "--set", "size=100", "--set", "one-in=0,10", "--set",
                 "phases=1,2")
        none, _, small, shifted = self.peaks(*words)
        self.assertAlmostEqual((small - none) / 10_000, 64, delta=12)
        self.assertAlmostEqual(shifted / 10_000, (64 + 480) / 2, delta=40)
        self.assertAlmostEqual(self.peaks(*words, min_time=0.05)[-1] / shifted, 1, delta=0.02)

    def test_what_cannot_be_watched_has_no_figure(self):
        [row] = self.measure("--impl", "flat-ungated", "--workload", "fill", "--measure", "memory")
        self.assertEqual((row["status"], row["resident_peak_bytes"]), ("ok", ""))
