"""Expands tests/libgatherrig/conventions.txt, whose first lines give its notation, into labelled rigs."""

import re
from pathlib import Path

SPINE = ["spine", "chest", "upperChest"]
FINGERS = ["Index", "Middle", "Ring", "Little"]
SOURCE = Path(__file__).resolve().parents[1] / "libgatherrig" / "conventions.txt"


def _labels(label, side, finger, count):
    """The part of each of `count` chained bones."""
    if label == "Spine":
        return ["spine"] * count
    skipped = [""] if label.startswith("~") else []
    name = {"Finger": FINGERS[finger], "Reversed": FINGERS[3 - finger]}.get(label.lstrip("~"))
    name = name or label.lstrip("~")
    if name == "ShortThumb":
        parts = [side + "ThumbProximal", side + "ThumbDistal"]
    elif name == "Thumb":
        parts = [side + name + joint for joint in ("Metacarpal", "Proximal", "Distal")]
    elif name in FINGERS:
        parts = [side + name + joint for joint in ("Proximal", "Intermediate", "Distal")]
    else:
        parts = [name.lower() if name in ("", "Hips", "Neck", "Head", "Jaw") else side + name]
    return (skipped + parts + [""] * count)[:count]


def _add_chain(rig, line, side, finger):
    parent = ""
    for link in line.split(" > "):
        pattern, _, label = link.partition("=")
        choices = re.search(r"\{(.*)\}", pattern)
        names = [pattern]
        if choices:
            names = [pattern.replace(choices[0], choice) for choice in choices[1].split(",")]
        for name, part in zip(names, _labels(label, side, finger, len(names))):
            rig.setdefault(name, (parent, part))
            parent = name


def _choose(pattern, line, index):
    return re.sub(pattern, lambda found: found[1].split("|")[index], line)


def load():
    """{convention: [(bone, parent, part)]}"""
    rigs = {}
    for line in SOURCE.read_text(encoding="utf-8").splitlines():
        if line.startswith(": "):
            rig = rigs[line[2:]] = {}
        elif line and not line.startswith("#"):
            fingers = re.search(r"\[(.*?)\]", line)
            for index, side in enumerate(["left", "right"]):
                sided = _choose(r"<([^<>]*\|[^<>]*)>", line, index)
                for finger in range(fingers[1].count("|") + 1 if fingers else 1):
                    _add_chain(rig, _choose(r"\[(.*?)\]", sided, finger), side, finger)
    return {name: [(bone, *rest) for bone, rest in rig.items()] for name, rig in rigs.items()}


def as_table(rows):
    return "bone\tparent\tvrm\n" + "".join("\t".join(row) + "\n" for row in rows)
