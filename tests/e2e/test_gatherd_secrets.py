"""Passwords and erased names are in no file that the server writes."""

import sys

from harness import ROOT, EndToEnd, run

sys.path.append(str(ROOT / "tests/compatibility"))
import stored_world

RELEASED = (ROOT / "tests/compatibility/releases/1.0.0/database.sql").read_text(encoding="utf-8")
PLAIN_PASSWORD = "INSERT INTO settings VALUES ('GameServer:sPassword', 'hunter2', '{}');"


class Secrets(EndToEnd):
    def assert_in_no_file(self, *secrets):
        paths = [path for path in (self.scratch / "data").rglob("*") if path.is_file()]
        self.assertIn("gatherd.db", [path.name for path in paths])
        for path in paths:
            for secret in secrets:
                self.assertFalse(secret.encode() in path.read_bytes(), f"{secret} is in {path}")

    def assert_admits_only(self, server, right, wrong):
        refused = self.connect(server, "Eve", "--password", wrong).expect("disconnected")
        self.assertEqual(refused["reason"], "password")
        self.join(server, "Guest", "--password", right).leave()

    def test_a_set_password_is_hashed_and_gives_way_to_a_changed_file(self):
        file = self.scratch / "password"
        file.write_text("from-file\n")
        server = self.start_server(arguments=["--password-file", file])
        server.ask("/Set", "GameServer:sPassword", "hunter2")
        server.ask("/Backup")
        self.assert_in_no_file("hunter2", "from-file")
        server.stop()
        server = self.start_server(arguments=["--password-file", file])
        self.assert_admits_only(server, "hunter2", "from-file")
        server.stop()
        file.write_text("changed\n")
        server = self.start_server(arguments=["--password-file", file])
        self.assert_admits_only(server, "changed", "hunter2")

    def test_the_releases_plain_password_still_admits_and_is_in_no_copy(self):
        stored_world.restore(self, RELEASED + PLAIN_PASSWORD.format("=from-flag"))
        server = stored_world.start(self, "GameServer:sPassword=from-flag")
        self.assertTrue(list(server.folder.glob("backups/before-version-*")))
        self.assert_in_no_file("hunter2", "from-flag")
        self.assert_admits_only(server, "hunter2", "from-flag")

    def test_restoring_over_the_releases_database_keeps_no_plain_password(self):
        stored_world.restore(self, RELEASED + PLAIN_PASSWORD.format(""))
        folder = self.scratch / "data"
        (folder / "gatherd.lock").touch()
        (self.scratch / "gatherd.lock").touch()
        backup = self.scratch / "old.db"
        backup.write_bytes((folder / "gatherd.db").read_bytes())
        result = run("gatherd", "--data-dir", folder, "--restore", backup)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assert_in_no_file("hunter2")
        self.assert_admits_only(stored_world.start(self), "hunter2", "hunter3")

    def test_an_erased_admin_is_in_no_file_and_stays_banned(self):
        server = self.start_server()
        admin = self.join(server, "Zelda")
        self.join(server, "Bob")
        server.ask("/Role", "Zelda", "admin")
        for line in "/Give Bob logs", "/Mute Bob 1h rude to Zelda", "/Invite":
            admin.send("chat", text=line)
        admin.send("chat", text="/Say done")
        admin.expect("chat", text="done")
        self.assertEqual(server.ask("/History", "Bob")["history"][-1]["other"], "Zelda")
        server.ask("/Rename", "Zelda", "Quentin")
        server.ask("/Ban", "Quentin", "30 days", "Quentin cheats")
        self.assertTrue(server.ask("/Erase", "Quentin", "confirm")["banned"])
        self.assert_in_no_file("Zelda", "Quentin")
        self.assertIn("#1: /Mute Bob 1h rude to #1", server.ctl("/Audit").stdout)
        self.assertEqual(self.connect(server, "Zelda").expect("disconnected")["reason"], "banned")
