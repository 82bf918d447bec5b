"""This build keeps all that each release in tests/compatibility/releases promised."""

import sqlite3
import struct
import sys
from contextlib import closing

from harness import ROOT, EndToEnd

sys.path.append(str(ROOT / "tests/compatibility"))
import interface
import stored_item
import stored_world

RELEASES = sorted((ROOT / "tests/compatibility/releases").iterdir())


class Releases(EndToEnd):
    def assert_keeps(self, fixture, lines):
        promised = fixture.read_text(encoding="utf-8").splitlines()
        self.assertTrue(promised)
        lost = [line for line in promised if line not in lines]
        self.assertFalse(lost, f"{fixture.relative_to(ROOT)} promised these")

    def test_the_libraries_keep_their_symbols_layouts_and_constants(self):
        if struct.calcsize("P") != 8:
            self.skipTest("the layouts are those of 64-bit machines")
        lines = interface.of_libraries()
        for release in RELEASES:
            self.assert_keeps(release / "libraries.txt", lines)

    def test_the_programs_keep_their_names(self):
        lines = interface.of_programs(self.start_server("Metrics:uPort=0"))
        for release in RELEASES:
            self.assert_keeps(release / "programs.txt", lines)

    def test_each_releases_database_opens_whole(self):
        for release in RELEASES:
            self.setUp()
            stored_world.restore(self, (release / "database.sql").read_text(encoding="utf-8"))
            server = stored_world.start(self)
            invite = (release / "invite.txt").read_text().strip()
            self.assert_keeps(
                release / "database.txt", stored_world.read_back(self, server, invite)
            )
            self.assertNotRegex(server.log(), "(?i)error")

    def test_each_releases_fitted_item_opens_whole(self):
        for release in RELEASES:
            self.assert_keeps(release / "fitted.txt", stored_item.read_back(release / "fitted.glb"))

    def test_names_that_a_release_allowed_are_all_kept_and_protected(self):
        stored_world.restore(self, (RELEASES[0] / "database.sql").read_text(encoding="utf-8"))
        names = ["BOB", "B0B", "\u0412\u041e\u0412", "Admin", "\ufdfa" * 21]
        with closing(sqlite3.connect(self.scratch / "data/gatherd.db")) as database, database:
            database.executemany(
                "INSERT INTO accounts VALUES (?, randomblob(32), ?, 0, 0, 1, 1, '', 0)",
                enumerate(names, 10),
            )
        server = stored_world.start(self)
        for player_id, name in enumerate(names, 10):
            self.assertEqual(server.ask("/Inspect", name)["playerId"], player_id)
        self.assertEqual(server.ask("/Accounts")["total"], server.ask("/Status")["accounts"])
        self.assertIn("looks too much like", server.ctl("/Rename", "Ann", "B\u039fB").stderr)
        self.assertIn("is taken", server.ctl("/Rename", "Ann", "b 0 b").stderr)
