"""This build keeps all that each release in tests/compatibility/releases promised."""

import struct
import sys

from harness import ROOT, EndToEnd

sys.path.append(str(ROOT / "tests/compatibility"))
import interface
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
