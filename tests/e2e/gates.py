"""The built-in world with doors to other worlds, which all stand within reach of the spawn."""

import json
import shutil

from harness import ROOT


def content_with_gates(folder, *destinations):
    """Each destination is a world's name, or a door's whole `to`. The door is named after it."""
    shutil.copytree(ROOT / "config/world", folder)
    exits = [to if isinstance(to, dict) else {"world": to} for to in destinations]
    doors = [
        {"name": to["world"], "position": {"x": index - 1, "z": 2}, "to": to}
        for index, to in enumerate(exits)
    ]
    path = folder / "world-areas.json"
    areas = json.loads(path.read_text(encoding="utf-8"))
    areas["areas"]["gates"] = {"doors": doors}
    path.write_text(json.dumps(areas), encoding="utf-8")
    return folder
