"""The game's port, as stock ENet and plain datagrams find it."""

import random
import signal
import socket
import struct

import enet
from harness import PATIENCE_S, EndToEnd, wait_until

PEERS_MAX = 4095
PING = b"\x41" + bytes(255)
PROTOCOL, FLOODING = 2, 13  # reasons in ENet's disconnect

# ENet's commands, and the flag that asks for an acknowledgement.
ACKNOWLEDGE, CONNECT, DISCONNECT, RELIABLE, ACKNOWLEDGED = 1, 2, 4, 6, 0x80


def connect_request(number, mtu=1400):
    header = struct.pack(">HHBBH", 0x8FFF, 0, CONNECT | ACKNOWLEDGED, 255, 1)
    return header + struct.pack(">HBB10I", 0, 255, 255, mtu, 65536, 2, 0, 0, 5000, 2, 2, number, 0)


class Port(EndToEnd):
    def plain_socket(self, server, host="127.0.0.1"):
        client = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(client.close)
        client.settimeout(PATIENCE_S)
        client.connect((host, server.port))
        return client

    def catch_up(self, server):
        """Returns once the server has read all that was sent to it."""
        client = self.plain_socket(server)
        client.send(PING)
        self.assertLessEqual(len(client.recv(4096)), len(PING))

    def test_a_host_with_several_addresses_answers_from_the_one_that_was_called(self):
        server = self.start_server("GameServer:sBindAddress=0.0.0.0", "Access:bAllowListOnly=1")
        client = self.plain_socket(server, "127.0.0.2")
        client.send(PING)
        self.assertEqual(client.recv(4096)[0], 0x42)
        server.address = f"127.0.0.3:{server.port}"
        self.connect(server, "Ann").expect("disconnected", reason="notAllowed")

    def test_half_open_connections_cannot_hold_every_slot(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        silent = self.plain_socket(server)
        for number in range(PEERS_MAX + 100):
            silent.send(connect_request(number))
            if number % 100 == 0:
                self.catch_up(server)
        bob = self.join(server, "Bob")
        ann.expect("playerEntered", playerId=bob.id)

    def test_noise_harms_nobody(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        client = self.plain_socket(server)
        chance = random.Random(1)
        for number in range(2000):
            start = chance.choice([b"", b"\x40", b"\x41", b"\x80\x00", connect_request(number)])
            client.send(start + chance.randbytes(chance.choice([0, 1, 9, 40, 1200, 5000])))
            if number % 40 == 0:
                self.catch_up(server)
        ann.send("chat", text="unharmed")
        ann.expect("chat", text="unharmed")
        self.assertEqual(server.stop(), 0)

    def test_a_huge_packet_ends_its_connection_with_a_reason(self):
        server = self.start_server()
        host = enet.Host(None, 1, 2, 0, 0)
        peer = host.connect(enet.Address(b"127.0.0.1", server.port), 2)
        wait_until(lambda: host.service(0).type == enet.EVENT_TYPE_CONNECT, "the connection")
        peer.send(0, enet.Packet(bytes(1 << 20), enet.PACKET_FLAG_RELIABLE))

        def ending():
            event = host.service(0)
            return event.type == enet.EVENT_TYPE_DISCONNECT and event

        self.assertEqual(wait_until(ending, "the disconnect").data, PROTOCOL)

    def test_packets_that_wait_for_one_that_never_comes_are_bounded(self):
        server = self.start_server()
        client = self.plain_socket(server)
        client.send(connect_request(1))
        sent_time, slot, session = struct.unpack_from(">2xH4xHxB", client.recv(4096))
        header = struct.pack(">H", slot | session << 12)
        client.send(header + struct.pack(">BBHHH", ACKNOWLEDGE, 255, 1, 1, sent_time))
        for first in range(2, 1200, 100):
            packets = [struct.pack(">BBHHx", RELIABLE, 0, first + n, 1) for n in range(100)]
            client.send(header + b"".join(packets))
        while (answer := client.recv(4096))[2] & 0x0F != DISCONNECT or answer[0] & 0x80:
            pass
        self.assertEqual(struct.unpack_from(">I", answer, 6), (FLOODING,))

    def test_the_mtu_is_the_smaller_of_the_two(self):
        server = self.start_server()
        for asked, agreed in [(1400, 1200), (900, 900), (576, 576), (1, 576)]:
            client = self.plain_socket(server)
            client.send(connect_request(1, asked))
            self.assertEqual(struct.unpack_from(">12xI", client.recv(4096)), (agreed,))

    def test_a_game_that_was_killed_leaves_before_one_that_stalled_earlier(self):
        server = self.start_server()
        ann, bob, cy = (self.join(server, name) for name in ("Ann", "Bob", "Cy"))
        ann.expect("playerEntered", playerId=cy.id)
        bob.process.send_signal(signal.SIGSTOP)
        cy.process.kill()
        self.assertEqual(ann.expect("playerLeft")["playerId"], cy.id)
        bob.process.send_signal(signal.SIGCONT)
        bob.send("chat", text="still here")
        ann.expect("chat", text="still here")
        self.assertEqual(server.ask("/Status")["players"], 2)
        wait_until(lambda: "Cy left (timeout)" in server.log(), "the reason in the log")
