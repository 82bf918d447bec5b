"""The tutorial, and the program that it ends in."""

import re

from harness import BIN, ROOT, EndToEnd, run

WOODCUTTER = BIN.parent / "examples/woodcutter"


class Tutorial(EndToEnd):
    def test_the_woodcutter_gets_a_log_and_a_second_key_cannot_take_its_name(self):
        server = self.start_server("Gameplay:uTickMs=20")
        first = run(WOODCUTTER, server.address, "Bob")
        self.assertEqual(first.returncode, 0, first.stdout)
        self.assertRegex(first.stdout, r"as Bob\.\nGot 1 .*[Ll]og")
        self.assertIn("log", server.ctl("/History", "Bob").stdout)

        second = run(WOODCUTTER, server.address, "Bob")
        self.assertEqual(second.returncode, 1)
        self.assertIn("name", second.stdout)

    def test_the_tutorial_quotes_the_example_as_it_is(self):
        source = " ".join((ROOT / "examples/woodcutter.c").read_text().split())
        quotes = re.findall(r"```c\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
        self.assertTrue(quotes)
        for quote in quotes:
            self.assertIn(" ".join(quote.split()), source)
