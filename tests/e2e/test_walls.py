"""Collision meshes as files on disk, and the built-in lodge, through the real programs."""

import base64
import json
import shutil
import subprocess

from harness import ROOT, EndToEnd, run


class Walls(EndToEnd):
    def copy_world(self):
        return shutil.copytree(ROOT / "config/world", self.scratch / "world")

    def name_mesh(self, world, path):
        spaces = world / "spaces.json"
        spaces.write_text(spaces.read_text().replace("lodge.gltf", path))

    def expect_the_strongroom_shut(self, server, player):
        server.ask("/Teleport", "Ann", -4, 0, -4.5, "lodge")
        player.expect("placed", cause="teleport")
        player.send("move", position=[-6, 0, -4.5])
        player.expect("requestRefused", request="move", reason="blocked")

    def test_the_strongroom_opens_only_by_its_locked_door(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        self.expect_the_strongroom_shut(server, ann)
        doors = {m["name"]: m["fixtureId"] for m in ann.heard if m["type"] == "fixtureEntered"}
        ann.send("useDoor", fixtureId=doors["Back to the lodge"])
        ann.expect("requestRefused", reason="blocked")
        ann.send("useDoor", fixtureId=doors["Strongroom door"])
        ann.expect("requestRefused", reason="level")
        server.ask("/SetLevel", "Ann", "woodcutting", 5)
        ann.send("useDoor", fixtureId=doors["Strongroom door"])
        ann.expect("requestRefused", reason="notHeld")
        server.ask("/Give", "Ann", "logs")
        ann.send("useDoor", fixtureId=doors["Strongroom door"])
        ann.expect("placed", cause="door")

    def test_a_teleport_under_the_floor_says_where_it_ended(self):
        server = self.start_server()
        self.join(server, "Ann")
        self.assertEqual(server.ask("/Teleport", "Ann", 1, -1, 1, "lodge")["position"], [1, 0, 1])

    def test_a_mesh_may_lie_deep_in_the_folder_with_its_buffer_beside_it(self):
        world = self.copy_world()
        model = json.loads((world / "lodge.gltf").read_text())
        folder = world / "art/Länge 1"
        folder.mkdir(parents=True)
        (folder / "a b.bin").write_bytes(base64.b64decode(model["buffers"][0]["uri"].split(",")[1]))
        model["buffers"][0]["uri"] = "a%20b.bin"
        (folder / "lodge.gltf").write_text(json.dumps(model))
        (world / "lodge.gltf").unlink()
        self.name_mesh(world, "art/Länge 1/lodge.gltf")
        server = self.start_server(arguments=["--content", world])
        ann = self.join(server, "Ann")

        # A reload that fails leaves the walls that were there.
        (folder / "a b.bin").unlink()
        self.assertIn("a b.bin", run("gatherd", "--check", "--content", world).stdout)
        self.assertNotEqual(server.ctl("/Reload").returncode, 0)
        self.expect_the_strongroom_shut(server, ann)

    def test_a_mesh_may_be_quantized_and_compressed(self):
        if not shutil.which("gltfpack"):
            self.skipTest("gltfpack is not installed")
        world = self.copy_world()
        subprocess.run(["gltfpack", "-cc", "-i", world / "lodge.gltf", "-o", world / "packed.glb"], check=True)
        self.name_mesh(world, "packed.glb")
        server = self.start_server(arguments=["--content", world])
        self.expect_the_strongroom_shut(server, self.join(server, "Ann"))
