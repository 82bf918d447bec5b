"""Faults that belong to no one program."""

import select
import socket
import threading
import time
from collections import deque

from harness import EndToEnd, wait_until
from watching import fetch


class UnevenPath:
    """Relays one client's datagrams in order and loses none, with a delay that can change."""

    def __init__(self, server):
        self.delay_s = 0.03  # ENet never throttles a path that began with no delay
        self.outer = socket.socket(type=socket.SOCK_DGRAM)
        self.outer.bind(("127.0.0.1", 0))
        self.inner = socket.socket(type=socket.SOCK_DGRAM)
        self.inner.connect(("127.0.0.1", server.port))
        self.address = "127.0.0.1:%d" % self.outer.getsockname()[1]
        self.open = True
        self.thread = threading.Thread(target=self.relay)
        self.thread.start()

    def relay(self):
        held = deque()
        client = None
        while self.open:
            readable = select.select([self.outer, self.inner], [], [], 0.005)[0]
            if self.outer in readable:
                datagram, client = self.outer.recvfrom(2048)
                self.inner.send(datagram)
            if self.inner in readable:
                held.append((time.monotonic() + self.delay_s, self.inner.recv(2048)))
            while held and held[0][0] <= time.monotonic():
                self.outer.sendto(held.popleft()[1], client)

    def close(self):
        self.open = False
        self.thread.join()
        self.outer.close()
        self.inner.close()


class Faults(EndToEnd):
    def test_uneven_round_trips_lose_no_datagram(self):
        server = self.start_server()
        path = UnevenPath(server)
        self.addCleanup(path.close)
        ann = self.join(server, "Ann")
        bob = self.join(path, "Bob", "--no-lane")
        for turn in range(150):
            if turn == 50:  # a datagram that overtook the welcome would count as lost
                bob.send("getStats")
                path.delay_s = 0.2
            # ENet learns the round trip from what is reliable.
            if turn % 2:
                ann.send("equipItem", itemId="bronze_sword")
            else:
                ann.send("unequipItem", slot="weapon")
            ann.send("RequestBodyPose")
            time.sleep(0.03)
        ann.send("chat", text="done")
        bob.expect("chat", text="done")
        bob.send("getStats")
        before, after = bob.expect("stats"), bob.expect("stats")
        self.assertGreater(after["posesReceived"], before["posesReceived"])
        self.assertEqual(after["datagramsLost"], before["datagramsLost"])

    def test_the_settings_file_is_never_rewritten(self):
        path = self.scratch / "gatherd.ini"
        typed = "\ufeff; mine\r\n  [gameserver]\r\n  sServerName = Ours\r\n".encode()
        path.write_bytes(typed)
        server = self.start_server(arguments=("--config", path))
        self.assertEqual(server.ask("/Get", "GameServer:sServerName")["value"], "Ours")
        server.ask("/Set", "GameServer:sServerName", "Theirs")
        server.ask("/ToggleLegacyHandPose")
        server.ask("/Reload")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(path.read_bytes(), typed)

    def test_names_and_chat_steer_no_log_console_or_metrics(self):
        server = self.start_server("Metrics:uPort=0", "Log:sLevel=debug")
        trick = "x\x1b[2J\nforged\u202e"
        self.connect(server, trick, key="trick").expect("disconnected", reason="badName")
        player = self.join(server, '<b>"}{%s\\', key="markup")
        player.send("chat", text=trick)
        player.send("setAppearance", avatar=trick)
        player.expect("requestRefused", request="setAppearance")
        shown = [
            server.ctl(*words).stdout for words in (["/Players"], ["/Inspect", f"#{player.id}"])
        ]
        self.assertIn('<b>"}{%s\\', shown[0])
        server.ask("/Kick", f"#{player.id}", "goodbye")
        wait_until(lambda: "goodbye" in server.log(), "the log to catch up")
        for text in server.log(), *shown:
            self.assertNotRegex(text, "\x1b|\u202e|\nforged")
        self.assertNotIn("<b>", fetch(server, "/metrics").text)
