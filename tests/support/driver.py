"""What tests of the real command line share."""
import csv
import io
import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["BUILD_DIR"])
POOLBENCH = os.environ["POOLBENCH"]


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, self.folder."""

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command(self, *words, status=0, **options):
        done = subprocess.run([str(word) for word in words], cwd=self.folder, text=True,
                              capture_output=True, timeout=500, **options)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}\n{done.stderr}")
        return done

    def poolbench(self, *words, **options):
        return self.command(POOLBENCH, *words, **options)

    def assert_refused(self, cause, *words):
        self.assertIn(cause, self.poolbench(*words, status=2).stderr)
