"""Fits an item as a maker would, and reads back all that the file holds."""

import json
from pathlib import Path

from harness import run

MODEL = Path(__file__).with_name("releases") / "1.0.0/fitted.glb"
FIT = "--avatar vrm --slot weapon --position 0.1,-0.2,0.9 --rotation 30,110,-50 --scale 0.75"


def make(path):
    run("gatherrig", "fit", MODEL, *FIT.split(), "-o", path).check_returncode()


def read_back(path):
    def rounded(text):
        return round(float(text), 4)

    found = json.loads(run("gatherrig", "inspect", path, "--json").stdout, parse_float=rounded)
    lines = [f"{name} {json.dumps(value)}" for name, value in found["fitting"].items()]
    lines += [f"node {each['name']} {each['parent']} {each['position']}" for each in found["bones"]]
    return [*lines, f"height {found['fileHeight']}"]
