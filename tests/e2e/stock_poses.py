"""The poses of docs/protocol.md: plain ones, and what the channels of a frame mean."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from stock_blocks import Frame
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

TOES, FINGERS, FACE = 1, 2, 4
HEAD_ACTIVE, HANDS_ACTIVE, DRAWN = 1, 2, 4
ARM_STEPS = [[1800] * 3, [4600, 5200, 4150], [2500, 3600, 3600], [1750] * 3]
LEG_STEPS = [[7500, 2200, 6550], [3800, 1800, 4150], [1200] * 3]
CORE_STEPS = [[2000] * 3] * 6 + 2 * ARM_STEPS + 2 * LEG_STEPS
FINGER_STEPS = 550, 400, 300
IN_ROOT_SPACE = 0, 1, 2, 3, 4, 5, 7, 11, 14, 17
PARENTS = [None, 0, 1, 2, 3, 4, 3, 6, 7, 8, 3, 10, 11, 12, 0, 14, 15, 0, 17, 18]
LEFT_ARM = [(0.03, 0.1, 0), (0.13, 0, 0), (0.26, 0, 0), (0.23, 0, 0)]
OFFSETS = [(0, y, 0) for y in (0, 0.09, 0.11, 0.11, 0.14, 0.08)]
OFFSETS += LEFT_ARM + [(-x, y, z) for x, y, z in LEFT_ARM]
PLACED_BONES = 5, 9, 13


@dataclass
class Body:
    hips: Vector
    head: Vector
    hands: dict[str, Vector]
    bones: dict[str, Vector]
    grips: Grips = field(default_factory=dict)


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


def _place(frame: Frame, first: int, steps: float) -> Vector:
    return [frame.channels.get(first + axis, 0) / steps for axis in range(3)]


def _rotation(frame: Frame, first: int, steps: Vector) -> Vector:
    point = [frame.channels.get(first + axis, 0) / steps[axis] for axis in range(3)]
    scale = 2 / (1 + sum(part * part for part in point))
    return [scale * part for part in point] + [scale - 1]


def _core_rotation(frame: Frame, bone: int) -> Vector:
    return _rotation(frame, 3 + 3 * bone, CORE_STEPS[bone])


def _add(first: Vector, second: Vector) -> Vector:
    return [a + b for a, b in zip(first, second)]


def _multiply(first: Vector, second: Vector) -> Vector:
    (a, b, c, d), (x, y, z, w) = first, second
    return [
        d * x + a * w + b * z - c * y,
        d * y + b * w + c * x - a * z,
        d * z + c * w + a * y - b * x,
        d * w - a * x - b * y - c * z,
    ]


def _inverse(rotation: Vector) -> Vector:
    return [-part for part in rotation[:3]] + [rotation[3]]


def _grips(frame: Frame) -> Grips:
    return {
        side: (holds, (_place(frame, first, 2500), _rotation(frame, first + 3, [4450] * 3)))
        for side, holds, first in zip(SIDES, frame.shape.holds, (79, 85))
        if holds
    }


def _optional_bones(frame: Frame) -> dict[int, Vector]:
    wanted = []
    if frame.shape.flags & TOES:
        wanted += [(20 + i, 64 + 3 * i, 500) for i in range(2)]
    if frame.shape.flags & FACE:
        wanted += [(52 + i, 91 + 3 * i, 850) for i in range(3)]
    for bone, first in ((22, 104), (37, 152)) if frame.shape.flags & FINGERS else ():
        wanted += [(bone + i, first + 3 * i, FINGER_STEPS[i % 3]) for i in range(15)]
    return {bone: _rotation(frame, first, [steps] * 3) for bone, first, steps in wanted}


def body_of(frame: Frame) -> Body:
    hips = _place(frame, 0, 2500)
    bones, turns, joints = {}, {}, {0: hips}
    for bone, parent in enumerate(PARENTS):
        bones[bone] = turns[bone] = _core_rotation(frame, bone)
        if parent is None:
            continue
        if bone in IN_ROOT_SPACE:
            bones[bone] = _multiply(_inverse(turns[parent]), turns[bone])
        else:
            turns[bone] = _multiply(turns[parent], bones[bone])
        if bone < len(OFFSETS):
            turned = _multiply(turns[parent], [*OFFSETS[bone], 0])
            joints[bone] = _add(joints[parent], _multiply(turned, _inverse(turns[parent])))
    head, left, right = (
        _add(joints[bone], _place(frame, 70 + 3 * i, 2000)) for i, bone in enumerate(PLACED_BONES)
    )
    named = {BONES[bone]: turn for bone, turn in (bones | _optional_bones(frame)).items()}
    return Body(hips, head, {"left": left, "right": right}, named, _grips(frame))


def hand_pose_of(frame: Frame) -> HandPose:
    flags = frame.shape.flags
    head, *palms = (
        (_place(frame, 70 + 3 * i, 2000), _core_rotation(frame, bone))
        for i, bone in enumerate(PLACED_BONES)
    )
    return HandPose(
        bool(flags & DRAWN),
        _place(frame, 0, 2500)[1],
        head if flags & HEAD_ACTIVE else None,
        dict(zip(SIDES, palms)) if flags & HANDS_ACTIVE else {},
        _grips(frame),
    )
