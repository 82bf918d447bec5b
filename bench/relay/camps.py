"""A world for players in groups: the default one's items and rules, and a camp for each group."""

import json
import shutil
from itertools import product

from runs import ROOT

VIEW_RANGE_M = 20
PITCH_M = VIEW_RANGE_M + 13  # as gatherbot spaces its groups
RINGS = 7  # of camps around the first, which is enough for 3,000 players

# Groups walk to their places, which is soon done if they are close and may hurry. Each then knows
# of the resources of its own camp and the next.
SETTINGS = [
    f"Gameplay:fViewRange={VIEW_RANGE_M}",
    f"Gameplay:fResourceRange={2 * VIEW_RANGE_M}",
    "Gameplay:fMaxSpeed=100",
]
RESOURCES = ("tree_birch", "rock_copper", "rock_tin")


def camp(x, z):
    spots = [spot for spot in product((-4.5, -1.5, 1.5, 4.5), repeat=2) if 4.5 in map(abs, spot)]
    return {
        "stations": [
            {"type": station, "position": {"x": x + dx, "y": 0, "z": z}}
            for station, dx in (("bank", 0), ("furnace", -2), ("anvil", 2))
        ]
        + [{"type": "store", "storeId": "green_stall", "position": {"x": x, "y": 0, "z": z + 2}}],
        "resources": [
            {
                "resourceId": RESOURCES[i % len(RESOURCES)],
                "position": {"x": x + dx, "y": 0, "z": z + dz},
            }
            for i, (dx, dz) in enumerate(spots)
        ],
    }


def write(folder):
    shutil.copytree(ROOT / "config/world", folder, dirs_exist_ok=True)
    places = product(range(-RINGS, RINGS + 1), repeat=2)
    areas = {f"camp{i}": camp(x * PITCH_M, z * PITCH_M) for i, (x, z) in enumerate(places)}
    (folder / "world-areas.json").write_text(json.dumps({"areas": areas}), encoding="utf-8")
    return folder
