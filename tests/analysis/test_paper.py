"""What goes into a paper or a dashboard: LaTeX, PDF and Google Benchmark's JSON."""
import json
import re
import shutil
import unittest
import zlib

from driver import CommandTest
from synthetic import failed, samples, write

AWKWARD = r'[a]_b&c%d#e$f{g}h~i^j\k<l>m|n"o--p'
COMPARE_PY = "/usr/share/benchmark/compare.py"


class Paper(CommandTest):
    def compare(self, rows, *words):
        write(self.folder / "run.csv", rows)
        return self.poolbench("compare", "run.csv", *words).stdout

    def test_a_latex_table(self):
        table = self.compare([row for size, cost in ((1, 1), (2, 4)) for row in samples(
            {"baseline": 4, "my_pool": cost}, params=f"size={size}")], "--format=latex")
        self.assertEqual([line for line in table.splitlines() if line[0] != "%"], [
            r"\begin{tabular}{@{}lrr@{}}", r"\toprule", r"workload & baseline & my\_pool \\",
            r"\midrule", r"fill size=1 & 1.00 & 4.00 \\", r"fill size=2 & 1.00 & $\sim$1.00 \\",
            r"\addlinespace", r"geometric mean & 1.00 & 2.00 \\",
            r"95\% interval, low & 1.00 & 2.00 \\", r"95\% interval, high & 1.00 & 2.00 \\",
            r"\bottomrule", r"\end{tabular}"])

    @unittest.skipUnless(shutil.which("pdflatex"), "needs LaTeX")
    def test_names_stay_text_in_latex(self):
        rows = samples({"baseline": 4, "é池\n\\bad": 1}, workload=AWKWARD, params="")
        (self.folder / "table.tex").write_text(self.compare(rows, "--format=latex"))
        (self.folder / "page.tex").write_text(
            r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}"
            r"\end{document}")
        self.command("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex")
        text = self.command("pdftotext", "page.pdf", "-").stdout
        self.assertRegex(text, r'\[a\].b&c%d#e\$f\{g\}h.i.j\\k<l>m\|n"o--p')
        self.assertIn(r"[U+6C60] \bad", text)

    def test_figures_as_pdf(self):
        write(self.folder / "run.csv", [row for size in (1, 4, 5) for row in samples(
            {"baseline": 4, "mine": size}, noise=0.02, params=f"size={size}", host="secret")])
        self.poolbench("plot", "run.csv", "--format=pdf", "--width=76.2mm", "--out=figures")
        figures = sorted((self.folder / "figures").iterdir())
        self.assertEqual([path.name for path in figures],
                         ["cost-by-size.pdf", "mean-speedup.pdf", "rounds.pdf", "speedup.pdf"])
        for path in figures:
            data = path.read_bytes()
            self.assertAlmostEqual(float(re.search(rb"/MediaBox \[ 0 0 (\S+)", data)[1]), 216)
            self.assertIn(b"/FontFile2", data)
            self.assertNotRegex(data, rb"/Type3|/Subtype /Image")
            drawing = zlib.decompressobj().decompress(data.split(b"stream\n", 1)[1])
            self.assertGreaterEqual(min(map(float, re.findall(rb"(\S+) Tf", drawing))), 7)
            text = self.command("pdftotext", path, "-").stdout
            self.assertIn("mine", text)
            self.assertNotRegex(text, "secret|Cost against|Mean speedup|by workload|Medians")

    def test_bad_usage(self):
        for cause, *words in [("with a unit", "--format=pdf", "--width=3.3"),
                              ("2.5in to 20in", "--format=pdf", "--width=1cm"),
                              ("add --format pdf", "--width=3in"),
                              ("unknown format", "--format=x")]:
            self.assert_refused(cause, "plot", "run.csv", "--out=figures", *words)
        self.assert_refused("holds one run", "compare", "a", "--against=b", "--format=gbench")

    def test_google_benchmarks_own_tool_reads_it(self):
        for name, cost in ("old", 2), ("new", 3):
            rows = [*samples({"flat": cost}, noise=0.001), *map(failed, samples({"broken": 1}))]
            (self.folder / f"{name}.json").write_text(self.compare(rows, "--format=gbench"))
        self.command("/usr/bin/python3", COMPARE_PY, "--dump_to_json", "diff.json", "benchmarks",
                     "old.json", "new.json")
        rounds, median, _ = json.loads((self.folder / "diff.json").read_text())
        self.assertEqual(rounds["name"],
                         "flat/call/fill/size:256/counting:plain/allocator:jemalloc/threads:1")
        self.assertEqual(len(rounds["measurements"]), 12)
        self.assertLess(rounds["utest"]["time_pvalue"], 0.001)
        self.assertAlmostEqual(median["measurements"][0]["time"], 0.5, places=2)
