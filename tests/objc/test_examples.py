"""The programs in docs/examples, built and run by the commands that the docs show."""
import os
import re
import shutil

from driver import SOURCE
from programs import PKG_CONFIG_PATH, ProgramTest

DOCS = SOURCE / "docs"


def without_addresses(text):
    return re.sub(r"0x[0-9a-f]+", "0x", text)


class ExamplesTest(ProgramTest):
    def follow(self, page, example, status=0):
        """Runs the page's `$` lines for the example, and expects the lines shown below them."""
        sessions = re.findall(r"```console\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
        (session,) = [each for each in sessions if f" {example} " in each]
        lines = session.replace("\\\n", "").splitlines(keepends=True)
        script = "".join(line[2:] for line in lines if line.startswith("$ "))
        shown = "".join(line for line in lines if not line.startswith(("$ ", "...")))
        shutil.copy(DOCS / "examples" / example, self.folder)
        done = self.command("sh", "-ec", script, status=status,
                            env={**os.environ, "PKG_CONFIG_PATH": PKG_CONFIG_PATH})
        output = without_addresses(done.stdout + done.stderr)
        self.assertEqual(output[:len(without_addresses(shown))] if status else output,
                         without_addresses(shown))

    def test_worker_queue(self):
        self.follow("scopes.md", "words.c")

    def test_run_loop(self):
        self.follow("scopes.md", "ticker.c")

    def test_objective_c(self):
        self.follow("objc.md", "notes.m")

    def test_fibers(self):
        self.follow("adopting.md", "fibers.c")

    def test_foreign_objects(self):
        self.follow("adopting.md", "values.c")
        self.follow("adopting.md", "gobject.c")

    def test_cxx(self):
        self.follow("adopting.md", "shapes.cpp")

    def test_hunt_for_an_over_release(self):
        self.follow("debugging.md", "over_release.c", status=134)
