"""One world with a player from each platform, on the libraries that are shipped."""

import signal
import time

from harness import PATIENCE_S, ROOT, EndToEnd, JsonProgram

# Each has a hand height and a note of its own, by which the others know that it is them.
PLATFORMS = {"linux-x64": (1.0, 300), "linux-arm64": (1.15, 400), "win-x64": (1.3, 500)}


class NativePlayer(JsonProgram):
    """tests/native/session/main.c."""

    def __init__(self, platform: str, address: str):
        self.name = platform
        self.id = None
        self.hand_height_m, self.note_hz = PLATFORMS[platform]
        program = "session.exe" if platform.startswith("win") else "session"
        super().__init__([ROOT / "tests/native/run", platform,
                          ROOT / "build/native/work" / platform / program,
                          address, self.name, str(self.hand_height_m), str(self.note_hz)])

    def expect_welcome(self) -> None:
        """What was seen and heard before it no longer counts."""
        self.id = self.expect("welcome")["playerId"]
        self._unclaimed.clear()


class Session(EndToEnd):
    def check_that_all_meet(self, server, players):
        for player in players:
            player.expect_welcome()
        for player in players:
            player.expect("lane")
            for other in set(players) - {player}:
                player.expect("body", playerId=other.id, handHeightM=other.hand_height_m)
        # In turn, since qemu on a busy machine cannot code three voices in real time.
        for speaker in players:
            server.ask("/Say", speaker.name)
            for player in set(players) - {speaker}:
                player.expect("voice", playerId=speaker.id, noteHz=speaker.note_hz)

    def read_clocks(self, server, players, text):
        """Each player's clock in seconds, between two readings of ours."""
        before = time.monotonic()
        server.ask("/Say", text)
        clocks = [player.expect("chat", text=text)["clockUs"] / 1e6 for player in players]
        return before, clocks, time.monotonic()

    def test_all_see_and_hear_each_other_before_and_after_a_crash_of_the_server(self):
        server = self.start_server()
        # A name, so that each looks it up on a thread.
        players = [NativePlayer(platform, f"localhost:{server.port}") for platform in PLATFORMS]
        for player in players:
            self.addCleanup(player.process.stdin.close)
            self._end_later(player.process)
        self.check_that_all_meet(server, players)
        first = self.read_clocks(server, players, "Grüße, 世界")

        server.stop(signal.SIGKILL)
        for player in players:
            player.expect("disconnected", reason="closed")
        server = self.start_server(f"GameServer:uPort={server.port}")
        self.check_that_all_meet(server, players)

        last = self.read_clocks(server, players, "Goodbye")
        for player, start, end in zip(players, first[1], last[1]):
            self.assertGreater(end - start, 0.99 * (last[0] - first[2]), player.name)
            self.assertLess(end - start, 1.01 * (last[2] - first[0]), player.name)
        for player in players:
            server.ask("/Kick", player.name)
            player.expect("disconnected", reason="kicked")
            self.assertEqual(player.process.wait(PATIENCE_S), 0, player.name)
            self.assertNotIn({"type": "badSockets"}, player.heard, player.name)
