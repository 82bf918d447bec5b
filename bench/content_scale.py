#!/usr/bin/python3
"""Times `gatherd --check` on many copies of the default world. Run `make` first."""

import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORLD = ROOT / "config/world"
COPIES = 1, 10, 100, 1000
RUNS = 5


def entries(folder):
    lists = [value for path in (WORLD / folder).iterdir() for value in load(path).values()]
    return [entry for value in lists if isinstance(value, list) for entry in value]


def load(path):
    return json.loads(path.read_text())


def renamed(entry, field, copy):
    return {**entry, field: f"c{copy}_{entry[field]}"} if copy else entry


def write_world(folder, copies):
    """Returns how many resources it placed."""
    areas = load(WORLD / "world-areas.json")["areas"].values()
    placed = [resource for area in areas for resource in area.get("resources", [])]
    items, kinds = entries("items"), entries("gathering")
    files = {
        "items.json": [renamed(item, "id", n) for n in range(copies) for item in items],
        "resources.json": [renamed(kind, "id", n) for n in range(copies) for kind in kinds],
        "world-areas.json": [
            {"resources": [renamed(resource, "resourceId", n) for resource in placed]}
            for n in range(copies)
        ],
    }
    for name, value in files.items():
        (folder / name).write_text(json.dumps(value))
    return copies * len(placed)


def check(folder):
    """Returns the report, and the CPU time in ms."""
    command = [ROOT / "build/bin/gatherd", "--content", folder, "--check", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    assert not report["errors"], report["errors"]
    return report, 1000 * (usage.ru_utime + usage.ru_stime)


def main():
    print("copies   items   kinds  placed  CPU ms")
    for copies in COPIES:
        with tempfile.TemporaryDirectory() as folder:
            placed = write_world(Path(folder), copies)
            reports, times = zip(*(check(folder) for _ in range(RUNS)))
        counts = copies, reports[0]["items"], reports[0]["resources"], placed
        print(*(f"{count:6} " for count in counts), f"{statistics.median(times):6.0f}")


if __name__ == "__main__":
    main()
