"""An operator's slips, and crashes at the worst moment: each is noticed, and nothing good is lost."""

import itertools
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from harness import BIN, PATIENCE_S, ROOT, EndToEnd, run, wait_until
from test_gatherd_storage import logs_of, open_database

RELEASED_WORLD = ROOT / "tests/compatibility/releases/1.0.0/database.sql"


def contents(folder):
    """Every file that holds data."""
    files = [path for path in folder.rglob("*.db*") if path.suffix != ".db-shm"]
    return {path: path.read_bytes() for path in files}


class World(EndToEnd):
    """Ann has 2 logs in the backup, and 5 by now."""

    def setUp(self):
        super().setUp()
        self.server = self.start_server()
        self.folder = self.server.folder
        self.database = self.folder / "gatherd.db"
        self.ann = self.join(self.server, "Ann")
        self.server.ask("/Give", "Ann", "logs", 2)
        self.backup = Path(self.server.ask("/Backup")["path"])
        self.server.ask("/Give", "Ann", "logs", 3)

    def refusal(self, *arguments, folder="data"):
        start = "--data-dir", self.scratch / folder, "--set", "GameServer:uPort=0"
        result = run("gatherd", *start, *arguments, stdin=subprocess.DEVNULL)
        self.assertEqual(result.returncode, 1, result.stdout)
        return result.stderr

    def restore(self, source, folder="data"):
        result = run("gatherd", "--data-dir", self.scratch / folder, "--restore", source)
        self.assertEqual(result.returncode, 0, result.stderr)

    def logs_after_start(self, folder="data"):
        server = self.start_server(folder=folder)
        logs = logs_of(server, "Ann")
        self.assertEqual(server.stop(), 0)
        return logs

    def assert_refused_untouched(self, message):
        before = contents(self.folder)
        self.assertRegex(self.refusal(), message)
        self.assertEqual(contents(self.folder), before)


class AtStart(World):
    def test_a_missing_database_starts_no_new_world_while_anything_is_left_of_the_old(self):
        self.server.stop(signal.SIGKILL)
        self.database.unlink()
        self.assert_refused_untouched("missing, though .*backups/gatherd-.*--restore")
        shutil.rmtree(self.folder / "backups")
        (self.folder / "gatherd.db-shm").unlink()
        self.assert_refused_untouched("missing, though .*gatherd.db-wal")
        (self.folder / "gatherd.db-wal").unlink()
        self.assert_refused_untouched("missing, though .*gatherd.lock.*an empty folder")
        (self.folder / "gatherd.lock").unlink()
        self.assertEqual(self.start_server().ask("/Accounts")["accounts"], [])

    def test_an_empty_database_is_refused_and_its_wal_kept(self):
        self.server.stop(signal.SIGKILL)
        self.database.write_bytes(b"")
        self.assert_refused_untouched("it is empty; restore a backup with --restore")
        self.restore(self.backup)
        self.assertEqual(self.logs_after_start(), 2)

    def test_a_database_that_has_lost_its_wal_is_refused(self):
        self.server.stop(signal.SIGKILL)
        wal = (self.folder / "gatherd.db-wal").rename(self.scratch / "wal")
        self.assert_refused_untouched("may be incomplete")
        wal.rename(self.folder / "gatherd.db-wal")
        self.assertEqual(self.logs_after_start(), 5)

    def test_a_wal_that_another_program_folded_in_is_not_missed(self):
        self.server.stop(signal.SIGKILL)
        with open_database(self.server) as database:
            database.execute("SELECT * FROM accounts").fetchall()
        self.assertFalse((self.folder / "gatherd.db-wal").exists())
        self.assertEqual(self.logs_after_start(), 5)

    def test_a_crashs_wal_is_not_played_into_a_backup_that_was_copied_into_place(self):
        self.server.stop(signal.SIGKILL)
        shutil.copy(self.backup, self.database)
        self.assert_refused_untouched("another database's")

    def test_another_worlds_backups_are_never_rotated_away(self):
        other = self.start_server("Backup:uKeep=2", folder="other")
        (other.folder / "backups").mkdir()
        theirs = shutil.copy(self.backup, other.folder / "backups/gatherd-20200101-000000.db")
        for _ in range(4):
            other.ask("/Backup")
        self.assertTrue(theirs.exists())
        self.assertEqual(len(list(theirs.parent.iterdir())), 3)


class Restoring(World):
    def test_a_database_copied_without_its_wal_is_refused(self):
        for running in True, False:
            if not running:
                self.server.stop(signal.SIGKILL)
            alone = shutil.copy(self.database, self.scratch)
            self.assertIn("may be incomplete", self.refusal("--restore", alone, folder="new"))
        wal = (self.folder / "gatherd.db-wal").read_bytes()
        (self.scratch / "gatherd.db-wal").write_bytes(wal[:1000])
        self.assertIn("may be incomplete", self.refusal("--restore", alone, folder="new"))
        self.assertEqual(list((self.scratch / "new").glob("*.db*")), [])
        shutil.copy(self.folder / "gatherd.db-wal", self.scratch)
        self.restore(alone, "new")
        self.assertEqual(self.logs_after_start("new"), 5)

    def test_the_database_of_a_server_that_was_stopped_is_whole(self):
        self.server.stop()
        self.restore(shutil.copy(self.database, self.scratch), "new")
        self.assertEqual(self.logs_after_start("new"), 5)

    def test_a_released_database_is_taken_alone_only_where_its_server_left_it(self):
        old = self.scratch / "old"
        old.mkdir()
        (old / "gatherd.lock").touch()
        with closing(sqlite3.connect(old / "gatherd.db")) as database:
            database.executescript(RELEASED_WORLD.read_text() + "PRAGMA journal_mode = WAL")
        self.restore(old / "gatherd.db", "new")
        alone = shutil.copy(old / "gatherd.db", self.scratch)
        remedy = re.search("sqlite3 FILE '(.*)'", self.refusal("--restore", alone, folder="new"))
        subprocess.run(["sqlite3", alone, remedy[1]], check=True, capture_output=True)
        self.restore(alone, "new")

    def test_the_database_that_is_replaced_is_kept_as_one_whole_file(self):
        self.server.stop(signal.SIGKILL)
        self.restore(self.backup)
        self.assertEqual(self.logs_after_start(), 2)
        [kept] = self.folder.glob("backups/before-restore-*")
        self.restore(shutil.copy(kept, self.scratch), "new")
        self.assertEqual(self.logs_after_start("new"), 5)

    def test_a_crash_at_any_step_leaves_the_old_world_or_the_new(self):
        self.server.stop(signal.SIGKILL)
        (self.folder / "console.sock").unlink()
        found = set()
        for calls in "/^rename", "/^unlink", "/sync$":
            for nth in itertools.count(1):
                trial = shutil.copytree(self.folder, self.scratch / "trial")
                killer = "strace", "-o", os.devnull, f"--inject={calls}:signal=KILL:when={nth}"
                restore = BIN / "gatherd", "--data-dir", trial, "--restore", self.backup
                environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
                result = subprocess.run(
                    [*killer, *restore], capture_output=True, env=environment, check=False
                )
                self.assertIn(result.returncode, (0, -signal.SIGKILL), result.stderr)
                found.add(self.logs_after_start("trial"))
                shutil.rmtree(trial)
                if result.returncode == 0:
                    break
        self.assertEqual(found, {2, 5})

    def test_no_player_id_is_given_twice(self):
        given = [self.join(self.server, "Bob").id]
        self.server.stop()

        def join_anew(folder="data"):
            server = self.start_server(folder=folder)
            given.append(self.join(server, f"Guest{len(given)}").id)
            server.stop()

        self.restore(self.backup)
        join_anew()
        self.assertEqual(given, [2, 3])
        self.database.unlink()
        self.restore(self.backup)
        join_anew()
        self.restore(self.backup, "elsewhere")
        join_anew("elsewhere")
        shutil.copy(self.backup, self.database)
        join_anew()
        self.assertEqual(len(set(given)), 5, given)

    def test_the_manuals_commands_restore_and_move_a_world(self):
        manual = (ROOT / "docs/operating.md").read_text(encoding="utf-8")

        def follow(heading, machine):
            """Runs the section's commands, with this scratch folder as the machine's."""
            script = re.search(f"## {heading}\n.*?```sh\n(.*?)```", manual, re.S)[1]
            script = script.replace("/var/lib/gatherd", str(self.scratch / machine))
            stand_ins = f"""
                sudo() {{ "$@"; }}
                systemctl() {{ :; }}
                gatherctl() {{ command gatherctl --data-dir {self.scratch / machine} "$@"; }}
            """
            environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
            shell = "bash", "-euc", stand_ins + script
            subprocess.run(shell, cwd=self.scratch, env=environment, check=True, capture_output=True)

        follow("Back up", "data")
        self.server.stop()
        self.backup.rename(self.backup.with_name("gatherd-20270101-060000.db"))
        follow("Restore", "data")
        self.assertEqual(self.logs_after_start(), 2)

        self.start_server().stop(signal.SIGKILL)
        (self.folder / "console.sock").unlink()
        shutil.copytree(self.folder, self.scratch / "old-world")
        follow("Move to another machine", "new")
        self.assertEqual(self.logs_after_start("new"), 2)


class WhileRunning(World):
    def assert_stops_and_acknowledges_nothing(self, message):
        self.assertNotEqual(self.server.ctl("/Give", "Ann", "logs").returncode, 0)
        self.assertEqual(self.server.process.wait(PATIENCE_S), 1)
        self.assertRegex(self.server.log(), message)

    def test_a_deleted_lock_file_lets_no_second_server_in(self):
        lock = self.folder / "gatherd.lock"
        lock.unlink()
        self.assertIn("in use by another gatherd", self.refusal())
        self.server.ask("/Give", "Ann", "logs")
        self.assertIn(f"process {self.server.process.pid}", lock.read_text())
        wait_until(lambda: "never stale" in self.server.log(), "the warning")

    def test_a_deleted_socket_is_made_again(self):
        (self.folder / "console.sock").unlink()
        wait_until(lambda: self.server.ctl("/Status").returncode == 0, "the console")

    def test_a_deleted_database_is_rescued(self):
        self.database.unlink()
        self.assert_stops_and_acknowledges_nothing("gatherd.db has been deleted.*rescued-")
        self.assertIn("missing", self.refusal())
        self.restore(*self.folder.glob("backups/rescued-*"))
        self.assertEqual(self.logs_after_start(), 5)

    def test_a_deleted_folder_is_noticed_by_an_idle_server(self):
        self.server.process.send_signal(signal.SIGSTOP)
        shutil.rmtree(self.folder)
        self.server.process.send_signal(signal.SIGCONT)
        self.assertEqual(self.server.process.wait(PATIENCE_S), 1)
        self.restore(*self.folder.glob("backups/rescued-*"))
        self.assertEqual(self.logs_after_start(), 5)

    def test_a_replaced_database_is_not_written_to(self):
        os.replace(shutil.copy(self.backup, self.scratch), self.database)
        self.assert_stops_and_acknowledges_nothing("gatherd.db has been deleted or replaced")
        self.assertEqual(self.logs_after_start(), 2)

    def test_a_deleted_or_replaced_wal_or_shm_loses_nothing(self):
        for name, replace in itertools.product(["gatherd.db-wal", "gatherd.db-shm"], [False, True]):
            self.server.ask("/Give", "Ann", "logs")
            logs = logs_of(self.server, "Ann")
            if replace:
                os.replace(shutil.copy(self.folder / name, self.scratch), self.folder / name)
            else:
                (self.folder / name).unlink()
            self.assert_stops_and_acknowledges_nothing(f"{name} has been deleted or replaced")
            self.server = self.start_server()
            self.assertEqual(logs_of(self.server, "Ann"), logs)

    def test_a_file_that_is_overwritten_in_place_is_not_taken_for_ours(self):
        backup = self.backup.read_bytes()
        for name, data in [("", backup), ("", b""), ("-wal", b""), ("-shm", b"")]:
            (self.folder / f"gatherd.db{name}").write_bytes(data)
            self.server.log_path.write_text("")
            command = BIN / "gatherctl", "--data-dir", self.folder, "/Give", "Ann", "logs"
            give = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            self._end_later(give)
            message = f"gatherd.db{name} has been overwritten"
            wait_until(lambda: message in self.server.log(), message)
            self.server.stop(signal.SIGKILL)
            self.assertNotEqual(give.wait(PATIENCE_S), 0)
            self.restore(self.backup)
            self.server = self.start_server()
            self.server.ask("/Give", "Ann", "logs")

    def test_a_commit_that_can_never_succeed_stops_the_server(self):
        with open_database(self.server) as database:
            database.execute(
                "CREATE TRIGGER refuse BEFORE INSERT ON item_changes "
                "BEGIN SELECT raise(ABORT, 'no such luck'); END"
            )
        self.assert_stops_and_acknowledges_nothing("no retry can help.*no such luck")
        self.ann.expect("disconnected", reason="shutdown")
        self.assertEqual([message["type"] for message in self.ann.heard].count("itemGained"), 2)
        self.assertEqual(self.logs_after_start(), 5)


class WrongClock(World):
    def start_with_clock(self, offset, *settings):
        variables = {
            "LD_PRELOAD": next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")),
            "FAKETIME": offset,
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        self.server.stop()
        self.server = self.start_server(*settings, env={**os.environ, **variables})

    def test_no_run_of_starts_deletes_history_or_audit(self):
        def counts():
            history = self.server.ask("/History", "Ann", "logs")["history"]
            return len(history), len(self.server.ask("/Audit", "Ann")["audit"])

        for gifts, offset in enumerate(["+2y", "+2y", "+4y", "-3y", "+0", "+0"], 3):
            self.start_with_clock(offset)
            self.server.ask("/Give", "Ann", "logs")  # the pruning at the start has its turn by now
            self.server.ask("/Say", "done")
            self.assertEqual(counts(), (gifts, gifts), offset)

    def test_backups_rotate_in_the_order_that_they_were_made(self):
        made = []
        for offset in "+2y", "+2y", "-3y", "+0", "+0":
            self.start_with_clock(offset, "Backup:uKeep=3")
            made.append(Path(self.server.ask("/Backup")["path"]))
            self.assertEqual(set(self.backup.parent.iterdir()), set([self.backup, *made][-3:]))
