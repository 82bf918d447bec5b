"""gatherd's command line, and every way in which a start is refused."""

import json
import os
import shutil
import socket
import sqlite3
from contextlib import closing

from harness import BIN, ROOT, EndToEnd, run

NOBODY = 65534


class CommandLine(EndToEnd):
    def test_help_names_every_option_of_the_manual(self):
        manual = (ROOT / "docs/man/gatherd.1").read_text().replace("\\-", "-")
        options = {word for word in run("gatherd", "--help").stdout.split() if word[:2] == "--"}
        self.assertGreaterEqual(len(options), 10)
        self.assertEqual([option for option in options if option not in manual], [])
        self.assertRegex(run("gatherd", "--version").stdout, r"^gatherd \d+\.\d+\.\d+\n$")

    def test_a_wrong_call_exits_2_and_says_what_is_wrong(self):
        for arguments, message in [
            (["--confgi=x"], "did you mean --config?"),
            (["--check", "-x"], "unknown option -x"),
            (["--check=yes"], "--check takes no value"),
            (["--config"], "--config needs a value"),
            (["--data-dir", ""], "--data-dir needs a value"),
            (["--config", "a", "--config", "b"], "given twice"),
            (["--set", "uPort"], "Section:key=value"),
            (["--json"], "--json goes with"),
            (["--check", "--rates"], "choose one"),
            (["serve\x1b"], 'unexpected argument "serve\\x1b"'),
        ]:
            result = run("gatherd", *arguments, cwd=self.scratch)
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
            self.assertIn(message, result.stderr)

    def test_a_check_of_a_folder_matches_the_built_in_world_and_writes_nothing(self):
        built_in = run("gatherd", "--check", "--json", cwd=self.scratch)
        folder = run("gatherd", "--check", "--json", "--content", ROOT / "config/world")
        self.assertEqual((built_in.returncode, built_in.stdout), (0, folder.stdout))
        self.assertGreater(json.loads(folder.stdout)["resources"], 0)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_check_reports_the_problems_of_every_source_at_once(self):
        world = shutil.copytree(ROOT / "config/world", self.scratch / "world")
        os.mkfifo(world / "items/pipe.json")
        (world / "cosmetics.json").write_text("[{")
        config = self.scratch / "bad.ini"
        config.write_text("[GameServer]\nuPort = many\n")
        arguments = ["--config", config, "--content", world, "--set", "Gameplay:uTickMs=-1"]
        result = run("gatherd", "--check", "--json", *arguments, "--password-file", "nowhere")
        self.assertEqual(result.returncode, 1)
        errors = "\n".join(json.loads(result.stdout)["errors"])
        for place in ["bad.ini:2", "uTickMs", "--password-file", "pipe.json", "cosmetics.json"]:
            self.assertIn(place, errors)

    def test_rates_come_as_text_and_as_json(self):
        self.assertIn("Birch", run("gatherd", "--rates").stdout.title())
        self.assertTrue(json.loads(run("gatherd", "--rates", "--json").stdout))

    def test_the_password_comes_from_a_file_and_shows_nowhere(self):
        (self.scratch / "password").write_bytes("\ufeffswörd;fish\r\n".encode())
        server = self.start_server(arguments=["--password-file", self.scratch / "password"])
        self.connect(server, "Eve").expect("disconnected", reason="password")
        self.join(server, "Ann", "--password", "swörd;fish")
        self.assertNotIn("fish", server.log() + server.ctl("/Get", "GameServer:sPassword").stdout)

    def test_a_reload_does_not_lose_a_password_that_came_from_a_pipe(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        with open(writer, "w", encoding="utf-8") as pipe:
            pipe.write("swordfish")
        arguments = ["--password-file", f"/dev/fd/{reader}"]
        server = self.start_server(arguments=arguments, pass_fds=[reader])
        self.assertIn("cannot be read again", server.ctl("/Reload").stderr)
        self.connect(server, "Eve").expect("disconnected", reason="password")

    def test_the_log_says_where_it_listens_and_how_to_open_that(self):
        server = self.start_server()
        self.assertEqual(server.stop(), 0)
        self.assertRegex(server.log(), f"listening on {server.address} .*sBindAddress=0.0.0.0")


class RefusedStart(EndToEnd):
    def refusal(self, *arguments, folder="data", program="gatherd", **options):
        """The one line with which a start fails."""
        common = ["--data-dir", self.scratch / folder, "--set", "GameServer:uPort=0"]
        result = run(program, *common, *arguments, **options)
        self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1), result.stderr)
        return result.stderr

    def test_a_port_in_use(self):
        for section, kind in [("GameServer", socket.SOCK_DGRAM), ("Metrics", socket.SOCK_STREAM)]:
            with socket.socket(type=kind) as taken:
                taken.bind(("127.0.0.1", 0))
                port = taken.getsockname()[1]
                line = self.refusal("--set", f"{section}:uPort={port}")
            self.assertRegex(line, f"127.0.0.1:{port} .*in use; set {section}:uPort")

    def test_an_address_of_another_machine(self):
        line = self.refusal("--set", "GameServer:sBindAddress=192.0.2.77")
        self.assertRegex(line, "192.0.2.77.*set GameServer:sBindAddress")

    def test_missing_files(self):
        self.assertIn("nowhere.ini: No such file", self.refusal("--config", "nowhere.ini"))
        self.assertIn("content folder nowhere", self.refusal("--content", "nowhere"))
        self.assertFalse((self.scratch / "data").exists())

    def refusal_without_privileges(self):
        if os.geteuid() != 0:
            return self.refusal()
        for path in [self.scratch, *self.scratch.rglob("*")]:
            os.chown(path, NOBODY, -1)
        return self.refusal(program=shutil.copy(BIN / "gatherd", self.scratch), user=NOBODY)

    def test_a_folder_that_is_not_writable(self):
        (self.scratch / "data").mkdir(0o555)
        self.assertRegex(self.refusal_without_privileges(), "data: Permission denied; .*--data-dir")

    def test_a_database_that_is_read_only(self):
        self.start_server().stop()
        (self.scratch / "data/gatherd.db").chmod(0o400)
        self.assertIn("read-only; make it writable", self.refusal_without_privileges())
        self.assertFalse((self.scratch / "data/gatherd.db-wal").exists())

    def test_a_second_server_on_one_folder_names_the_first(self):
        first = self.start_server()
        self.assertIn(f"process {first.process.pid}, on {first.address}", self.refusal())
        self.assertEqual(first.ask("/Status")["port"], first.port)

    def assert_refused_untouched(self, message):
        def files():
            found = (self.scratch / "data").glob("gatherd.db*")
            return {path: path.read_bytes() for path in found if path.suffix != ".db-shm"}

        before = files()
        self.assertIn(message, self.refusal())
        self.assertEqual(files(), before)

    def test_a_database_of_a_newer_release(self):
        self.start_server().stop()
        path = self.scratch / "data/gatherd.db"
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 999")
            crashed = {name: name.read_bytes() for name in [path, path.with_suffix(".db-wal")]}
        self.assert_refused_untouched("a newer release wrote it")
        for name, data in crashed.items():
            name.write_bytes(data)
        self.assert_refused_untouched("a newer release wrote it")

    def test_a_file_that_is_not_ours(self):
        path = self.scratch / "data/gatherd.db"
        path.parent.mkdir()
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE recipes (name)")
        self.assert_refused_untouched("another program's database")
        path.write_text("a shopping list\n" * 100)
        self.assert_refused_untouched("not a database; restore a backup")

    def test_a_database_that_has_lost_a_table(self):
        self.start_server().stop()
        with closing(sqlite3.connect(self.scratch / "data/gatherd.db")) as database:
            database.execute("DROP TABLE bank_items")
        self.assert_refused_untouched("no such table: bank_items; restore a backup")
