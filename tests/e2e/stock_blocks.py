"""The frames and blocks of docs/protocol.md, read and written: the integers, not their meaning."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

NO_POSE, BODY, HANDS = 0, 1, 2
FINGERS = 2
LEVEL_STEPS = (1, 3, 4, 5, 8, 11, 15, 23, 33, 47, 67, 95, 135)
GROUPS = (range(0, 63), range(64, 100), range(104, 149), range(152, 197))
FOLLOWERS = range(6, 21)
ARM, LEG = [-1, -1, -1, 3, 3, 2, -1, 2, 1, 1, 0, 0], [2, 0, 1, 2, -2, -2, 0, 0, -1]
OFFSETS = [-1, 0, -1, 0, -1, 0, 0, -1, 0, 0, -1, -1, -1, -1, -1, 0, -1, 0, 0, 0, 0]
OFFSETS += 2 * ARM + 2 * LEG + [0] * 137
WORD = 2**32


@dataclass(frozen=True)
class Shape:
    generation: int = 0
    kind: int = NO_POSE
    flags: int = 0
    holds: tuple[int, ...] = (0, 0)
    live: frozenset[int] = frozenset()

    def groups(self) -> tuple[range, ...]:
        has_fingers = self.kind == BODY and self.flags & FINGERS
        return () if self.kind == NO_POSE else GROUPS if has_fingers else GROUPS[:2]


@dataclass(frozen=True)
class Frame:
    """The defaults are the baseline of a self-contained frame."""

    level: int = 0
    shape: Shape = Shape()
    sequence: int = 0
    time_ms: int = 0
    root: tuple[int, ...] = (0, 0, 0, 0)
    root_time_ms: int = 0
    channels: dict[int, int] = field(default_factory=dict)  # the others are 0

    def tag(self) -> int:
        return self.shape.kind << 14 | self.sequence % 2**14


def _signed(value: int, bits: int) -> int:
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def _zigzag(value: int) -> int:
    return 2 * value if value >= 0 else -2 * value - 1


def _unzigzag(code: int) -> int:
    return (code >> 1) ^ -(code & 1)


def _in_steps(value: int, step: int) -> int:
    return (abs(value) + step // 2) // step * (1 if value > 0 else -1)


def _expected_time(base: Frame, sequence: int) -> int:
    return base.time_ms + (sequence - base.sequence) * 100 % WORD // 3


class BitReader:
    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")
        self._count = 8 * len(data)

    def bits(self, width: int) -> int:
        if width > self._count:
            raise ValueError("a frame is cut short")
        value = self._rest % 2**width
        self._rest >>= width
        self._count -= width
        return value

    def align(self) -> None:
        self.bits(self._count % 8)

    def difference(self, order: int) -> int:
        zeros = 0
        while not self.bits(1):
            zeros += 1
        return _unzigzag(self.bits(order + zeros) + (2**zeros - 1) * 2**order)

    def residual(self, width: int) -> int:
        for quotient in range(12):
            if self.bits(1):
                return _unzigzag(quotient << width | self.bits(width))
        return _unzigzag(self.bits(16))


class BitWriter:
    def __init__(self) -> None:
        self._value = self._count = 0

    def bits(self, value: int, width: int) -> int:
        self._value |= value % 2**width << self._count
        self._count += width
        return value

    def difference(self, value: int, order: int) -> None:
        biased = _zigzag(_signed(value, 32)) + 2**order
        width = biased.bit_length() - 1
        self.bits(1 << width - order, width - order + 1)
        self.bits(biased, width)

    def residual(self, code: int, width: int) -> None:
        if code >> width < 12:
            self.bits(1 << (code >> width), (code >> width) + 1)
            self.bits(code, width)
        else:
            self.bits(code << 12, 28)

    def finish(self) -> bytes:
        return self._value.to_bytes((self._count + 7) // 8, "little")


def _read_shape(reader: BitReader) -> Shape:
    shape = Shape(reader.bits(8), reader.bits(2))
    if shape.kind == NO_POSE:
        return shape
    flags = reader.bits(3)
    holds = tuple(reader.bits(1) and reader.bits(8) for _ in range(2))
    shape = replace(shape, flags=flags, holds=holds)
    live = []
    for first in (first for group in shape.groups() for first in group[::3]):
        three = (reader.bits(1) and reader.bits(3)) if reader.bits(1) else 7
        live += [first + axis for axis in range(3) if three >> axis & 1]
    return replace(shape, live=frozenset(live))


def _read_channels(reader: BitReader, shape: Shape, step: int, base: Frame) -> dict[int, int]:
    changes: dict[int, int] = {}
    for group in shape.groups():
        live = sorted(shape.live.intersection(group))
        scale = reader.bits(4) if live else 0
        for channel in live:
            change = reader.residual(max(scale - 3 + OFFSETS[channel], 0)) if scale else 0
            changes[channel] = change + (changes.get(channel - 3, 0) if channel in FOLLOWERS else 0)
    return {
        channel: _signed((_in_steps(base.channels.get(channel, 0), step) + change) * step, 16)
        for channel, change in changes.items()
    }


def read_frame(reader: BitReader, baseline: Frame | None, age: int) -> Frame:
    base = baseline or Frame()
    level = reader.bits(4) if reader.bits(1) else base.level
    shape = _read_shape(reader) if reader.bits(1) else base.shape
    sequence = (base.sequence + age + reader.difference(0 if baseline else 10)) % WORD
    time_ms = (_expected_time(base, sequence) + reader.difference(1 if baseline else 31)) % WORD
    root, root_time_ms = base.root, base.root_time_ms
    if reader.bits(1):
        position = [was + reader.difference(order) for was, order in zip(root, (7, 0, 7))]
        root = (*position, reader.bits(16) if reader.bits(1) else root[3])
        root_time_ms = (time_ms + reader.difference(6)) % WORD
    channels = _read_channels(reader, shape, LEVEL_STEPS[level], base)
    return Frame(level, shape, sequence, time_ms, root, root_time_ms, channels)


def _write_shape(writer: BitWriter, shape: Shape) -> None:
    writer.bits(shape.generation, 8)
    if writer.bits(shape.kind, 2) == NO_POSE:
        return
    writer.bits(shape.flags, 3)
    for holds in shape.holds:
        if writer.bits(holds != 0, 1):
            writer.bits(holds, 8)
    for first in (first for group in shape.groups() for first in group[::3]):
        three = sum(1 << axis for axis in range(3) if first + axis in shape.live)
        if writer.bits(three != 7, 1) and writer.bits(three != 0, 1):
            writer.bits(three, 3)


def _write_channels(writer: BitWriter, frame: Frame, base: Frame) -> None:
    step = LEVEL_STEPS[frame.level]
    changes = {
        channel: _in_steps(frame.channels.get(channel, 0), step)
        - _in_steps(base.channels.get(channel, 0), step)
        for channel in sorted(frame.shape.live)
    }
    for group in frame.shape.groups():
        codes = {
            channel: _zigzag(change - (changes.get(channel - 3, 0) if channel in FOLLOWERS else 0))
            for channel, change in changes.items()
            if channel in group
        }
        if not codes:
            continue
        total = sum(code << 3 - OFFSETS[channel] for channel, code in codes.items())
        mean = (total + total // 16) // len(codes)
        scale = writer.bits(total and min(max(mean.bit_length() - 1, 1), 15), 4)
        for channel, code in codes.items() if scale else ():
            writer.residual(code, max(scale - 3 + OFFSETS[channel], 0))


def write_frame(writer: BitWriter, frame: Frame, baseline: Frame | None, age: int) -> None:
    base = baseline or Frame()
    if writer.bits(frame.level != base.level, 1):
        writer.bits(frame.level, 4)
    if writer.bits(frame.shape != base.shape, 1):
        _write_shape(writer, frame.shape)
    writer.difference(frame.sequence - base.sequence - age, 0 if baseline else 10)
    writer.difference(frame.time_ms - _expected_time(base, frame.sequence), 1 if baseline else 31)
    if writer.bits((frame.root, frame.root_time_ms) != (base.root, base.root_time_ms), 1):
        for now, was, order in zip(frame.root, base.root, (7, 0, 7)):
            writer.difference(now - was, order)
        if writer.bits(frame.root[3] != base.root[3], 1):
            writer.bits(frame.root[3], 16)
        writer.difference(frame.root_time_ms - frame.time_ms, 6)
    _write_channels(writer, frame, base)


class Decoder:
    """One connection's blocks."""

    def __init__(self) -> None:
        self._newest = 0
        self._whole: set[int] = set()
        self._frames: dict[tuple[int, int], tuple[int, Frame]] = {}  # by slot and number
        self.heard_tag = 0

    def read(self, body: bytes) -> Iterator[tuple[int, int, Frame]]:
        """The slot, the age of the baseline and the frame of each entry."""
        number, heard_tag, count = struct.unpack_from("<HHB", body)
        block = self._newest + _signed(number - self._newest, 16)
        if block >= self._newest:
            self._newest, self.heard_tag = block, heard_tag
        reader, slot = BitReader(body[5:]), -1
        for _ in range(count):
            slot += 1
            if not reader.bits(1):
                slot += reader.bits(14 if reader.bits(1) else 6)
                reader.bits(1)
            slot %= 4096
            place, age = reader.bits(5), reader.bits(5)
            came_in, baseline = self._frames.get((slot, (place - age) % 32), (block, None))
            if age and came_in >= block:
                return
            frame = read_frame(reader, baseline if age else None, age)
            reader.align()
            if self._frames.get((slot, place), (-1,))[0] < block:
                self._frames[slot, place] = block, frame
            yield slot, age, frame
        self._whole.add(block)

    def ack(self) -> dict[str, int]:
        """The fields of `poseAck`, once a block has been read whole."""
        newest = max(self._whole)
        earlier = sum(1 << n for n in range(32) if newest - 1 - n in self._whole)
        return {"newest": newest % 2**16, "earlier": earlier, "heldMs": 0}
