"""The use of a dead object, under ARPOOL_DEBUG=zombies and under AddressSanitizer."""
import itertools
import pathlib

from programs import ABORTED, POOLS, ProgramTest

SOURCE = pathlib.Path(__file__).parent / "dead.c"
USES = "retained", "released", "autoreleased", "stored", "asked", "drained"
COUNTINGS = "0", "1", "2"


class DeadObjectsTest(ProgramTest):
    def subject(self, pool, *flags):
        module = f"arpool-objc-{pool}"
        return self.link("gcc", [self.compile("gcc", SOURCE, module, "-O2", *flags), *flags],
                         module, "arpool-scopes")

    def test_zombies_name_the_use_and_the_death(self):
        for pool in POOLS:
            program = self.subject(pool)
            self.run_program(program, "none", "0", debug="zombies")
            for use, counting in itertools.product((*USES, "called"), COUNTINGS):
                with self.subTest(pool=pool, use=use, counting=counting):
                    report = self.run_program(program, use, counting, debug="zombies",
                                              status=ABORTED).stderr
                    kind = "block" if use == "called" else "invoice"
                    verb = "released" if use == "drained" else use
                    self.assertRegex(report, rf"(?s)^arpool: zombie: {kind} 0x\w+ was {verb}.*"
                                             r"It died on this thread, at:.*\(kill_it\+")

    def test_a_reference_that_outlasts_the_dealloc(self):
        program = self.subject("flat")
        for mode in "zombies", "sites":
            report = self.run_program(program, "escaped", "0", debug=mode, status=ABORTED).stderr
            self.assertRegex(report, r"(?s)^arpool: escape: clingy .*\(kill_it\+")

    def test_asan_sees_what_the_library_does(self):
        for pool in POOLS:
            program = self.subject(pool, "-fsanitize=address")
            self.assertEqual(self.run_program(program, "none", "0").stderr, "")
            for use, counting in zip(USES + 2 * USES[-1:], itertools.cycle(COUNTINGS)):
                with self.subTest(pool=pool, use=use, counting=counting):
                    report = self.run_program(program, use, counting, status=1).stderr
                    self.assertRegex(report, r"(?s)heap-use-after-free.*freed by thread")
