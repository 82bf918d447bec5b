"""How the web port serves the page, and the list of assets. page/tests plays in it."""

import gzip
import json
import os
import re

from harness import wait_until
from test_web import WebTest


class Page(WebTest):
    def test_the_front_page_is_checked_each_time_and_runs_only_its_own_code(self):
        self.serve()
        status, body, headers = self.get("/?name=Ann", Origin="https://elsewhere.example")
        self.assertEqual((status, headers["Content-Type"]), (200, "text/html; charset=utf-8"))
        self.assertTrue(body.startswith(b"<!doctype html>"))
        self.assertEqual(headers["Cache-Control"], "no-cache")
        self.assertIsNone(headers["Access-Control-Allow-Origin"])
        policy = headers["Content-Security-Policy"]
        for rule in "default-src 'none'", "script-src 'self'", "frame-ancestors 'none'":
            self.assertIn(rule, policy)
        self.assertNotRegex(policy, r"'unsafe-|\*|http")
        self.assertEqual(self.get("/", "HEAD")[1], b"")
        for path in "/index.html.gz", "/page/", "/page/none.js", "/index":
            self.assertEqual(self.get(path)[0], 404, path)

    def test_its_files_are_compressed_and_kept_for_good(self):
        self.serve()
        paths = re.findall(r'"(page/[^"]+)"', self.get("/")[1].decode())
        if not paths:
            self.skipTest("this gatherd was built without its page")
        self.assertEqual(sorted(path.rsplit(".", 1)[1] for path in paths), ["css", "js", "svg"])
        for path in paths:
            _, plain, headers = self.get(f"/{path}")
            self.assertIsNone(headers["Content-Encoding"])
            _, packed, headers = self.get(f"/{path}", Accept_Encoding="br, gzip")
            self.assertEqual((headers["Content-Encoding"], gzip.decompress(packed)), ("gzip", plain))
            self.assertIn("immutable", headers["Cache-Control"])
            self.assertIn("Accept-Encoding", headers["Vary"])


class Listing(WebTest):
    def listing(self):
        return json.loads(self.get("/assets.json")[1])

    def test_it_has_just_what_can_be_downloaded_and_follows_a_change(self):
        assets = self.scratch / "assets"
        for name in 'x/Zoë "1".vrm', ".git/a.json", "x/.hidden.glb", "world.db", os.fsdecode(b"\xff.glb"):
            (assets / name).parent.mkdir(parents=True, exist_ok=True)
            (assets / name).write_text("one")
        (assets / "link.glb").symlink_to(assets / "world.db")
        (assets / "up").symlink_to(self.scratch)
        self.serve(f"Web:sAssets={assets}/")
        first = self.listing()
        self.assertEqual([(file["path"], file["size"]) for file in first["files"]], [('x/Zoë "1".vrm', 3)])
        self.assertTrue(first["complete"])
        (assets / 'x/Zoë "1".vrm').write_text("three")
        wait_until(lambda: self.listing() != first, "the list to change")
        self.assertEqual(self.get("/assets.json", Origin="https://elsewhere.example")[0], 403)

    def test_it_is_empty_without_a_folder(self):
        self.serve()
        self.assertEqual(self.listing(), {"files": [], "complete": True})

    def test_it_says_when_the_folder_holds_too_much(self):
        assets = self.scratch / "assets"
        assets.mkdir()
        for number in range(8200):
            (assets / f"{number}.png").touch()
        self.serve(f"Web:sAssets={assets}")
        listing = self.listing()
        self.assertFalse(listing["complete"])
        self.assertTrue(8000 < len(listing["files"]) <= 8192)
