"""Programs at the optimisation levels that people debug with."""
from driver import SOURCE
from programs import ProgramTest


class DebugBuildsTest(ProgramTest):
    def test_inline_functions_serve_as_callbacks(self):
        for level in "-O0", "-Og", "-O1":
            with self.subTest(level=level):
                program = self.build("gcc", SOURCE / "tests/debug/callbacks.c", "arpool", level)
                self.assertEqual(self.run_program(program).stdout, "1 0\n")

    def test_gdb_can_dump_an_optimised_program(self):
        program = self.build("gcc", SOURCE / "tests/debug/subject.c", "arpool", "-O2")
        done = self.command("gdb", "-nx", "-batch", "-ex", "set breakpoint pending on",
                            "-ex", "break arpool_print_pool", "-ex", "run dump", "-ex", "delete",
                            "-ex", "call (void)arpool_dump()", program)
        self.assertRegex(done.stderr, r"(?s)flat pools of .* 6 releases pending.*cleanup free")
