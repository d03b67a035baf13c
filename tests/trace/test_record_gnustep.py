"""Recording NSAutoreleasePool."""
import shutil
import subprocess
import unittest

import recording


@unittest.skipUnless(shutil.which("gnustep-config"), "GNUstep is not installed")
class RecordGnustep(recording.RecordTest, recording.EveryRuntime):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        flags = subprocess.check_output(["gnustep-config", "--objc-flags"], text=True).split()
        words = [flag for flag in flags if flag.startswith(("-I", "-D", "-f"))]
        words += ["-x", "objective-c", "subject.c", "on_gnustep.m", "-lgnustep-base", "-lobjc"]
        cls.subject = cls.build("subject", *words, compiler="gcc")
        cls.plugin = cls.build("subject.so", "-shared", *words, compiler="gcc")

    def assert_events(self, script, events, **options):
        """GNUstep's own start-up and exit use pools too."""
        self.assertIn(events, self.record(self.subject, script, **options))

    def test_emptying_is_a_pop_and_a_push(self):
        self.assert_events("(aa~a(b)~{n}~n)", "( n 1 ) ( n ( n ) ) ( n { n } ( n )")
