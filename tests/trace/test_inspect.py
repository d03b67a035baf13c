"""Reading and describing traces."""
import json
import pathlib

import traces
from driver import CommandTest


# A pool's object dies with its child; another dies on a second thread; one never dies.
LIVES = """pool allocator1 thread push born32 retain auto auto push born100 born40 auto1 born200
           drain1 entry release2 end end end thread1 retain3 release3 push unseen thread born24
           retain2 auto2 drain1 entry entry end entry end thread1 release3 end cpu250000"""


def bins(described):
    return {(each["low"], each["high"]): each["count"] for each in described}


class Inspect(CommandTest):
    def describe(self, data):
        (self.folder / "t.trace").write_bytes(data)
        self.done = self.poolbench("inspect", "t.trace", "--format", "json")
        return json.loads(self.done.stdout)

    def assert_damaged(self, cause, data):
        (self.folder / "t.trace").write_bytes(data)
        self.assert_refused("t.trace: " + cause, "inspect", "t.trace")

    def test_a_stored_trace_of_version_1(self):
        stored = (pathlib.Path(__file__).parent / "version-1.trace").read_bytes()
        self.assertEqual(traces.decode(stored), "| ( n 1 n ( n 3 ) 2 ( ( {2 n } ) | n 1")
        about = self.describe(stored)
        for key, value in dict(events=19, threads=2, pools=5, max_depth=3, autoreleases=9,
                               repeats=4, during_drains=1, truncated=False).items():
            self.assertEqual(about[key], value, key)
        self.assertEqual(bins(about["pool_sizes"]), {(0, 0): 1, (1, 1): 1, (2, 2): 2, (3, 4): 1})
        self.assertEqual(bins(about["depths"]), {(1, 1): 2, (2, 2): 2, (3, 4): 1})
        self.assertEqual(bins(about["repeat_distances"]), {(1, 1): 3, (2, 2): 0, (3, 4): 1})
        self.assertEqual([about[key] for key in ("has_deaths", "last_reference_share",
                                                 "cpu_seconds")], [False, None, None])
        self.assertIn("which has no deaths", self.poolbench("inspect", "t.trace").stdout)

    def test_a_stored_trace_of_version_2(self):
        stored = (pathlib.Path(__file__).parent / "version-2.trace").read_bytes()
        self.assertEqual(stored, traces.encode_2(LIVES))
        about = self.describe(stored)
        for key, value in dict(events=31, threads=2, pools=3, autoreleases=5, repeats=1,
                               cpu_seconds=0.25, pool="gnustep", allocator="jemalloc", objects=5,
                               retains=3, releases=3, deaths=4, deaths_in_drains=3,
                               deaths_by_deallocs=1, cross_thread_objects=1, peak_live_bytes=372,
                               last_reference_share=0.5, has_deaths=True).items():
            self.assertEqual(about[key], value, key)
        self.assertEqual(bins(about["object_sizes"]),
                         {(17, 32): 2, (33, 64): 1, (65, 128): 1, (129, 256): 1})
        self.assertEqual(bins(about["lifetimes"]), {(1, 1): 2, (2, 2): 1, (3, 4): 1})
        self.assertEqual([(pool["pool"], pool["depth"], pool["deaths"], pool["dying_bytes"])
                          for pool in about["heaviest_pools"]], [(2, 2, 2, 140), (1, 1, 1, 32)])
        self.assertRegex(self.poolbench("inspect", "t.trace").stdout,
                         r"last reference +50.0%(.|\n)*dying bytes.*\n.*\n +2 +1 +2 .* 140 +37.6%")

    def test_impossible_lives_name_the_offset(self):
        for events in ["born8", "thread1", "thread retain", "thread born8 release end release",
                       "thread born8 auto", "thread push born8 auto release", "thread end",
                       "thread push born8 auto drain1 end", "thread push born8 auto entry",
                       "thread push born8 auto drain1 entry end entry", "thread push drain2",
                       "thread push born8 retain auto auto drain1 entry entry1",
                       "thread push drain1 drain1", "thread push unseen1"]:
            self.assert_damaged(f"offset {19 + len(events.split())}: damaged",
                                traces.encode_2(events))
        self.assert_damaged("offset 21: damaged", traces.encode_2(f"thread born{1 << 28}"))

    def test_coalescing_follows_dedup(self):
        for events, by_one, by_four in [
            ("( n 1 1 1 )", 3 / 4, 3 / 4),
            ("( n n n n 4 4 4 4 )", 0, 4 / 8),
            ("( n n n n n 5 5 5 5 5 )", 0, 0),
            ("( n n 1 1 1 1 1 7 )", 5 / 8, 6 / 8),  # slots count, not autoreleases
            ("( n n n n 4 n n n 4 n )", 0, 2 / 10),  # a match moves to the top
            ("( n ( 1 ) )", 0, 0),  # a boundary stops the search
            ("( n ( n n ) 1 )", 1 / 4, 1 / 4),  # until it is popped
        ]:
            about = self.describe(traces.encode("| " + events))
            self.assertEqual(about["coalesced"], {"1": by_one, "4": by_four}, events)

    def test_the_table(self):
        self.describe(traces.encode("| ( n 1 n 2 )"))
        table = self.poolbench("inspect", "t.trace").stdout
        self.assertRegex(table, r"look-back 1 +25.0%\n.*look-back 4 +50.0%")
        self.assertRegex(table, r"Pools by size\n +3-4 +1 100.0% #{40}\n")

    def test_a_truncated_trace_ends_at_its_last_whole_event(self):
        whole = traces.encode("| (" + " n" * 40, "n 40 )")
        for cut, events in [(1, 45), (8, 45), (9, 44), (10, 43), (11, 43), (12, 42), (15, 42)]:
            about = self.describe(whole[:-cut])
            self.assertEqual((about["events"], about["truncated"]), (events, True), cut)
            self.assertIn(f"truncated; using its {events} whole events", self.done.stderr)

    def test_foreign_and_damaged_files_name_the_offset(self):
        good = traces.encode("| ( n", "n n", "n )")
        self.assert_damaged("offset 0: the file is empty", b"")
        self.assert_damaged("offset 0: not a trace", b"format,run,host,impl\n")
        self.assert_damaged("offset 6: not a trace", good.replace(b"\r\n", b"\n"))
        self.assert_damaged("offset 8: unknown version", good[:8] + b"\3" + good[9:])
        self.assert_damaged("offset 23: damaged: no block", good[:23] + b"\x7f" + good[24:])
        self.assert_damaged("offset 23: damaged: the block", good[:31] + b"\4" + good[32:])
        self.assert_damaged("offset 23: damaged: the block", good[:23] + good[33:])
        self.assert_damaged(f"offset {len(good)}: damaged: data follows", good + good)
        self.assert_damaged("offset 21: damaged: an event has no end", traces.pack(b"\x0b\x80"))
        self.assert_refused("Is a directory", "inspect", ".")
        self.assert_refused("cannot read missing.trace", "inspect", "missing.trace")

    def test_impossible_events_name_the_offset(self):
        for events in ["n", "| )", "| n )", "| ( )0", "| ( )2", "| ( n ) ( 1", "| ( n | 1", "| }",
                       "| ( ( { )"]:
            self.assert_damaged(f"offset {19 + len(events.split())}: damaged",
                                traces.encode(events))
