"""The sealed datagrams, the lane and the ping of docs/protocol.md, for the stock client."""

import os
import socket
import struct
import time
from collections.abc import Callable
from typing import Any

from cryptography.exceptions import InvalidTag

from stock_records import Fields, Reader, record

Address = tuple[str, int]

SEALED, PING, PING_ANSWER = b"\x40", b"\x41", b"\x42"
DATAGRAM_BYTES_MAX = 1200
PING_BYTES = 256
REPLAY_WINDOW = 64
PROBE_EVERY_S = 1


class Seal:
    """Seals and opens the datagrams of one path."""

    def __init__(self, cipher: Callable[[bytes], Any], slot: int, keys: list[bytes]) -> None:
        self._outward, self._inward = map(cipher, keys)
        self._prefix = SEALED + struct.pack("<H", slot)
        self._sent = 0
        self._opened: set[int] = set()

    def seal(self, records: bytes) -> bytes:
        header = self._prefix + self._sent.to_bytes(6, "little")
        nonce = struct.pack("<4xQ", self._sent)
        self._sent += 1
        return header + self._outward.encrypt(nonce, records, header)

    def open(self, datagram: bytes) -> bytes:
        """Returns no records for a datagram that must be dropped."""
        header, counter = datagram[:9], int.from_bytes(datagram[3:9], "little")
        too_old = max(self._opened, default=0) - REPLAY_WINDOW
        if counter <= too_old or counter in self._opened:
            return b""
        try:
            records = self._inward.decrypt(struct.pack("<4xQ", counter), datagram[9:], header)
        except InvalidTag:
            return b""
        self._opened = {seen for seen in self._opened if seen > too_old} | {counter}
        return records


class Lane:
    """Sealed datagrams on a plain socket, and the probes that keep them coming."""

    def __init__(self, address: Address, seal: Seal) -> None:
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.connect(address)
        self._seal = seal
        self._token = 0
        self._probe_at = 0.0

    def send(self, records: bytes) -> None:
        self.socket.send(self._seal.seal(records))

    def receive(self) -> bytes:
        return self._seal.open(self.socket.recv(DATAGRAM_BYTES_MAX))

    def take_echo(self, token: int) -> None:
        if not self._token:
            self._probe_at = 0.0
        self._token = token

    def probe_if_due(self) -> None:
        if time.monotonic() >= self._probe_at:
            self._probe_at = time.monotonic() + PROBE_EVERY_S
            self.send(record("laneProbe", token=self._token))


def ping(address: Address, timeout_s: float) -> Fields:
    """Asks a server about itself, without joining."""
    token = os.urandom(8)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as plain:
        plain.settimeout(timeout_s)
        plain.sendto((PING + token).ljust(PING_BYTES, b"\0"), address)
        answer = Reader(plain.recv(PING_BYTES))
    if answer.take(9) != PING_ANSWER + token:
        raise ConnectionError("that is not the answer to this ping")
    return answer.fields(
        "lowest:u16 highest:u16 players:varint most:varint password:bool release:text name:text"
    )
