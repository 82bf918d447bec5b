"""scripts/demo, the README's first command."""

import re
import subprocess
import unittest
from urllib.request import urlopen

from harness import BIN, PATIENCE_S, ROOT


@unittest.skipUnless(BIN.resolve() == ROOT / "build/bin", "it runs the default build")
class Demo(unittest.TestCase):
    def test_its_bots_play_and_its_link_opens(self):
        command = [ROOT / "scripts/demo", "--bots", "2", "--seconds", "5"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              text=True) as demo:
            link = next(re.search(r"http\S+", line)[0] for line in demo.stdout if "play at" in line)
            with urlopen(link, timeout=PATIENCE_S) as page:
                self.assertIn(b"<canvas", page.read())
            self.assertIn("2 of 2 bots connected, with 0 errors", demo.stdout.read())
        self.assertEqual(demo.returncode, 0)
