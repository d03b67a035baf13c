"""Recording what clang really emits, on arpool's own runtime."""
import shutil
import unittest

import recording
from driver import BUILD, SOURCE


@unittest.skipUnless(shutil.which("clang"), "clang is not installed")
@unittest.skipIf("ARPOOL_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text(),
                 "the subject would need the build's sanitizer")
class RecordArc(recording.RecordTest):
    def test_the_trace_holds_what_the_pool_held(self):
        folder = next(BUILD.glob("lib*/**/libarpool-objc-flat.so")).parent
        subject = self.build("arc", "-fobjc-runtime=gnustep-1.9", "-fno-objc-exceptions",
                             "-fobjc-arc", f"-I{SOURCE}/impls/include", "arc.m", f"-L{folder}",
                             f"-Wl,-rpath,{folder}", "-larpool-objc-flat", "-larpool-blocks",
                             "-larpool", compiler="clang")
        self.assertEqual(self.command(subject).stdout, "3\n")
        self.assertEqual(self.record(subject), "| ( n 1 n )")
        self.assertEqual(self.done.stdout, "3\n")

        self.poolbench("record", "--out", "t.trace", "--", subject)
        said = self.poolbench("run", "--trace", "t.trace", "--impl", "dedup", "--rounds", "1",
                              "--out", "r.csv").stdout
        self.assertRegex(" ".join(said.split()), "has no deaths.* ran on flat with the system "
                         "allocator: pools are about .*; counting and allocation were not recorded")
