"""--allocator nursery: where it runs, where it cannot, and the files that name `cache`."""
import os

from driver import POOLBENCH, parse_csv
from runs import RunTest, needs_jemalloc

FLAT = ("--impl", "flat", "--binding", "call")


class Nursery(RunTest):
    def test_the_users_environment_does_not_choose_the_allocator(self):
        """A sample fails unless the library is using the allocator that its row names."""
        for value in "malloc", "nursery":
            rows = self.measure(*FLAT, "--workload", "alloc,blocks,block-copy", "--allocator",
                                "system,nursery", env={**os.environ, "ARPOOL_ALLOCATOR": value})
            self.assertEqual(sorted((row["allocator"], row["status"]) for row in rows),
                             3 * [("nursery", "ok")] + 3 * [("system", "ok")])

    @needs_jemalloc
    def test_instructions_are_counted_on_it(self):
        """Under Valgrind, the library would choose malloc by itself."""
        rows = self.measure(*FLAT, "--workload", "alloc", "--allocator", "jemalloc,nursery",
                            "--measure", "instructions")
        on_jemalloc, on_nursery = (float(row["instructions"]) / float(row["ops"]) for row in rows)
        self.assertLess(on_nursery, 0.9 * on_jemalloc)

    def test_what_cannot_use_it_is_left_out(self):
        for reason, *words in (("calls malloc itself", "--workload", "bare-malloc"),
                               ("turn the nursery off", "--workload", "alloc", "--debug", "sites")):
            rows = self.measure(*FLAT, *words, "--allocator", "system,nursery")
            self.assertEqual([row["allocator"] for row in rows], ["system"])
            self.assertIn(reason, self.done.stderr)

    def test_a_build_without_it_is_left_out(self):
        """The other build is this one, less the word that it has a nursery."""
        program = self.folder / "old/bin/poolbench"
        program.parent.mkdir(parents=True)
        program.write_text(f"#!/bin/sh\n'{POOLBENCH}' \"$@\" 3>&1 | sed s/nursery/unknown/ >&3\n")
        program.chmod(0o755)
        rows = self.measure(*FLAT, "--build", "old=old", "--workload", "alloc", "--allocator",
                            "system,nursery")
        self.assertEqual({(row["impl"], row["allocator"]) for row in rows},
                         {("flat", "system"), ("flat@old", "system"), ("flat", "nursery")})
        self.assertIn("older than the nursery", self.done.stderr)

    def test_a_suite_that_names_cache_runs_on_it(self):
        (self.folder / "old.suite").write_text(
            "[suite]\nformat = 1\nbinding = call\nthreads = 1\n"
            "[alloc]\nimpl = flat\nallocator = system, Cache\n"
            "[mix]\nimpl = flat:allocator=cache, dedup:allocator=cache:counting=biased\n")
        rows = self.measure("old.suite")
        self.assertEqual({(row["impl"], row["allocator"]) for row in rows},
                         {("flat", "system"), ("flat", "nursery"),
                          ("flat:allocator=nursery", "nursery"),
                          ("dedup:allocator=nursery:counting=biased", "nursery")})
        self.assertEqual(self.done.stderr.count("'nursery' runs in its place"), 1)
        self.assertIn("old.suite:7:", self.done.stderr)
        self.assert_refused("unknown allocator 'cache'", "run", "--allocator", "cache")

    def test_results_that_name_cache_keep_the_name(self):
        self.measure("--impl", "baseline,flat,flat:allocator=nursery", "--binding", "call",
                     "--workload", "alloc", "--allocator", "system,nursery", rounds=2)
        compare = ("compare", "out.csv", "--format=csv")
        expected = parse_csv(self.poolbench(*compare).stdout.replace("nursery", "cache"))
        for stored in self.folder.glob("out.*"):
            stored.write_text(stored.read_text().replace("nursery", "cache"))
        self.assertCountEqual(parse_csv(self.poolbench(*compare).stdout), expected)
        self.assertEqual({each["allocator"] for each in expected}, {"system", "cache"})
