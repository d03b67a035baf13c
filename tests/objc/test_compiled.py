"""Programs built by real clang, with no runtime but ours."""
import pathlib

from programs import ABORTED, CC, OBJECTIVE_C, POOLS, ProgramTest, pkg_config

PROGRAMS = pathlib.Path(__file__).parent / "programs"

BLOCKS_OUTPUT = """same after copy: global 1, stack 0, heap 1
values 1 5
moved 1, counted 21
shared 22
"""


class CompiledTest(ProgramTest):
    def passes_on_every_pool(self, name, *flags):
        for level in "-O0", "-O2":
            for pool in POOLS:
                with self.subTest(level=level, pool=pool):
                    module = f"arpool-objc-{pool}"
                    program = self.build("clang", PROGRAMS / name, module, level, *flags)
                    self.assertEqual(self.run_program(program).stdout, "ok\n")

    def test_without_arc(self):
        self.passes_on_every_pool("manual.m", *OBJECTIVE_C)

    def test_with_arc(self):
        self.passes_on_every_pool("arc.m", *OBJECTIVE_C, "-fobjc-arc")

    def test_with_the_calls_emitted_for_apple_runtimes(self):
        self.build("clang", PROGRAMS / "arc.m", "arpool-objc", *OBJECTIVE_C, "-fobjc-arc",
                   "-fobjc-runtime=macosx-10.15")
        self.assertIn("objc_unsafeClaimAutoreleasedReturnValue",
                      self.command("nm", "program").stdout)
        self.assertEqual(self.run_program("./program").stdout, "ok\n")

    def test_blocks_in_c_keep_objects_alive(self):
        program = self.build("clang", PROGRAMS / "captures.c", "arpool-objc", "-fblocks")
        self.assertEqual(self.run_program(program).stdout, "ok\n")

    def test_blocks_agree_with_libblocksruntime(self):
        source = PROGRAMS / "blocks.cpp"
        for level in "-O0", "-O2":
            program = self.build("clang++", source, "arpool-objc", level, "-fblocks",
                                 "-DBLOCK_HEADER=<arpool/block.h>")
            self.command("clang++", level, "-fblocks", "-DBLOCK_HEADER=<Block.h>", source,
                         "-lBlocksRuntime", "-o", "theirs")
            ours = self.run_program(program).stdout
            self.assertEqual(ours, self.command("./theirs").stdout)
            self.assertTrue(ours.startswith(BLOCKS_OUTPUT), ours)
            self.assertEqual(ours.count("destroy "), ours.count("\ncopy ") + 2)

    def test_objective_cxx(self):
        for level in "-O0", "-O2":
            program = self.build("clang++", PROGRAMS / "objcxx.mm", "arpool-objc", level,
                                 *OBJECTIVE_C, "-fobjc-arc")
            self.assertEqual(self.run_program(program).stdout, "ok\n")

    def test_captures_that_poison_themselves(self):
        # gcc's runtime serves for the interceptors, and needs no further package.
        part = self.compile("clang++", PROGRAMS / "annotated.cpp", "arpool-objc", "-fblocks")
        program = self.link("g++", [part, "-fsanitize=address"], "arpool-objc")
        self.assertEqual(self.run_program(program).stdout, "ok\n")

    def test_another_blocks_runtime_is_refused_if_it_comes_first(self):
        part = self.compile("clang", PROGRAMS / "captures.c", "arpool-objc", "-fblocks")
        program = self.link("clang", [part, "-lBlocksRuntime"], "arpool-objc")
        self.assertRegex(self.run_program(program, status=ABORTED).stderr,
                         "^arpool: .*libBlocksRuntime")
        self.command("clang", part, *pkg_config("--libs", "arpool-objc"), "-lBlocksRuntime")
        self.assertEqual(self.run_program("./a.out").stdout, "ok\n")

    def mixed_program(self, c_module, objc_module):
        parts = [self.compile(CC, PROGRAMS / "mixed.c", c_module),
                 self.compile("clang", PROGRAMS / "mixed.m", objc_module, *OBJECTIVE_C)]
        return self.link(CC, parts, c_module, objc_module)

    def test_c_and_objective_c_share_a_pool(self):
        for c_module, objc_module, pool in [("arpool", "arpool-objc", "flat"),
                                            ("arpool-dedup", "arpool-objc-dedup", "dedup")]:
            dump = self.run_program(self.mixed_program(c_module, objc_module)).stderr
            self.assertRegex(dump, rf"(?s)^{pool} pools .* 1 releases pending.* thing  count 1")

    def test_different_pools_are_refused(self):
        for c_module, objc_module, pools in [("arpool-dedup", "arpool-objc", "flat.*dedup"),
                                             ("arpool", "arpool-objc-baseline", "baseline.*flat")]:
            done = self.run_program(self.mixed_program(c_module, objc_module), status=ABORTED)
            self.assertRegex(done.stderr, rf"^arpool: .*two pools: {pools}")
