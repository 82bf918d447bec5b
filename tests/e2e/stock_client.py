"""A client on stock ENet, Noise and AEAD libraries, which follows docs/protocol.md alone.

It shares no code with the server, so its tests fail when the server and that page part ways. It has
no thread: the connection is served only while a method waits.
"""

import select
import struct
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import enet
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305
from dissononce.cipher.chachapoly import ChaChaPolyCipher
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.hash.sha256 import SHA256Hash
from dissononce.processing.handshakepatterns.interactive.XX import XXHandshakePattern
from dissononce.processing.impl.cipherstate import CipherState
from dissononce.processing.impl.handshakestate import HandshakeState
from dissononce.processing.impl.symmetricstate import SymmetricState

from stock_blocks import BitWriter, Decoder, Frame, write_frame
from stock_datagrams import Address, Lane, Seal
from stock_poses import Body, write_plain_body
from stock_records import Fields, Reader, read_records, record

Action = Callable[[], None]
Found = TypeVar("Found")

HELLO, REFUSAL, ACCEPTANCE = b"gather\x01", b"gather\x02", b"gather\x03"
LANE, LANE_AES = 1, 2

BASELINE_AGE_MAX = 20
CLOCK_READINGS = 5
REPEAT_EVERY_S = 0.05
TURN_S = 0.01
PATIENCE_S = 60


class Disconnected(Exception):
    """The server refused or ended the connection. `number` is the data of ENet's disconnect."""

    def __init__(self, number: int, farewell: Fields) -> None:
        super().__init__(number, farewell)
        self.number = number
        self.farewell = farewell


class Client:
    """One connection. `identity` is a Noise key pair, and `server_key` the pin, if there is one."""

    def __init__(self, address: Address, identity: Any = None, server_key: bytes = b"") -> None:
        self.identity = identity or X25519DH().generate_keypair()
        self.server_key = server_key
        self.welcome: Fields = {}
        self._address = address
        self._open()
        self._outward = self._inward = CipherState(ChaChaPolyCipher())  # no key until step 5
        self._lane: Lane | None = None
        self._decoder = Decoder()
        self._sent_frames: dict[int, Frame] = {}  # by tag
        self._joining_packets: list[bytes] = []
        self._unclaimed: list[tuple[str, Fields]] = []
        self._farewell: Fields = {}
        self._ending: Disconnected | None = None
        self._clock_offset_us = self._placement = self._move_sequence = self._pose_sequence = 0

    def join(
        self, name: str, password: str = "", features: int = 0, version: int = 2, **appearance: Any
    ) -> None:
        """Returns once the present has all arrived."""
        self._wait(self._is_open, "the connection")
        self._shake_hands(version)
        appearance = {"avatar": "", "heightMm": 1600, "leftHanded": False, **appearance}
        access = {"name": name, "password": password, "invite": ""}
        self.send(record("login", **access, features=features, **appearance))
        self.expect("synced")

    def stay(self) -> None:
        """Serves the connection until the server ends it, which raises Disconnected."""
        self._wait(lambda: None, "disconnect")

    def close(self) -> None:
        self._peer.disconnect_now()
        if self._lane:
            self._lane.socket.close()

    def send(self, records: bytes) -> None:
        self._send_packet(0, self._outward.encrypt_with_ad(b"", records))

    def send_unreliably(self, records: bytes) -> None:
        """It trusts the lane from the start, which is sound only on a network known to pass it."""
        if self._lane:
            self._lane.send(records)
        else:
            self._send_packet(1, self._channel_seal.seal(records))

    def expect(self, message: str, /, repeat: Action | None = None, **wanted: Any) -> Fields:
        """The first such message that no earlier call returned. Each says by which `path` it came.

        `repeat` sends, now and until then, what may be lost on its way.
        """

        def claim() -> Fields | None:
            for index, (name, fields) in enumerate(self._unclaimed):
                if name == message and wanted.items() <= fields.items():
                    return self._unclaimed.pop(index)[1]
            return None

        return self._wait(claim, f"{message} {wanted}", repeat)

    def time_ms(self) -> int:
        """The pose clock."""
        return (_now_us() + self._clock_offset_us) // 1000 % 2**32

    def sync_clock(self) -> int:
        """Returns the round trip in microseconds. The clock is wrong by half of that at most."""

        def ask() -> None:
            self.send_unreliably(record("clockPing", clientTimeUs=_now_us()))

        readings = []
        for _ in range(CLOCK_READINGS):
            pong = self.expect("clockPong", ask)
            trip_us = _now_us() - pong["clientTimeUs"]
            readings.append((trip_us, pong["timeUs"] - pong["clientTimeUs"] - trip_us // 2))
        trip_us, self._clock_offset_us = min(readings)
        return trip_us

    def move(self, root: tuple[int, int, int, int]) -> None:
        """Returns once the server has acknowledged it."""
        sequence = self._move_sequence = (self._move_sequence + 1) % 2**16
        move = record("move", sequence=sequence, placement=self._placement, root=root)
        self.expect("moveAck", lambda: self.send_unreliably(move), sequence=sequence)

    def send_body(self, body: Body) -> None:
        self._pose_sequence += 1
        header = {"playerId": self.welcome["playerId"], "sequence": self._pose_sequence}
        plain = write_plain_body(body)
        self.send_unreliably(record("plainBodyPose", **header, timeMs=self.time_ms(), body=plain))

    def send_frame(self, frame: Frame) -> bool:
        """Returns whether it was coded against a frame that the server has told of."""
        self._pose_sequence += 1
        frame = replace(frame, sequence=self._pose_sequence, time_ms=self.time_ms())
        baseline = self._sent_frames.get(self._decoder.heard_tag)
        if baseline and frame.sequence - baseline.sequence > BASELINE_AGE_MAX:
            baseline = None
        writer = BitWriter()
        write_frame(writer, frame, baseline, 1 if baseline else 0)
        tag = baseline.tag() if baseline else 0
        self.send_unreliably(record("codedPose", baseline=tag, frame=writer.finish()))
        self._sent_frames[frame.tag()] = frame
        return baseline is not None

    def _shake_hands(self, version: int) -> None:
        hello = HELLO + struct.pack("<HH", version, version)
        chosen = struct.pack("<H", version)
        if not self._exchange(hello).startswith(ACCEPTANCE + chosen + chosen):
            raise ConnectionError("the answer to the hello is no acceptance")

        symmetric = SymmetricState(CipherState(ChaChaPolyCipher()), SHA256Hash())
        noise = HandshakeState(symmetric, X25519DH())
        noise.initialize(XXHandshakePattern(), True, hello, s=self.identity)
        first, payload, last = bytearray(), bytearray(), bytearray()
        noise.write_message(b"", first)
        noise.read_message(self._exchange(bytes(first)), payload)
        if payload != chosen:
            raise ConnectionError("the acceptance was altered on its way")
        if self.server_key and self.server_key != noise.rs.data:
            raise ConnectionError("the server's key is not the pinned one")
        self.server_key = noise.rs.data
        self._outward, self._inward = noise.write_message(b"", last)
        self._send_packet(0, bytes(last))

    def _exchange(self, packet: bytes) -> bytes:
        self._send_packet(0, packet)
        return self._wait(lambda: self._joining_packets, "the next step of joining").pop(0)

    def _open(self) -> None:
        hostname, port = self._address
        self._host = enet.Host(None, 1, 2, 0, 0)
        self._peer = self._host.connect(enet.Address(hostname.encode(), port), 2)

    def _is_open(self) -> bool:
        return self._peer.state == enet.PEER_STATE_CONNECTED

    def _send_packet(self, channel: int, data: bytes) -> None:
        flags = enet.PACKET_FLAG_UNSEQUENCED if channel else enet.PACKET_FLAG_RELIABLE
        self._peer.send(channel, enet.Packet(data, flags))
        self._host.flush()

    def _wait(
        self, find: Callable[[], Found | None], what: str, repeat: Action | None = None
    ) -> Found:
        repeat_at = time.monotonic()
        deadline = repeat_at + PATIENCE_S
        while not (found := find()):
            if self._ending:
                raise self._ending
            if time.monotonic() > deadline:
                raise TimeoutError(f"no {what}; the last were {self._unclaimed[-8:]}")
            if repeat and time.monotonic() >= repeat_at:
                repeat_at = time.monotonic() + REPEAT_EVERY_S
                repeat()
            self._serve()
        return found

    def _serve(self) -> None:
        sockets = [self._host.socket, self._lane.socket] if self._lane else [self._host.socket]
        ready = select.select(sockets, [], [], TURN_S)[0]
        if self._lane:
            if self._lane.socket in ready:
                self._take_records(self._lane.receive(), "lane")
            self._lane.probe_if_due()
        while (event := self._host.service(0)).type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_RECEIVE:
                self._take_packet(event.channelID, event.packet.data)
            elif event.type == enet.EVENT_TYPE_DISCONNECT:
                self._ending = Disconnected(event.data, self._farewell)

    def _take_packet(self, channel: int, packet: bytes) -> None:
        if channel == 1:
            if self.welcome:
                self._take_records(self._channel_seal.open(packet), "channel1")
        elif not self.welcome and packet.startswith(REFUSAL):
            reader = Reader(packet.removeprefix(REFUSAL))
            self._farewell = reader.fields("lowest:u16 highest:u16 reason:text message:text")
        elif self._inward.has_key():
            self._take_records(self._inward.decrypt_with_ad(b"", packet), "channel0")
        else:
            self._joining_packets.append(packet)

    def _take_records(self, plaintext: bytes, path: str) -> None:
        for name, fields in read_records(plaintext):
            if name == "welcome":
                self._take_welcome(fields)
            elif name == "disconnected":
                self._farewell = fields
            elif name == "placed":
                self._placement = fields["placement"]
            elif name == "laneEcho" and self._lane:
                self._lane.take_echo(fields["token"])
            elif name == "poseBlock":
                self._take_block(fields["block"], path)
            self._unclaimed.append((name, {**fields, "path": path}))

    def _take_block(self, block: bytes, path: str) -> None:
        """Each of its entries can then be expected, as `entry`."""
        for slot, age, frame in self._decoder.read(block):
            marks = {"slot": slot, "generation": frame.shape.generation, "kind": frame.shape.kind}
            fields = {**marks, "hasBaseline": age > 0, "frame": frame, "path": path}
            fields["root"] = frame.root
            self._unclaimed.append(("entry", fields))
        self.send_unreliably(record("poseAck", **self._decoder.ack()))

    def _take_welcome(self, welcome: Fields) -> None:
        self.welcome = welcome
        self._clock_offset_us = welcome["timeUs"] - _now_us()
        self._channel_seal = Seal(ChaCha20Poly1305, welcome["slot"], welcome["keys"][:2])
        if welcome["features"] & LANE:
            cipher = AESGCM if welcome["features"] & LANE_AES else ChaCha20Poly1305
            self._lane = Lane(self._address, Seal(cipher, welcome["slot"], welcome["keys"][2:]))


def _now_us() -> int:
    return time.monotonic_ns() // 1000
