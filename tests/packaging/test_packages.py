"""Each way in docs/building.md to get the library, and the Debian package."""
import os
import shutil
import unittest

from driver import BUILD, SOURCE
from installed import InstalledTest, examples

POOLS = [path.stem for path in SOURCE.glob("impls/include/arpool/pools/*.h")]


def example(heading, language):
    return examples("building.md", heading, language)[0]


class Packages(InstalledTest):
    def setUp(self):
        super().setUp()
        self.write("hello.c", example("## Use the library", "c"))

    def assert_says_hello(self, program, pool="flat"):
        self.assertRegex(self.command(program).stdout, rf"(?s)^{pool} pools of .*\nreleased\n$")

    def test_nothing_installed_points_into_the_checkout_or_the_build(self):
        for path in self.prefix.rglob("*"):
            if not path.is_file():
                continue
            contents = path.read_bytes()
            if contents.startswith(b"\x7fELF"):  # whose messages may name source files
                contents = self.command("readelf", "-d", path).stdout.encode()
            for folder in SOURCE, BUILD, self.prefix.with_name("first"):
                self.assertNotIn(os.fsencode(f"{folder}/"), contents, path)
        self.assertIn(str(self.prefix), self.shell("poolbench list"))

    def test_pkg_config(self):
        command = example("### pkg-config", "sh")
        self.shell(command)
        self.assert_says_hello("./hello")
        for pool in POOLS:
            self.shell(command.replace("arpool", f"arpool-{pool}"))
            self.assert_says_hello("./hello", pool)

    def test_every_pkg_config_module_links(self):
        for module in self.prefix.glob("**/pkgconfig/*.pc"):
            self.shell(f"cc hello.c -Wl,--no-as-needed $(pkg-config --cflags --libs {module.stem})"
                       " && ./a.out")

    def test_find_package(self):
        self.write("CMakeLists.txt", example("### find_package", "cmake") + "".join(
            f"add_executable({name} hello.c)\ntarget_link_libraries({name} arpool::{name})\n"
            for name in POOLS + ["objc", "scopes"]))
        self.shell("cmake -S . -B build && cmake --build build")
        for program in "hello", "objc", "scopes":
            self.assert_says_hello(f"build/{program}")
        for pool in POOLS:
            self.assert_says_hello(f"build/{pool}", pool)

    def test_fetch_content_needs_none_of_the_harness(self):
        origin = self.folder / "origin"
        for folder in "impls", "scripts":
            shutil.copytree(SOURCE / folder, origin / folder)
        shutil.copy(SOURCE / "CMakeLists.txt", origin)
        self.shell("cd origin && git init -qb main && git add . && git -c user.name=test "
                   "-c user.email=test@example.invalid -c commit.gpgsign=false commit -qm all")
        self.write("CMakeLists.txt", example("### FetchContent", "cmake"))
        self.command("cmake", "-S", ".", "-B", "build", f"-DARPOOL_URL={origin.as_uri()}",
                     "-DCMAKE_CXX_COMPILER=absent", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                     "-DCMAKE_FIND_ROOT_PATH=absent", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY",
                     "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY")
        self.command("cmake", "--build", "build")
        self.assert_says_hello("build/hello")
        self.assertEqual([path.name for path in self.folder.glob("build/**/libarpool*")],
                         ["libarpool.a"])
        self.command("cmake", "--install", "build", "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())

    @unittest.skipUnless(shutil.which("lintian"), "needs Debian's packaging tools")
    def test_the_debs_pass_lintian_and_their_contents_run(self):
        self.command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        packages = {path.name.split("_")[0]: path for path in self.folder.glob("*.deb")}
        depends = {name: self.command("dpkg-deb", "--field", path, "Depends").stdout
                   for name, path in packages.items()}
        self.assertEqual(set(packages), {"libarpool0", "libarpool-dev", "poolbench"})
        self.assertNotRegex(depends["libarpool0"] + depends["libarpool-dev"], "glib|python")
        for needed in "libarpool0", "libhwloc", "libjemalloc2", "python3-matplotlib":
            self.assertIn(needed, depends["poolbench"])
        self.command("lintian", "--suppress-tags", "no-copyright-file", *packages.values())

        for name in "libarpool0", "poolbench":
            self.command("dpkg-deb", "--extract", packages[name], "root")
        self.command("root/usr/bin/poolbench", "check", "--impl", "flat")
        self.command("dpkg-deb", "--extract", packages["libarpool-dev"], "root")
        self.shell(example("### pkg-config", "sh") + "poolbench check --impl flat,vector\n"
                   "poolbench run --impl flat --workload fill --set size=4 --threads 1 --rounds 1",
                   prefix=self.folder / "root/usr")
        self.assert_says_hello("./hello")
