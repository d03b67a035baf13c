"""Follows the tutorial word for word, against an installed copy."""
import os
import shutil
from unittest import mock

from driver import SOURCE, parse_csv
from installed import InstalledTest, examples


def tutorial(heading, language):
    return examples("plugins.md", f"### {heading}", language)[0]


class Tutorial(InstalledTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "cache")))
        self.write("mine.c", tutorial("Write it", "c"))

    def test_the_pool_is_checked_and_reported_against_all_peers_with_an_interval(self):
        self.assertIn("mine: passed", self.shell(tutorial("Check and measure it", "sh")))
        rows = {row["impl"]: row
                for row in parse_csv(self.shell("poolbench compare mine.csv --format csv"))}
        shipped = {path.stem for path in self.prefix.glob("**/poolbench/pools/*.so")}
        self.assertLessEqual(shipped - {"baseline", "none"}, set(rows))
        low, speedup, high = (float(rows["mine"][key]) for key in ("low", "speedup", "high"))
        self.assertTrue(0 < low <= speedup <= high)
        self.assertIn("mine", (self.folder / "report/index.html").read_text())
        self.assertTrue(list(self.folder.glob("report/*.png")))

    def test_the_workload_runs_alone_and_inline_with_the_pool_and_a_peer(self):
        shutil.copy(SOURCE / "docs/examples/tree.c", self.folder)
        [commands] = examples("workloads.md", "## Your own workload", "sh")
        self.shell(commands.rstrip() + " --rounds 1")
        self.shell("poolbench run --plugin mine.c --workload tree.c --impl mine,vector,objc "
                   "--rounds 1 --out both.csv")
        rows = parse_csv((self.folder / "both.csv").read_text())
        self.assertEqual({(row["impl"], row["binding"], row["counters"]) for row in rows},
                         {(impl, binding, "leaves=81") for impl in ("mine", "vector", "objc")
                          for binding in ("inline", "call")})

    def test_the_pool_can_be_built_by_hand(self):
        self.assertIn("mine: passed", self.shell(tutorial("Build it yourself", "sh")))

    def test_the_broken_pool_is_rejected_as_shown(self):
        self.assertEqual(self.shell(tutorial("Break it", "sh")), tutorial("Break it", "text"))

    def test_the_recipe_for_ci_fails_a_slower_commit(self):
        self.write("CMakeLists.txt", tutorial("Inline it", "cmake").replace(" INLINE", ""))
        self.shell("git init -qb main && git add . && git -c user.name=test "
                   "-c user.email=test@example.invalid -c commit.gpgsign=false commit -qm all")
        self.write("mine.c", tutorial("Write it", "c").replace(
            "    entries[length++]", "for (volatile int i = 0; i < 50; i++);\nentries[length++]"))
        [recipe] = examples("comparing.md", "### In one run", "sh")
        self.assertRegex(self.shell(f"BASE=main\n{recipe.rstrip()} || echo status $?"),
                         "(?s)REGRESSION: new/call on fill.*status 1")

    def test_the_helper_gives_the_inline_binding(self):
        self.write("CMakeLists.txt", tutorial("Inline it", "cmake"))
        self.shell(tutorial("Inline it", "sh"))
        rows = parse_csv((self.folder / "inline.csv").read_text())
        self.assertEqual({(row["impl"], row["binding"], row["status"]) for row in rows},
                         {("mine", "inline", "ok"), ("mine", "call", "ok")})
