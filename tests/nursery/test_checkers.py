"""The nursery steps aside for a heap checker that the library was not built with."""
import os
import pathlib
import shutil
import unittest
from unittest import mock

from programs import ProgramTest

SOURCE = pathlib.Path(__file__).parent / "subject.c"
THINGS = "object", "block"
DEBUG_MODES = "page-per-pool", "missing-pools", "high-water", "sites", "zombies"
ASAN_FOUND, LSAN_FOUND, TSAN_FOUND, VALGRIND_FOUND = 1, 23, 66, 9


class CheckersTest(ProgramTest):
    def subject(self, *flags):
        compiled = self.compile("gcc", SOURCE, "arpool-objc", "-O2", *flags)
        return self.link("gcc", [compiled, *flags], "arpool-objc")

    def assert_reported(self, command, fault, report, status, **options):
        for thing in THINGS:
            with self.subTest(fault=fault, thing=thing, **options):
                done = self.run_program(*command, fault, thing, status=status, **options)
                self.assertEqual(done.stdout, "malloc\n")
                self.assertIn(report, done.stderr)

    def assert_clean(self, command):
        """A biased object keeps its ended owner's record, by a word that is no pointer."""
        for thing in *THINGS, "biased":
            with self.subTest(thing=thing):
                self.assertEqual(self.run_program(*command, "keep", thing).stderr, "")

    def test_address_sanitizer(self):
        command = [self.subject("-fsanitize=address")]
        self.assert_clean(command)
        self.assert_reported(command, "leak", "detected memory leaks", ASAN_FOUND)
        self.assert_reported(command, "use-after-free", "heap-use-after-free", ASAN_FOUND)

    def test_leak_sanitizer(self):
        command = [self.subject("-fsanitize=leak")]
        self.assert_clean(command)
        self.assert_reported(command, "leak", "detected memory leaks", LSAN_FOUND)

    def test_thread_sanitizer(self):
        command = [self.subject("-fsanitize=thread")]
        self.assert_clean(command)
        self.assert_reported(command, "use-after-free", "heap-use-after-free", TSAN_FOUND)

    @unittest.skipUnless(shutil.which("valgrind"), "valgrind is missing")
    def test_valgrind(self):
        command = ["valgrind", "-q", "--leak-check=full", "--show-leak-kinds=definite",
                   "--errors-for-leak-kinds=definite", f"--error-exitcode={VALGRIND_FOUND}",
                   self.subject()]
        self.assertEqual(self.run_program(*command, "keep", "biased").stderr, "")
        self.assert_reported(command, "leak", "definitely lost", VALGRIND_FOUND)
        self.assert_reported(command, "use-after-free", "Invalid write", VALGRIND_FOUND)

    @mock.patch.dict(os.environ, ARPOOL_ALLOCATOR="nursery")
    def test_a_debug_mode_overrules_even_a_request_for_the_nursery(self):
        program = self.subject("-fsanitize=leak")
        for thing in THINGS:  # the control: the nursery hides the leak
            self.assertEqual(self.run_program(program, "leak", thing).stdout, "nursery\n")
        for mode in DEBUG_MODES:
            self.assert_reported([program], "leak", "detected memory leaks", LSAN_FOUND, debug=mode)
