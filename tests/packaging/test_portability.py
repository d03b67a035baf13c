"""Static programs, musl, and loading the libraries late."""
import pathlib
import re
import shutil
import unittest

from driver import SOURCE
from installed import InstalledTest, examples

PROGRAM = pathlib.Path(__file__).parent / "portable.c"
OUTPUT = "2001 alive, then 0\n"
FLAGS = "$(pkg-config --cflags --libs {} arpool-objc arpool-scopes)"
HOST = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **files) {
    void *last = 0;
    while (*++files)
        if (!(last = dlopen(*files, RTLD_NOW)))
            return puts(dlerror());
    return ((int (*)(void))dlsym(last, "main"))();
}
"""


class Portability(InstalledTest):
    def assert_links_statically(self, compiler, prefix):
        self.shell(f"{compiler} -O2 -static {PROGRAM} {FLAGS.format('--static')}", prefix)
        self.assertEqual(self.command("./a.out").stdout, OUTPUT)

    def assert_loads(self, compiler, prefix, *neighbours):
        self.write("host.c", HOST)
        self.shell(f"{compiler} host.c -o host && {compiler} -O2 -shared -fPIC {PROGRAM} "
                   f"{FLAGS.format('')} -o late.so", prefix)
        self.assertEqual(self.command("./host", *neighbours, "./late.so").stdout, OUTPUT)

    def test_static(self):
        self.assert_links_statically("cc", self.prefix)
        self.write("hello.c", examples("building.md", "## Use the library", "c")[0])
        self.shell(examples("building.md", "### pkg-config", "sh")[1])
        self.assertIn("released", self.command("./hello").stdout)

    def test_dlopen_beside_a_neighbour_with_static_tls(self):
        self.write("room.c", "__thread char room[1024]; char *get(void) { return room; }")
        self.shell("cc -shared -fPIC -ftls-model=initial-exec room.c -o room.so")
        self.assert_loads("cc", self.prefix, "./room.so")

    def test_a_plugin_unloads(self):
        self.write("plug.cpp", "#include <arpool/arpool.hpp>\n"
                   "int f() { arpool::scope pool; return *arpool::make<int>().autorelease(); }")
        self.shell(f"c++ -shared -fPIC plug.cpp -Wl,--no-as-needed {FLAGS.format('')} -o plug.so")
        self.write("host.c", "#include <dlfcn.h>\n"
                   'int main(void) { dlclose(dlopen("./plug.so", RTLD_NOW));\n'
                   'return dlopen("./plug.so", RTLD_NOW | RTLD_NOLOAD) != 0; }')
        self.shell("cc host.c && ./a.out")

    @unittest.skipUnless(shutil.which("musl-gcc"), "needs musl-tools")
    def test_musl(self):
        prefix = self.folder / "musl"
        [options] = re.findall(r"^CC=musl-gcc cmake -S \. -B build (.*)",
                               (SOURCE / "docs/building.md").read_text(), re.M)
        self.shell(f"CC=musl-gcc cmake -S {SOURCE} -B build {options} -DARPOOL_WERROR=ON && "
                   f"cmake --build build -j2 && cmake --install build --prefix {prefix}")
        self.assert_links_statically("musl-gcc", prefix)
        self.assert_loads("musl-gcc", prefix)
        self.shell(f"musl-gcc -O2 {PROGRAM} {FLAGS.format('')}", prefix)
        self.assertEqual(self.command("./a.out").stdout, OUTPUT)
