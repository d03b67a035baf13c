"""A copy that was installed and then moved, and the examples in the docs that use it."""
import os
import pathlib
import re
import subprocess
import tempfile

from driver import BUILD, SOURCE, CommandTest


def examples(page, heading, language):
    """The code blocks from a heading to the next of its rank or higher."""
    text = (SOURCE / "docs" / page).read_text().split(f"\n{heading}\n")[1]
    section = re.split(rf"^#{{2,{heading.count('#')}}} ", text, flags=re.M)[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, flags=re.M | re.S)


def environment_for(prefix):
    return {**os.environ,
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(next(prefix.glob("**/pkgconfig"))),
            "CMAKE_PREFIX_PATH": str(prefix)}


class InstalledTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True,
                       stdout=subprocess.DEVNULL)
        cls.prefix = (folder / "first").rename(folder / "moved")

    def shell(self, script, prefix=None):
        return self.command("sh", "-ec", script, env=environment_for(prefix or self.prefix)).stdout

    def write(self, name, text):
        (self.folder / name).write_text(text)
