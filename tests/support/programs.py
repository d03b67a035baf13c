"""Builds and runs programs as a user of the library would: with pkg-config."""
import functools
import os
import resource
import shlex
import subprocess

from driver import BUILD, SOURCE, CommandTest

CC = os.environ["CC"]
POOLS = sorted(header.stem for header in (SOURCE / "impls/include/arpool/pools").glob("*.h"))
OBJECTIVE_C = ["-fobjc-runtime=gnustep-1.9", "-fno-objc-exceptions", "-fblocks"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
ABORTED = -6
PKG_CONFIG_PATH = str(next(BUILD.glob("lib*/**/pkgconfig")))

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@functools.cache
def pkg_config(*words):
    return shlex.split(subprocess.check_output(
        ["pkg-config", *words], text=True, env={**os.environ, "PKG_CONFIG_PATH": PKG_CONFIG_PATH}))


class ProgramTest(CommandTest):
    def compile(self, compiler, source, module, *flags):
        output = self.folder / f"{source.name}.{module}.o"
        self.command(compiler, *STRICT, *flags, *pkg_config("--cflags", module), "-c", source,
                     "-o", output)
        return output

    def link(self, compiler, inputs, *modules):
        output = self.folder / "program"
        self.command(compiler, *inputs, *pkg_config("--libs", *modules), "-o", output)
        return output

    def build(self, compiler, source, module, *flags):
        return self.link(compiler, [self.compile(compiler, source, module, *flags)], module)

    def run_program(self, *words, debug="", **options):
        return self.command(*words, env={**os.environ, "ARPOOL_DEBUG": debug}, **options)
