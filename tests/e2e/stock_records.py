"""The types, records and messages of docs/protocol.md, as far as the stock client uses them."""

import struct
from collections.abc import Iterator
from typing import Any

Fields = dict[str, Any]

LAYOUTS = {
    "u8": "<B",
    "u16": "<H",
    "u32": "<I",
    "u64": "<Q",
    "f32": "<f",
    "bool": "<?",
    "position": "<3i",
    "root": "<3iH",
    "keys": "32s32s32s32s",
}

APPEARANCE = "avatar:text heightMm:u16 leftHanded:bool"
POSE_HEADER = "playerId:u32 sequence:u32 timeMs:u32"

# Type, name and fields. Some lists stop early, as they will for a client older than its server.
MESSAGES = {
    1: ("login", f"name:text password:text invite:text features:varint {APPEARANCE}"),
    2: (
        "welcome",
        "playerId:varint slot:u16 name:text serverName:text features:varint timeUs:u64 keys:keys",
    ),
    3: ("disconnected", "reason:text message:text"),
    5: ("synced", ""),
    7: ("clockPing", "clientTimeUs:u64"),
    8: ("clockPong", "clientTimeUs:u64 timeUs:u64"),
    9: ("laneProbe", "token:u64"),
    10: ("laneEcho", "token:u64"),
    11: ("move", "sequence:u16 placement:u16 root:root"),
    12: ("moveAck", "sequence:u16"),
    13: ("placed", "placement:u16 cause:text space:varint root:root"),
    14: ("requestRefused", "request:text reason:text message:text"),
    32: ("plainBodyPose", f"{POSE_HEADER} body:rest"),
    33: ("codedPose", "baseline:u16 frame:rest"),
    37: ("poseBudget", "kbitPerSecond:u32"),
    39: ("poseAck", "newest:u16 earlier:u32 heldMs:u8"),
    48: ("poseBlock", "block:rest"),
    51: ("poseState", "slot:u16 flags:u8 bodySequence:u32 handsSequence:u32"),
    64: ("resourceGather", "resourceId:varint"),
    65: ("stopGathering", ""),
    74: ("chat", "text:text"),
    96: ("slotDefined", "slot:varint id:text"),
    97: ("skillDefined", "skill:varint id:text"),
    99: ("itemDefined", "item:varint id:text name:text type:text"),
    100: ("kindDefined", "kind:varint id:text name:text type:text skill:varint level:varint"),
    112: (
        "playerEntered",
        f"playerId:varint slot:u16 generation:u8 name:text root:root {APPEARANCE}",
    ),
    115: ("playerUpdated", f"playerId:varint name:text {APPEARANCE}"),
    118: ("gatheringToolShow", "playerId:varint item:varint slot:varint resourceId:varint"),
    119: ("gatheringToolHide", "playerId:varint slot:varint"),
    120: ("chatHeard", "playerId:varint text:text"),
    128: ("resourceEntered", "resourceId:varint kind:varint position:position depleted:bool"),
    166: ("itemGained", "item:varint quantity:varint"),
    167: ("xpGained", "skill:varint xpTenths:varint"),
}
TYPES = {name: number for number, (name, _) in MESSAGES.items()}


class Reader:
    """Takes values from the front of some bytes."""

    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, size: int) -> bytes:
        if size > len(self.rest):
            raise ValueError(f"wanted {size} bytes, and {len(self.rest)} are left")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def varint(self) -> int:
        value = 0
        for shift in range(0, 32, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a varint is longer than five bytes")

    def value(self, kind: str) -> Any:
        if kind == "varint":
            return self.varint()
        if kind == "text":
            return self.take(self.varint()).decode()
        if kind == "rest":
            return self.take(len(self.rest))
        values = struct.unpack(LAYOUTS[kind], self.take(struct.calcsize(LAYOUTS[kind])))
        return values if len(values) > 1 else values[0]

    def fields(self, schema: str) -> Fields:
        return {name: self.value(kind) for name, kind in _parse(schema)}


def _parse(schema: str) -> list[list[str]]:
    return [field.split(":") for field in schema.split()]


def varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def _encode(kind: str, value: Any) -> bytes:
    if kind == "varint":
        return varint(value)
    if kind == "text":
        return varint(len(value.encode())) + value.encode()
    if kind == "rest":
        return value
    return struct.pack(LAYOUTS[kind], *(value if isinstance(value, tuple) else [value]))


def frame(number: int, body: bytes) -> bytes:
    """A record of any type, known or not."""
    return varint(number) + varint(len(body)) + body


def record(message: str, /, **fields: Any) -> bytes:
    number = TYPES[message]
    schema = _parse(MESSAGES[number][1])
    return frame(number, b"".join(_encode(kind, fields[name]) for name, kind in schema))


def read_records(plaintext: bytes) -> Iterator[tuple[str, Fields]]:
    """The name and fields of each record. One of an unknown type is named `unknown`."""
    reader = Reader(plaintext)
    while reader.rest and (number := reader.varint()):
        name, schema = MESSAGES.get(number, ("unknown", ""))
        yield name, Reader(reader.take(reader.varint())).fields(schema)
