"""gatherrig on files as other tools pack them, and on files that are too large."""

import json
import math
import os
import resource
import struct
import subprocess
import sys

from harness import BIN, DATA, EndToEnd, needs_data, run

PACKINGS = [["-c"], ["-c", "-vpn"], ["-cc"], ["-vpn"], ["-c", "-kn", "-mi"]]
TILT = [0, 0, math.sin(0.2), math.cos(0.2)]


def join_glb(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN") + binary


def split_glb(path):
    file = path.read_bytes()
    end = 20 + struct.unpack_from("<I", file, 12)[0]
    return json.loads(file[20:end]), file[end + 8:]


def model(nodes, roots, corners, skinning=(), **more):
    """One mesh of loose triangles. `skinning` has the joints, the weights and the bind matrices."""
    views, accessors, binary = [], [], b""
    kinds = [("VEC3", "f", 5126), ("VEC4", "B", 5121), ("VEC4", "f", 5126), ("MAT4", "f", 5126)]
    for rows, (kind, code, component) in zip([corners, *skinning], kinds):
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        accessors.append({"bufferView": len(views), "type": kind, "componentType": component,
                          "count": len(rows)})
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary += data
    accessors[0].update(min=list(map(min, zip(*corners))), max=list(map(max, zip(*corners))))
    attributes = dict(zip(["POSITION", "JOINTS_0", "WEIGHTS_0"], range(len(views))))
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": attributes}]}], "accessors": accessors,
            "bufferViews": views, "buffers": [{"byteLength": len(binary)}], **more}, binary


class Files(EndToEnd):
    def ask(self, *arguments):
        done = run("gatherrig", *arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def refusal(self, *arguments):
        done = run("gatherrig", *arguments)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        return done.stderr

    def save(self, name, document, binary):
        (self.scratch / name).write_bytes(join_glb(document, binary))
        return self.scratch / name

    def pack(self, path, flags, name="packed.glb"):
        subprocess.run(["gltfpack", "-i", path, "-o", self.scratch / name, *flags], check=True,
                       capture_output=True)
        return self.scratch / name

    def avatar(self):
        """The standard humanoid with a triangle on each bone, and a head that rests 2 m up."""
        bones = self.ask("inspect", "vrm")["bones"]
        places = {bone["name"]: bone["position"] for bone in bones}
        nodes, corners, binds = [], [], []
        for bone in bones:
            x, y, z = bone["position"]
            above = places.get(bone["parent"], [0, 0, 0])
            offset = [x - above[0], y - above[1], z - above[2]]
            nodes.append({"name": bone["name"], "translation": offset})
            if children := [i for i, child in enumerate(bones) if child["parent"] == bone["name"]]:
                nodes[-1]["children"] = children
            if bone["name"] == "head":
                nodes[-1]["translation"][1] += 2 - y
            tip = 0 if "Foot" in bone["name"] else y + 0.1
            corners += [(x, y, z), (x + 0.1, y, z), (x, tip, z)]
            binds.append([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1])
        joints = [(i // 3, 0, 0, 0) for i in range(len(corners))]
        skin = {"joints": list(range(len(bones))), "inverseBindMatrices": 3}
        return model(nodes + [{"mesh": 0, "skin": 0}], [0, len(bones)], corners,
                     [joints, [(1, 0, 0, 0)] * len(corners), binds], skins=[skin])

    def item(self):
        nodes = [{"mesh": 0, "rotation": TILT, "translation": [0, i / 2, 0],
                  "extras": {"n": i / 7}} for i in range(3)]
        return model(nodes, [0, 1, 2], [(0, 0, 0), (1, 0, 0), (0, 2, 0.5)])

    def assert_packs_alike(self, path):
        original = self.ask("inspect", path)
        for flags in PACKINGS:
            packed = self.ask("inspect", self.pack(path, flags))
            for key in ["fileHeight", "scale"]:
                self.assertAlmostEqual(packed[key] / original[key], 1, delta=0.002,
                                       msg=(path, flags))
        return original["fileHeight"]

    def test_packed_models_measure_as_their_originals(self):
        self.assertGreater(self.assert_packs_alike(self.save("avatar.glb", *self.avatar())), 2.09)
        self.assertAlmostEqual(self.assert_packs_alike(self.save("item.glb", *self.item())),
                               1 + 2 * math.cos(0.4), places=4)

    @needs_data
    def test_packed_real_models_measure_as_their_originals(self):
        heights = {path.name: self.assert_packs_alike(path) for path in DATA.glob("*/*.glb")}
        self.assertAlmostEqual(heights["kaykit_knight.glb"], 2.315, places=3)
        self.assertAlmostEqual(heights["axe.glb"], 1.244, places=3)

    def test_an_avatar_needs_the_buffer_beside_it(self):
        original = self.save("avatar.glb", *self.avatar())
        apart = self.pack(original, ["-c"], "my avatar.gltf")
        self.assertAlmostEqual(self.ask("inspect", apart)["fileHeight"],
                               self.ask("inspect", original)["fileHeight"], places=3)
        apart.with_suffix(".bin").unlink()
        self.assertRegex(self.refusal("inspect", apart), r'needs the file "my.*avatar\.bin"')

    def as_draco(self, document, binary):
        document["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": {}}
        document["extensionsRequired"] = ["KHR_draco_mesh_compression"]
        del document["accessors"][0]["bufferView"]
        return self.save("draco.glb", document, binary)

    def test_draco_gets_no_wrong_height(self):
        self.assertIn("Draco", self.refusal("inspect", self.as_draco(*self.avatar())))
        item = self.as_draco(*self.item())
        self.ask("fit", item, "--avatar", "vrm", "--slot", "weapon", "-o", item)
        report = self.ask("inspect", item)
        self.assertEqual((report["height"], report["fitting"]["version"]), (None, 2))
        self.assertIn("Draco", report["unmeasured"])
        self.assertRegex(run("gatherrig", "inspect", item).stdout, "height +unknown.*Draco")

    def test_fitting_leaves_the_rest_of_a_file_as_it_was(self):
        plain = self.save("item.glb", *self.item())
        fitted = self.scratch / "fitted.glb"
        for item in [plain, self.pack(plain, ["-c", "-vpn"])]:
            self.ask("fit", item, "--avatar", "vrm", "--slot", "weapon", "--scale", "2",
                     "-o", fitted)
            (before, old_bytes), (after, new_bytes) = split_glb(item), split_glb(fitted)
            self.assertEqual(after["nodes"].pop()["children"], before["scenes"][0]["nodes"])
            self.assertEqual((after | {"scenes": None}, new_bytes),
                             (before | {"scenes": None}, old_bytes))
            self.assertAlmostEqual(self.ask("inspect", fitted)["fileHeight"],
                                   2 * self.ask("inspect", item)["fileHeight"], places=4)

    def inspect_objects(self, count, memory_mib):
        path = self.scratch / "objects.gltf"
        start = '{"asset":{"version":"2.0"},"nodes":[{}],"extras":['
        path.write_text(start + "{}," * count + "0]}")
        limit = (memory_mib << 20,) * 2
        return subprocess.run([BIN / "gatherrig", "inspect", path], capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
                              check=False).stderr

    def test_json_is_limited_before_it_is_parsed(self):
        self.assertIn("the limit of 1000000 values", self.inspect_objects(10_000_000, 150))
        self.assertEqual(self.inspect_objects(490_000, 150), "")

    def test_running_out_of_memory_is_called_that(self):
        self.assertIn("out of memory", self.inspect_objects(490_000, 32))

    def test_the_library_reads_points_where_the_locale_has_commas(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.scratch / "de"],
                       check=True)
        game = r"""
import ctypes, locale, sys
locale.setlocale(locale.LC_NUMERIC, "de")
assert locale.localeconv()["decimal_point"] == ","
read = ctypes.CDLL(sys.argv[1]).gatherrig_skeleton_read
read.restype = ctypes.c_void_p
for file in [b"ROOT a\n{\nOFFSET 0.5 0 0\n}", b"ROOT a\n{\nOFFSET 0,5 0 0\n}",
             b'{"asset":{"version":"2.0"},"nodes":[{"scale":[0.5,1,1]}]}']:
    print(bool(read(file, ctypes.c_size_t(len(file)), None)))
"""
        library = BIN.parent / "lib/libgatherrig.so"
        said = subprocess.check_output([sys.executable, "-c", game, library],
                                       env=os.environ | {"LOCPATH": str(self.scratch)}, text=True)
        self.assertEqual(said.split(), ["True", "False", "True"])
