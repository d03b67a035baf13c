"""Follows docs/paper.md word for word, against an installed copy."""
import os
import shutil

from driver import parse_csv
from installed import InstalledTest, examples

POOLS = {"intrusive", "baseline", "dedup", "flat"}


def step(heading, language="sh"):
    return examples("paper.md", f"## {heading}", language)[0]


class PaperPage(InstalledTest):
    def test_two_c_files_become_a_page(self):
        for name in "intrusive.c", "tree.c":
            shutil.copy(self.prefix / "share/doc/arpool/examples" / name, self.folder)
        answer = self.shell(f"export XDG_CACHE_HOME=$PWD/cache\n{step('Measure')}")
        self.assertIn("In the inline binding,", answer)
        rows = parse_csv((self.folder / "tree.csv").read_text())
        self.assertEqual({(row["impl"], row["status"]) for row in rows},
                         {(pool, "ok") for pool in POOLS})

        self.shell(step("A table and a figure"))
        figure = self.command("pdftotext", "figures/cost-by-depth.pdf", "-").stdout
        for pool in POOLS:
            self.assertIn(pool, figure)
            self.assertIn(pool, (self.folder / "table.tex").read_text())
        if os.environ.get("TYPESET"):  # by .ci/run, which installs LaTeX
            self.typeset()

    def typeset(self):
        self.write("paper.tex", step("Typeset", "latex"))
        self.shell(step("Typeset"))
        self.assertNotIn("Overfull", (self.folder / "paper.log").read_text(errors="replace"))
        self.assertRegex(self.command("pdfinfo", "paper.pdf").stdout, r"Pages: +1\n")
        text = self.command("pdftotext", "paper.pdf", "-").stdout
        for words in "Table 1", "Figure 1", "geometric mean", "depth":
            self.assertIn(words, text)
