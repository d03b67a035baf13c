"""Programs at the optimisation levels that people debug with."""
from driver import SOURCE
from programs import ProgramTest


class DebugBuildsTest(ProgramTest):
    def test_inline_functions_serve_as_callbacks(self):
        for level in "-O0", "-Og", "-O1":
            with self.subTest(level=level):
                program = self.build("gcc", SOURCE / "tests/debug/callbacks.c", "arpool", level)
                self.assertEqual(self.run_program(program).stdout, "1 0\n")
