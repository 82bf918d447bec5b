"""A headset's network: an address that changes, a device that sleeps, and names with IPv6."""

import os
import select
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

from harness import EndToEnd

ASLEEP_S = 11  # past the silence after which the server gives a player up


class Router:
    """A NAT on loopback: each of a player's sockets has one of its own towards the server."""

    def __init__(self, server):
        self.is_up = True
        self._server = ("127.0.0.1", server.port)
        self._source = "127.0.0.1"
        self._inside = self._open("127.0.0.1")
        self.address = f"127.0.0.1:{self._inside.getsockname()[1]}"
        self._outside = {}
        self._opened = [self._inside]  # old ones stay open and unread, so that nothing bounces
        self._is_closed = False
        self._thread = threading.Thread(target=self._forward)
        self._thread.start()

    @staticmethod
    def _open(host):
        opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        opened.bind((host, 0))
        return opened

    def move(self, source):
        self._source, self._outside = source, {}

    def _forward(self):
        while not self._is_closed:
            outside = self._outside
            players = {opened: player for player, opened in outside.items()}
            for ready in select.select([self._inside, *players], [], [], 0.05)[0]:
                datagram, sender = ready.recvfrom(2048)
                if self.is_up and ready in players:
                    self._inside.sendto(datagram, players[ready])
                elif self.is_up:
                    if sender not in outside:
                        outside[sender] = self._open(self._source)
                        self._opened.append(outside[sender])
                    outside[sender].sendto(datagram, self._server)

    def close(self):
        self._is_closed = True
        self._thread.join()
        for opened in self._opened:
            opened.close()


def sleep(router, player):
    player.process.send_signal(signal.SIGSTOP)
    router.is_up = False
    time.sleep(ASLEEP_S)
    router.is_up = True
    player.process.send_signal(signal.SIGCONT)


MISHAPS = {
    "Port": lambda router, _: router.move("127.0.0.1"),
    "Host": lambda router, _: router.move("127.0.0.2"),
    "Sleep": sleep,
}


class Headset(EndToEnd):
    def resume(self, server, witness, name):
        router = Router(server)
        self.addCleanup(router.close)
        player = self.join(router, name, "--reconnect")
        player.send("move", position=[2, 0, 3])
        player.send("chat", text="Here")
        player.expect("chat", playerId=player.id)
        MISHAPS[name](router, player)
        player.expect("welcome", playerId=player.id)
        player.expect("synced")
        player.expect("playerEntered", playerId=witness.id)
        return player

    def test_others_see_them_leave_once_and_come_back_where_they_were(self):
        server = self.start_server()
        witness = self.join(server, "Witness")
        with ThreadPoolExecutor() as pool:
            players = list(pool.map(lambda name: self.resume(server, witness, name), MISHAPS))
        for player in players:
            player.send("chat", text="Back")
            witness.expect("chat", playerId=player.id, text="Back")
            seen = [line for line in witness.heard if line.get("playerId") == player.id]
            visits = [line for line in seen if line["type"] in ("playerEntered", "playerLeft")]
            self.assertEqual(
                [line["type"] for line in visits], ["playerEntered", "playerLeft", "playerEntered"]
            )
            self.assertEqual(visits[-1]["position"], [2, 0, 3])
        self.assertEqual(len(server.ask("/Players")["players"]), 1 + len(players))

    def test_a_name_needs_an_ipv4_address_and_may_have_others(self):
        server = self.start_server()
        hosts = self.scratch / "hosts"
        hosts.write_text("::1 six.test\n::1 both.test\n127.0.0.1 both.test\n")
        six, both = (SimpleNamespace(address=f"{name}.test:{server.port}") for name in ("six", "both"))
        with mock.patch.dict(os.environ, LD_PRELOAD="libnss_wrapper.so", NSS_WRAPPER_HOSTS=str(hosts)):
            ending = self.connect(six, "Ann").expect("disconnected", reason="address")
            self.join(both, "Bob")
        self.assertEqual(ending["message"], 'The host "six.test" has only an IPv6 address. The server needs IPv4.')
