"""Recording the lives of GNUstep's objects, and whether their replay is true to them."""
import json
import os
import shutil
import unittest

import recording
from driver import BUILD, parse_csv


@unittest.skipUnless(shutil.which("gnustep-config"), "GNUstep is not installed")
class RecordLives(recording.RecordTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.subject = cls.build_on_gnustep("lives", "lives.m")

    def test_known_lives(self):
        self.record(self.subject)
        births = [birth for birth, life in enumerate(self.program.lives) if life[0] >= 10000]
        self.assertEqual([self.program.lives[birth] for birth in births], [
            [10000, "retain", "release", "release", "dies"],
            [10000, "auto", "pool", "dies"],
            [10024, f"release<{births[1]}", "dies"],
            [10000, "release@1", "dies"],
            [10000, "release", "dies"],
            [10000, "auto", "retain", "pool", "release", "dies"],
            [10000]])

    def test_threads_that_race_for_the_last_release(self):
        self.record(self.subject, "share")
        shared = [life for life in self.program.lives if life[0] == 16 + 8 + 77]
        self.assertEqual([life[-1] for life in shared], ["dies"] * 20000)

    @unittest.skipIf("ARPOOL_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text(),
                     "a sanitizer owns malloc")
    def test_a_replay_agrees_with_a_separate_count(self):
        (self.folder / "list.plist").write_text(
            '<?xml version="1.0"?><plist version="0.9"><array>'
            + "<dict><key>name</key><string>an item</string></dict>" * 5000 + "</array></plist>")
        census = self.build_on_gnustep("census.so", "-shared", "census.m")
        self.command("plparse", "list.plist",
                     env={**os.environ, "LD_PRELOAD": str(census), "CENSUS": "census.json"})
        counted = json.loads((self.folder / "census.json").read_text())

        self.poolbench("record", "--out", "t.trace", "--", "plparse", "list.plist")
        about = json.loads(self.poolbench("inspect", "t.trace", "--format=json").stdout)
        self.poolbench("run", "--trace", "t.trace", "--impl", "flat", "--binding", "call",
                       "--measure", "memory", "--rounds", "1", "--out", "r.csv")
        row = parse_csv((self.folder / "r.csv").read_text())[0]
        for ours, key in [(about["objects"], "objects"),
                          (about["deaths_in_drains"], "deaths_in_drains"),
                          (about["peak_live_bytes"], "peak_live_bytes"),
                          (float(row["drain_deaths"]) * about["autoreleases"], "deaths_in_drains"),
                          (int(row["heap_peak_bytes"]) - int(row["pool_peak_bytes"]),
                           "peak_in_size_classes")]:
            self.assertAlmostEqual(ours / counted[key], 1, delta=0.05, msg=key)
        self.assertLessEqual(about["bytes"], 3 * about["events"])
