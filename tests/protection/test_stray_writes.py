"""The table of stray writes in docs/pools.md is what really happens."""
import re
import signal
import subprocess

from driver import BUILD, SOURCE
from programs import POOLS, ProgramTest


def outcome(pool, target):
    done = subprocess.run([BUILD / f"tests/bin/stray_{pool}", target], capture_output=True,
                          text=True, timeout=100)
    if "written" not in done.stdout:
        return "at the write" if done.returncode == -signal.SIGSEGV else "never written"
    return "later" if done.stderr.startswith("arpool:") else "missed"


class StrayWrites(ProgramTest):
    def test_a_program_without_one_runs_through(self):
        for pool in POOLS:
            self.command(BUILD / f"tests/bin/stray_{pool}", "nothing")

    def test_the_published_table(self):
        text = (SOURCE / "docs/pools.md").read_text()
        table = re.search(r"^\| stray write.*?\n\n", text, re.M | re.S)[0]
        header, _, *rows = [[cell.strip(" *") for cell in line.split("|")[1:-1]]
                            for line in table.strip().splitlines()]
        self.assertEqual(sorted(header[1:]), POOLS)
        self.assertEqual(len(rows), 6)
        for description, *published in rows:
            target = re.match("`(.*?)`", description)[1]
            with self.subTest(target):
                self.assertEqual([outcome(pool, target) for pool in header[1:]], published)
