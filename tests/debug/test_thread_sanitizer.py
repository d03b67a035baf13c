"""A program built with ThreadSanitizer, on a library that was not."""
from driver import SOURCE
from programs import POOLS, ProgramTest

RACE_FOUND = 66


class ThreadSanitizerTest(ProgramTest):
    def sanitized(self, pool):
        module, flag = f"arpool-objc-{pool}", "-fsanitize=thread"
        compiled = self.compile("gcc", SOURCE / "tests/debug/sharing.c", module, flag)
        return self.link("gcc", [compiled, flag], module)

    def test_sharing_objects_is_no_race(self):
        for pool in POOLS:
            with self.subTest(pool=pool):
                self.assertEqual(self.run_program(self.sanitized(pool)).stderr, "")

    def test_a_real_race_is_still_found(self):
        report = self.run_program(self.sanitized("flat"), "race", status=RACE_FOUND).stderr
        self.assertIn("write_and_let_go", report)
