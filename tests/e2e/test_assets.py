"""The list of assets, and a maker's saving of fitted items."""

import hashlib
import http.client
import json
import struct

from harness import PATIENCE_S, wait_until
from test_web import WebTest

KEY = "a-secret-of-the-maker_1"


def glb(size=0, **extras):
    text = json.dumps({"asset": {"version": "2.0"}, "extras": extras}).encode().ljust(size)
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text


class Assets(WebTest):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "assets"
        (self.folder / "props").mkdir(parents=True)
        (self.folder / "props/axe.glb").write_bytes(glb())

    def start(self, key=KEY):
        self.serve(f"Web:sAssets={self.folder}", f"Web:sMakerKey={key}")

    def listed(self):
        return {file["path"]: file for file in json.loads(self.get("/assets.json")[1])["files"]}

    def put(self, path, body, key=KEY, **headers):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        if key is not None:
            headers["Authorization"] = f"Bearer {key}"
        connection.request("PUT", f"/assets/{path}", body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def assert_unchanged(self):
        files = list(self.scratch.rglob("*.glb*"))
        self.assertEqual(files, [self.folder / "props/axe.glb"])
        self.assertEqual(files[0].read_bytes(), glb())

    def test_a_file_is_named_by_its_content(self):
        self.start()
        first = hashlib.sha256(glb()).hexdigest()
        self.assertEqual(self.listed()["props/axe.glb"]["version"], first)
        self.assertIn("immutable", self.get(f"/assets/props/axe.glb?{first}")[2]["Cache-Control"])
        self.assertEqual(self.get("/assets/props/axe.glb")[2]["Cache-Control"], "no-cache")

        (self.folder / "props/axe.glb").write_bytes(glb(other=1))
        _, body, headers = self.get(f"/assets/props/axe.glb?{first}")
        self.assertEqual((body, headers["Cache-Control"]), (glb(other=1), "no-cache"))
        second = hashlib.sha256(body).hexdigest()
        wait_until(lambda: self.listed()["props/axe.glb"]["version"] == second, "the new hash")

    def test_a_maker_saves_and_replaces_a_fitted_item(self):
        self.start()
        for body in glb(vrmBoneName="rightHand"), glb(3_000_000, vrmBoneName="leftHand"):
            self.assertEqual(self.put("fitted/%C3%A9p%C3%A9e%201.glb", body), (204, ""))
            self.assertEqual((self.folder / "fitted/épée 1.glb").read_bytes(), body)
            files = self.listed()
            self.assertEqual(files["fitted/épée 1.glb"]["version"], hashlib.sha256(body).hexdigest())
            self.assertTrue(files["fitted/épée 1.glb"]["fitted"])
            self.assertNotIn("fitted", files["props/axe.glb"])
        self.assertNotIn(KEY, json.dumps(self.server.ask("/Get", "Web:sMakerKey")))

    def test_nobody_writes_without_a_key_being_set(self):
        self.start(key="")
        for key in None, "", KEY:
            self.assertEqual(self.put("fitted/axe.glb", glb(), key)[0], 403)
        self.assert_unchanged()

    def test_a_visitor_cannot_write(self):
        self.start()
        for key in None, "", KEY[:-1], KEY + "2":
            self.assertEqual(self.put("fitted/axe.glb", glb(), key)[0], 403)
        self.assertEqual(self.put("fitted/axe.glb", glb(), Origin="http://example.org")[0], 403)
        self.assert_unchanged()

    def test_a_maker_writes_only_whole_models_among_the_fitted(self):
        self.start()
        for path in "props/axe.glb", "fitted/../props/axe.glb", "fitted/a/b.glb", "fitted/.a.glb":
            self.assertEqual(self.put(path, glb(other=1))[0], 400, path)
        for path in "fitted/a.js", "fitted/a%0A.glb", f"fitted/{'a' * 200}.glb":
            self.assertIn(self.put(path, glb())[0], (400, 403), path)
        for body, cause in (b"", "Length"), (b"<html>", "GLB"), (glb()[:-4], "truncated"):
            status, text = self.put("fitted/axe.glb", body)
            self.assertEqual(status, 400)
            self.assertIn(cause, text)
        self.assertIn("32 MiB", self.put("fitted/a.glb", b"", **{"Content-Length": "40000000"})[1])
        head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {KEY}\r\nContent-Length: 999\r\n\r\n"
        self.raw(f"PUT /assets/fitted/axe.glb HTTP/1.1\r\n{head}".encode() + glb()).close()
        (self.folder / "fitted").symlink_to(self.scratch / "data")
        self.assertIn("no link", self.put("fitted/axe.glb", glb())[1])
        self.assert_unchanged()

    def test_a_short_key_is_refused(self):
        self.assert_will_not_start("20 to 64", "Web:sMakerKey=secret")
