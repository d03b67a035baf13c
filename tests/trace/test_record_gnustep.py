"""Recording NSAutoreleasePool."""
import shutil
import unittest

import recording


@unittest.skipUnless(shutil.which("gnustep-config"), "GNUstep is not installed")
class RecordGnustep(recording.RecordTest, recording.EveryRuntime):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.subject = cls.build_on_gnustep("subject", "subject.c", "on_gnustep.m")
        cls.plugin = cls.build_on_gnustep("subject.so", "-shared", "subject.c", "on_gnustep.m")

    def assert_events(self, script, events, **options):
        """GNUstep's own start-up and exit use pools too."""
        self.assertIn(events, self.record(self.subject, script, **options))

    def test_emptying_is_a_pop_and_a_push(self):
        self.assert_events("(aa~a(b)~{n}~n)", "( n 1 ) ( n ( n ) ) ( n { n } ( n )")
