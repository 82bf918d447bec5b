"""The key file and its pins, where several programs or an odd path meet them."""

import os

from harness import EndToEnd, run


class KeyFiles(EndToEnd):
    def test_programs_that_start_together_make_one_key(self):
        server = self.start_server()
        players = [self.connect(server, "Ada") for _ in range(6)]
        for player in players:
            player.process.stdin.close()
        for player in players:
            player.leave()
        self.assertNotIn("is taken", server.log())
        self.join(server, "Ada")

    def test_a_device_is_not_replaced_by_a_key(self):
        server = self.start_server()
        link = self.scratch / "nowhere"
        link.symlink_to(os.devnull)
        flags = ["--server", server.address, "--name", "Ada", "--key", link]
        result = run("gatherbot", "repl", *flags, input="")
        self.assertEqual(result.returncode, 1)
        self.assertIn("holds no key", result.stderr)
        self.assertTrue(link.is_char_device())

    def test_a_key_may_lie_in_a_running_servers_data_folder(self):
        server = self.start_server()
        self.join(server, "Ada", key="data/Ada")
