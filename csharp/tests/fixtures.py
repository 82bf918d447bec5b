"""The files that the C# tests read."""

import json
import shutil
import time

import test_gatherrig_files as rig_files
import test_tickets as tickets
from harness import ROOT
from postgres import shared_cluster
from projects import tool

SCRIPT = """
gather.rpc("echo", function(_, args) return args end)
gather.rpc("refuse", function() gather.refuse("Not today.", "sulking") end)
gather.rpc("nothing", function() end)
"""


def write_content(folder):
    """The default world, with a script, and a space that a mirror does not map onto itself."""
    shutil.copytree(ROOT / "config/world", folder)
    (folder / "scripts").mkdir(exist_ok=True)
    (folder / "scripts/calls.lua").write_text(SCRIPT)
    spaces = json.loads((folder / "spaces.json").read_text())
    next(space for space in spaces["spaces"] if space["id"] == "lodge")["bounds"]["maxX"] = 9
    (folder / "spaces.json").write_text(json.dumps(spaces))


def write_avatar(folder):
    """A VRM 1.0 that can smile, as one file and as two."""
    document, binary = rig_files.Files().avatar()
    bones = {node["name"]: {"node": i} for i, node in enumerate(document["nodes"]) if "name" in node}
    document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": 0}]
    smile = {"morphTargetBinds": [{"node": len(bones), "index": 0, "weight": 1}]}
    document["extensions"] = {"VRMC_vrm": {
        "specVersion": "1.0", "humanoid": {"humanBones": bones}, "lookAt": {"type": "bone"},
        "expressions": {"preset": {"happy": smile}}}}
    (folder / "avatar.vrm").write_bytes(rig_files.join_glb(document, binary))
    document["buffers"][0]["uri"] = "avatar.bin"
    (folder / "avatar.gltf").write_text(json.dumps(document))
    (folder / "avatar.bin").write_bytes(binary)


def write_clip(path):
    """The standard humanoid, standing for three frames."""
    bones = rig_files.Files().ask("inspect", "vrm")["bones"]

    def joint(bone, above):
        offset = " ".join(str(own - other) for own, other in zip(bone["position"], above))
        children = "".join(joint(one, bone["position"]) for one in bones if one["parent"] == bone["name"])
        return (f"{'JOINT' if bone['parent'] else 'ROOT'} {bone['name']} {{ OFFSET {offset}\n"
                f"CHANNELS 3 Zrotation Xrotation Yrotation\n{children or 'End Site { OFFSET 0 0.02 0 }'} }}\n")

    frames = ("0 0 0 " * len(bones) + "\n") * 3
    path.write_text(f"HIERARCHY\n{joint(bones[0], [0, 0, 0])}MOTION\nFrames: 3\nFrame Time: 0.1\n{frames}")


def write_tickets(folder):
    """Two for one subject, of which one has expired, and the key that checks them."""
    (folder / "jwks.json").write_text(json.dumps({"keys": [tickets.public_key("ES256", "ES256")]}))
    for name, lasts_s in ("fresh", 3600), ("expired", -3600):
        (folder / f"{name}.jwt").write_text(tickets.ticket("ES256", iss="maker", exp=time.time() + lasts_s))


def write(folder):
    write_tickets(folder)
    write_content(folder / "content")
    write_avatar(folder)
    write_clip(folder / "clip.bvh")
    (folder / "item.glb").write_bytes(rig_files.join_glb(*rig_files.Files().item()))
    (folder / "database.txt").write_text(shared_cluster().create_database().string)
    (folder / "layout.txt").write_text(tool(ROOT / "build/csharp/layout"))
