"""A disk that fails, backups, long histories, and what is erased."""

import json
import os
import resource
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing

from harness import EndToEnd, run, wait_until
from watching import fetch


def logs_of(server, name):
    bag = server.ask("/Inspect", name)["inventory"]
    return sum(stack["quantity"] for stack in bag if stack["itemId"] == "logs")


def open_database(server):
    return closing(sqlite3.connect(server.folder / "gatherd.db", isolation_level=None))


class FailingDisk(EndToEnd):
    def setUp(self):
        super().setUp()
        self.server = self.start_server("Metrics:uPort=0")
        self.ann = self.join(self.server, "Ann")
        self.bob = self.join(self.server, "Bob")
        self.server.ask("/Give", "Ann", "logs", 3)

    def limit_file_size(self, size):
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (size, -1))

    def fail_a_commit(self, cause):
        self.ann.send("dropItem", itemId="logs", quantity=1)
        wait_until(lambda: fetch(self.server, "/healthz").status == 503, "bad health")
        self.assertIn(cause, fetch(self.server, "/healthz").text)

    def assert_refuses_changes_but_relays(self):
        self.ann.send("dropItem", itemId="logs", quantity=1)
        self.ann.expect("requestRefused", request="dropItem")
        self.ann.send("RequestHandPose", drawn=True)
        self.bob.expect("NotifyHandPose", playerId=self.ann.id, drawn=True)

    def assert_recovers_with_one_drop(self):
        wait_until(lambda: fetch(self.server, "/healthz").status == 200, "good health")
        self.server.stop(signal.SIGKILL)
        self.assertEqual(logs_of(self.start_server(), "Ann"), 2)
        with open_database(self.server) as database:
            drops = database.execute("SELECT count(*) FROM item_changes WHERE cause = 'drop'")
            self.assertEqual(drops.fetchone(), (1,))

    def test_a_full_disk(self):
        self.limit_file_size(8192)
        self.fail_a_commit("disk")
        self.assert_refuses_changes_but_relays()
        self.limit_file_size(-1)
        self.assert_recovers_with_one_drop()

    def test_a_locked_database(self):
        with open_database(self.server) as database:
            database.execute("BEGIN EXCLUSIVE")
            self.fail_a_commit("locked")
            self.assert_refuses_changes_but_relays()
        self.assert_recovers_with_one_drop()

    def test_a_database_that_is_moved_away(self):
        moved = (self.server.folder / "gatherd.db").rename(self.scratch / "moved.db")
        self.fail_a_commit("moved or deleted")
        moved.rename(self.server.folder / "gatherd.db")
        self.assert_recovers_with_one_drop()

    def test_a_stop_does_not_wait_for_ever(self):
        self.limit_file_size(8192)
        self.fail_a_commit("disk")
        self.assertEqual(self.server.stop(), 1)
        self.assertIn("without saving", self.server.log())
        self.ann.expect("disconnected", reason="shutdown")
        self.assertEqual(logs_of(self.start_server(), "Ann"), 3)


class Backups(EndToEnd):
    def test_a_backup_moves_the_world_and_its_key_to_another_machine(self):
        old = self.start_server(folder="old")
        ann = self.join(old, "Ann")
        old.ask("/Give", "Ann", "logs", 2)
        backup = self.scratch / "world.db"
        old.ask("/Backup", backup)
        old.ask("/Give", "Ann", "logs", 5)
        refused = run("gatherd", "--data-dir", old.folder, "--restore", backup)
        self.assertEqual(refused.returncode, 1)
        self.assertIn("in use by another gatherd", refused.stderr)
        ann.leave()
        old.stop()

        restored = run("gatherd", "--data-dir", self.scratch / "new", "--restore", backup)
        self.assertEqual(restored.returncode, 0, restored.stderr)
        new = self.start_server(f"GameServer:uPort={old.port}", folder="new")
        self.assertEqual(self.join(new, "Ann").id, ann.id)  # she has pinned the old server's key
        self.assertEqual(logs_of(new, "Ann"), 2)

    def test_days_of_backups_and_reloads_level_off(self):
        server = self.start_server("Backup:uKeep=3")
        counts = []
        for _ in range(8):
            server.ask("/Backup")
            server.ask("/Reload")
            counts.append(len(os.listdir(f"/proc/{server.process.pid}/fd")))
        self.assertEqual(len(list((server.folder / "backups").iterdir())), 3)
        self.assertLessEqual(min(counts[-3:]), max(counts[:3]))

    def test_old_history_is_pruned(self):
        server = self.start_server()
        self.join(server, "Ann")
        server.ask("/Give", "Ann", "logs")
        server.stop()
        with open_database(server) as database:

            def causes():
                return database.execute("SELECT DISTINCT cause FROM item_changes").fetchall()

            database.execute(
                "UPDATE item_changes SET unix_s = ? WHERE cause <> 'give'",
                [int(time.time()) - 3 * 86400],
            )
            self.assertGreater(len(causes()), 1)
            self.start_server("Storage:uHistoryDays=2")
            wait_until(lambda: causes() == [("give",)], "the pruning")


class LongHistory(EndToEnd):
    ROWS = 30000

    def setUp(self):
        super().setUp()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.server = self.start_server(**pipes)
        self.addCleanup(self.server.process.stdin.close)
        self.addCleanup(self.server.process.stdout.close)
        self.join(self.server, "Ann").leave()
        with open_database(self.server) as database:
            database.execute(
                "WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
                "INSERT INTO item_changes (player_id, unix_s, item, quantity, source, destination, "
                "cause, other, other_player_id) "
                "SELECT 1 + i % 2, unixepoch(), 'logs', i, 'ground', 'bag', 'pickUp', '', i % 2 FROM n",
                [self.ROWS],
            )

    def assert_whole(self, export):
        picked = [row["quantity"] for row in export["history"] if row["cause"] == "pickUp"]
        self.assertEqual(picked, list(range(1, self.ROWS + 1)))
        self.assertEqual((export["name"], export["historyIsWhole"]), ("Ann", True))

    def test_an_export_is_whole_on_the_socket_and_on_the_terminal(self):
        self.assert_whole(self.server.ask("/Export", "Ann"))
        self.server.process.stdin.write(b"/Export Ann\n")
        self.server.process.stdin.flush()
        self.assert_whole(json.loads(self.server.process.stdout.readline()))

    def test_an_export_goes_no_further_than_its_reader_and_is_audited_all_the_same(self):
        reader = socket.socket(socket.AF_UNIX)
        self.addCleanup(reader.close)
        reader.connect(str(self.server.folder / "console.sock"))
        reader.sendall(b'{"words":["/Export Ann"]}\n')
        wait_until(lambda: self.server.ask("/Audit", "Ann")["audit"], "the audit")
        self.assert_whole(self.server.ask("/Export", "Ann"))

        # Had the first export been read ahead of its reader, it would still hold the last row.
        with open_database(self.server) as database:
            database.execute("UPDATE item_changes SET item = 'read_late' WHERE quantity > 29000")
        with reader.makefile("rb") as answer:
            self.assertIn(b"read_late", answer.read())


class Erasing(EndToEnd):
    def test_the_name_is_in_no_file_of_the_running_servers_database(self):
        server = self.start_server()
        self.join(server, "Zebedee")
        server.ask("/Give", "Zebedee", "logs")
        server.ask("/Mute", "Zebedee", "1h")

        def files_with_name():
            files = server.folder.glob("gatherd.db*")
            return [path.name for path in files if b"zebedee" in path.read_bytes().lower()]

        self.assertTrue(files_with_name())
        server.ask("/Erase", "Zebedee", "confirm")
        self.assertEqual(files_with_name(), [])
