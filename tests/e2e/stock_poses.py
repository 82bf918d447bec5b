"""The poses of docs/protocol.md: the stock client sends plain ones, and reads packed ones."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from stock_records import varint

Vector = Sequence[float]
Transform = tuple[Vector, Vector]  # a position and a rotation
Grips = dict[str, tuple[int, Transform]]  # by side, what a hand holds and how

SIDES = ("left", "right")
FINGER_BONES = ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"] + [
    finger + joint
    for finger in ("Index", "Middle", "Ring", "Little")
    for joint in ("Proximal", "Intermediate", "Distal")
]


def _both_sides(*bones: str) -> list[str]:
    return [side + bone for side in SIDES for bone in bones]


BONES = [
    *("hips", "spine", "chest", "upperChest", "neck", "head"),
    *_both_sides("Shoulder", "UpperArm", "LowerArm", "Hand"),
    *_both_sides("UpperLeg", "LowerLeg", "Foot"),
    *_both_sides("Toes"),
    *_both_sides(*FINGER_BONES),
    *("leftEye", "rightEye", "jaw"),
]

COARSE, TOES, FINGERS, FACE, GRIPS = 1, 2, 4, 8, 128
HEAD_ACTIVE, HANDS_ACTIVE, DRAWN = 1, 2, 4
STRETCHES = (1, 1.25, 1.5, 2, 4, 8, 16, 128)
FINE_STEPS = [4096] * 4 + [2048] * 2 + [4096, 4096, 2048, 2048] * 2 + [4096, 2048, 1024] * 2
COARSE_STEPS = [32, 24, 24, 24, 16, 16] + [24, 40, 32, 16] * 2 + [40, 40, 16] * 2
FINGER_GROUPS = ((22, 23, 24), (25, 28, 31, 34), (26, 27, 29, 30, 32, 33, 35, 36))


@dataclass
class Body:
    hips: Vector
    head: Vector
    hands: dict[str, Vector]
    bones: dict[str, Vector]
    grips: Grips = field(default_factory=dict)
    coarse: bool = False


@dataclass
class HandPose:
    drawn: bool
    eye_height: float
    head: Transform | None
    palms: dict[str, Transform]
    grips: Grips


def _floats(*vectors: Vector) -> bytes:
    return b"".join(struct.pack(f"<{len(vector)}f", *vector) for vector in vectors)


def write_plain_body(body: Body) -> bytes:
    """What follows the header in a record of type 32."""
    data = _floats(body.hips, body.head, body.hands["left"], body.hands["right"])
    for side in SIDES:
        holds, transform = body.grips.get(side, (0, ()))
        data += varint(holds) + _floats(*transform)
    data += varint(len(body.bones))
    for bone, rotation in body.bones.items():
        data += bytes([BONES.index(bone)]) + _floats(rotation)
    return data


class _Bits:
    def __init__(self, packed: bytes) -> None:
        self._rest = int.from_bytes(packed, "little")
        self._count = 8 * len(packed)

    def unsigned(self, width: int) -> int:
        if width > self._count:
            raise ValueError("a packed pose is cut short")
        value = self._rest & ((1 << width) - 1)
        self._rest >>= width
        self._count -= width
        return value

    def signed(self, width: int) -> int:
        value = self.unsigned(width)
        return value - (1 << width) if 2 * value >= 1 << width else value

    def triple(self, steps: float, width_bits: int = 4) -> Vector:
        width = self.unsigned(width_bits)
        return [self.signed(width) / steps for _ in range(3)]

    def transform(self) -> Transform:
        return self.triple(1024), _rotation(self.triple(2048))

    def grips(self) -> Grips:
        return {side: (holds, self.transform()) for side in SIDES if (holds := self.unsigned(8))}


def _rotation(point: Vector) -> Vector:
    scale = 2 / (1 + sum(part * part for part in point))
    return [scale * part for part in point] + [scale - 1]


def _add(first: Vector, second: Vector) -> Vector:
    return [a + b for a, b in zip(first, second)]


def _read_fingers(bits: _Bits) -> Iterator[tuple[int, Vector]]:
    steps = 512 >> bits.unsigned(3)
    for left in FINGER_GROUPS:
        widths = [bits.unsigned(4) for _ in range(3)]
        for bone in [*left, *(bone + 15 for bone in left)]:
            yield bone, [bits.signed(width) / steps for width in widths]


def read_packed_body(packed: bytes) -> Body:
    bits = _Bits(packed)
    flags = bits.unsigned(8)
    coarse = bool(flags & COARSE)
    stretch = STRETCHES[flags >> 4 & 7]
    place_steps, bone_steps, width_bits = (64, COARSE_STEPS, 3) if coarse else (2048, FINE_STEPS, 4)

    hips = _add(bits.triple(place_steps), (0, 0.875, 0))
    head, left, right = (_add(bits.triple(place_steps), hips) for _ in range(3))
    points = {bone: bits.triple(bone_steps[bone] / stretch, width_bits) for bone in range(20)}
    for flag, bones in (TOES, (20, 21)), (FACE, (52, 53, 54)):
        if flags & flag:
            points.update((bone, bits.triple(256 / stretch)) for bone in bones)
    if flags & FINGERS:
        points.update(_read_fingers(bits))
    grips = bits.grips() if flags & GRIPS else {}

    rotations = {BONES[bone]: _rotation(point) for bone, point in points.items()}
    return Body(hips, head, {"left": left, "right": right}, rotations, grips, coarse)


def read_packed_hand_pose(packed: bytes) -> HandPose:
    bits = _Bits(packed)
    flags = bits.unsigned(8)
    eye_height = bits.unsigned(16) / 1024
    head = bits.transform() if flags & HEAD_ACTIVE else None
    palms = {side: bits.transform() for side in SIDES if flags & HANDS_ACTIVE}
    return HandPose(bool(flags & DRAWN), eye_height, head, palms, bits.grips())
