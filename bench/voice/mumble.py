"""Just enough of a Mumble client to talk and listen over UDP: the twin of room.c.

Usage: mumble.py PORT PLAYERS TALKERS SECONDS, for a server on loopback.
"""

import socket
import ssl
import struct
import sys
import time

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

FRAME_S = 0.02
OPUS = bytes([0x78]) + bytes(range(1, 60))
VERSION, AUTHENTICATE, PING, REJECT, SERVER_SYNC, CRYPT_SETUP = 0, 2, 3, 4, 5, 15


def double(block: int) -> int:
    return (block << 1 ^ (0x87 if block >> 127 else 0)) & (1 << 128) - 1


class Client:
    def __init__(self, port: int, name: str, context: ssl.SSLContext) -> None:
        self.control = context.wrap_socket(socket.create_connection(("127.0.0.1", port), 30))
        self.send_control(VERSION, b"\x08\x84\x86\x04")  # 1.3.4
        self.send_control(AUTHENTICATE, bytes([0x0A, len(name)]) + name.encode() + b"\x28\x01")
        reader = self.control.makefile("rb")
        kind = None
        while kind != SERVER_SYNC:
            kind, size = struct.unpack(">HI", reader.read(6))
            body = reader.read(size)
            assert kind != REJECT, body
            if kind == CRYPT_SETUP:  # the key, our nonce and the server's
                self.aes = Cipher(algorithms.AES(body[2:18]), modes.ECB()).encryptor()
                self.nonce = int.from_bytes(body[20:36], "little")
        self.sequence = 0
        self.udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.udp.connect(("127.0.0.1", port))
        self.udp.setblocking(False)
        self.send(b"\x20\x01")  # a ping, from which the server learns the address

    def send_control(self, kind: int, body: bytes) -> None:
        self.control.sendall(struct.pack(">HI", kind, len(body)) + body)

    def encrypt(self, block: int) -> int:
        return int.from_bytes(self.aes.update(block.to_bytes(16, "big")), "big")

    def send(self, plain: bytes) -> None:
        """Mumble's datagrams are in OCB2."""
        self.nonce = (self.nonce + 1) % (1 << 128)
        nonce = self.nonce.to_bytes(16, "little")
        delta = self.encrypt(int.from_bytes(nonce, "big"))
        checksum, sealed = 0, b""
        while len(plain) > 16:
            block, plain, delta = int.from_bytes(plain[:16], "big"), plain[16:], double(delta)
            sealed += (self.encrypt(block ^ delta) ^ delta).to_bytes(16, "big")
            checksum ^= block
        delta = double(delta)
        pad = self.encrypt(len(plain) * 8 ^ delta)
        last = int.from_bytes(plain + pad.to_bytes(16, "big")[len(plain) :], "big")
        sealed += (last ^ pad).to_bytes(16, "big")[: len(plain)]
        tag = self.encrypt(double(delta) ^ delta ^ checksum ^ last).to_bytes(16, "big")
        self.udp.send(nonce[:1] + tag[:3] + sealed)

    def speak(self) -> None:
        self.sequence = (self.sequence + 2) % 0x4000
        self.send(b"\x80" + struct.pack(">HB", 0x8000 | self.sequence, len(OPUS)) + OPUS)

    def count_heard(self) -> int:
        heard = 0
        try:
            while True:
                heard += len(self.udp.recv(2048)) > len(OPUS)
        except BlockingIOError:
            return heard


def talk(clients: list[Client], talkers: int, seconds: float) -> int:
    for client in clients:
        client.send_control(PING, b"")  # the server drops a client after 30 s without one
    heard = 0
    start = time.monotonic()
    for turn in range(round(seconds / FRAME_S) * talkers):
        time.sleep(max(start + turn * FRAME_S / talkers - time.monotonic(), 0))
        clients[turn % talkers].speak()
        heard += sum(client.count_heard() for client in clients[turn % talkers :: talkers])
    return heard


def main() -> None:
    port, players, talkers, seconds = map(int, sys.argv[1:])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE  # the server has just made its own certificate
    clients = [Client(port, f"room{index}", context) for index in range(players)]
    talk(clients, talkers, 2)
    print("measuring", flush=True)
    print(talk(clients, talkers, seconds), flush=True)


if __name__ == "__main__":
    main()
