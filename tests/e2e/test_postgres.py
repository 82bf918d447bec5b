"""A world in PostgreSQL, as its operator meets it."""

import json
import shutil
import signal
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import test_api
import test_economy
import test_gameplay
import test_objects
import test_scripts
import test_tickets
import test_trade
from harness import PATIENCE_S, ROOT, EndToEnd, run, wait_until
from postgres import Cluster, OnPostgres, tool
from proxy import start_proxy
from watching import fetch

sys.path.append(str(ROOT / "tests/compatibility"))
import stored_world

SECRET = "s3cr3t-w0rd"


def on_postgres(tests, *words):
    """Another file's tests again, on this engine: those with one of the words in their names."""
    names = [name for name in dir(tests) if name.startswith("test_")]
    assert all(any(word in name for name in names) for word in words)
    left_out = {name: None for name in names if not any(word in name for word in words)}
    return type(tests.__name__, (OnPostgres, tests), {**left_out, "__module__": __name__})


Commands = on_postgres(test_api.Commands, "across_kills", "that_race")
Feed = on_postgres(test_api.Feed, "forgets_the_erased")
Economy = on_postgres(test_economy.Economy, "outlast_a_kill")
Gameplay = on_postgres(test_gameplay.Gameplay, "survives_a_kill")
Together = on_postgres(test_objects.Together, "outlast_a_restart")
Scripts = on_postgres(test_scripts.Scripts, "outlasts_a_kill")
Tickets = on_postgres(test_tickets.Tickets, "one_subject")
Trade = on_postgres(test_trade.Trade, "outlasts_a_kill")

TIMERS = """
gather.timer("remind", function() end)
gather.command("Remind", { usage = "NAME" }, function(player)
  player:after(3600, "remind:1", "in one")
  player:after(7200, "remind:2", "in two, hours")
end)
"""


class Operator(OnPostgres):
    def gatherd(self, *arguments, string=None, folder="data"):
        """Runs it to its end."""
        settings = f"Storage:sDatabase={string or self.database.string}", "GameServer:uPort=0"
        flags = [word for setting in settings for word in ("--set", setting)]
        flags += "--set", "GameServer:sWorld=data", "--data-dir", self.scratch / folder
        return run("gatherd", *flags, *arguments)

    def assert_refused(self, result, words):
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(words, result.stderr)
        self.assertNotIn(SECRET[:6], result.stdout + result.stderr)

    def given(self):
        return self.database.query("SELECT quantity FROM item_changes WHERE cause = 'give'")


class Starting(Operator):
    def test_the_connection_string_shows_nowhere(self):
        string = f"{self.database.string} password={SECRET}"
        file = self.scratch / "database.txt"
        file.write_bytes(f"\ufeff{string}\r\n".encode())
        flags = "--database-file", file
        server = EndToEnd.start_server(self, "Metrics:uPort=0", arguments=flags)
        changed = server.ctl("/Set", "Storage:sDatabase", string)
        self.assertIn("needs a restart", changed.stderr)
        file.write_text(f"{string} sslmode=disable")
        questions = "/Reload", "/Settings", "/Get sDatabase", "/Status", "/Audit", "/Backup"
        answers = [changed, *(server.ctl(*question.split()) for question in questions)]
        shown = [answer.stdout + answer.stderr for answer in answers]
        self.assertIn("pg_dump", shown[-1])
        shown += server.log(), fetch(server, "/metrics").text
        self.assertNotRegex("".join(shown), f"{SECRET}|{self.cluster.folder}")
        self.assertIn("gatherd_backup_interval_seconds 0", shown[-1])
        self.assertEqual(list(server.folder.glob("*.db*")), [])

    def test_every_line_of_the_file_counts(self):
        file = self.scratch / "database.txt"
        uri = f"postgresql:///{self.database.name}?host={self.cluster.folder}&user=gatherd"
        lines = "\n# The game's.\n" + self.database.string.replace(" ", " \r\n\t")
        for folder, text in ("lines", lines), ("uri", f" {uri} \n\n"):
            file.write_text(text)
            flags = "--database-file", file
            EndToEnd.start_server(self, f"sWorld={folder}", arguments=flags, folder=folder)
        self.assertEqual(self.database.query("SELECT count(*) FROM world_states"), [(2,)])

    def test_a_string_on_the_command_line_does_not_stay_there(self):
        flag = f"--set=sdatabase={self.database.string} password={SECRET}"
        server = self.start_server(f"GameServer:sPassword={SECRET}", arguments=[flag])
        shown = Path(f"/proc/{server.process.pid}/cmdline").read_text(encoding="utf-8")
        self.assertNotRegex(shown, f"{SECRET}|{self.cluster.folder}")
        server.ask("/Reload")
        self.join(server, "Ann", "--password", SECRET)

    def test_a_wrong_string_is_explained_and_not_repeated(self):
        socket = f"host={self.cluster.folder}"
        for string, words in [
            (SECRET, "not a connection string"),
            (f"{socket} password={SECRET} {SECRET}", "not a connection string"),
            (f"postgresql://me:{SECRET}%zz@/game?{socket}", "not a connection string"),
            (f"postgresql://me:12/{SECRET}@/game?{socket}", "cannot use Storage:sDatabase"),
            (f"{socket} user=gatherd dbname={SECRET}", 'database "<dbname>" does not exist'),
            (f"host={self.scratch} password={SECRET}", "No such file or directory"),
        ]:
            self.assert_refused(self.gatherd(string=string), words)
        narrow = self.cluster.create_database("ENCODING LATIN1 TEMPLATE template0")
        self.assert_refused(self.gatherd(string=narrow.string), "its encoding is LATIN1")

    def test_an_owner_with_no_other_rights_is_enough(self):
        self.database.run("CREATE ROLE plain LOGIN")
        self.database = self.cluster.create_database("OWNER plain")
        server = self.start_server(f"Storage:sDatabase={self.database.string} user=plain")
        self.join(server, "Ann")
        self.assertEqual(server.stop(), 0)

    def test_a_slip_is_not_taken_for_a_new_world(self):
        server = self.start_server()
        self.assert_refused(self.gatherd(folder="twin"), "data is running already")
        server.stop()
        self.assert_refused(self.gatherd("--set", "GameServer:sWorld=date"), "no world called date")
        other = self.cluster.create_database()
        self.assert_refused(self.gatherd(string=other.string), "no world called data")
        self.assertEqual(other.query("SELECT 1 FROM pg_tables WHERE schemaname = 'public'"), [])
        self.assert_refused(self.gatherd("--set", "Storage:sDatabase="), "set Storage:sDatabase")
        self.assert_refused(self.gatherd("--restore", "any.db"), "use pg_restore")

    def test_a_dump_restores_the_world_and_gives_no_id_again(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        server.ask("/Give", "Ann", "logs", 3)
        dump = self.scratch / "game.dump"
        self.assertEqual(tool("pg_dump", "-Fc", "-f", dump, self.database.string).stderr, "")
        bob = self.join(server, "Bob")
        server.stop()
        self.database = self.cluster.create_database()
        self.assertEqual(tool("pg_restore", "-d", self.database.string, dump).stderr, "")
        server = self.start_server()
        self.assertEqual(self.join(server, "Ann").id, ann.id)
        self.assertEqual(self.given(), [(3,)])
        self.assertGreater(self.join(server, "Cy").id, bob.id)


class Importing(Operator):
    def test_each_releases_world_arrives_whole(self):
        for release in sorted((ROOT / "tests/compatibility/releases").iterdir()):
            self.setUp()
            stored_world.restore(self, (release / "database.sql").read_text(encoding="utf-8"))
            self.assert_refused(self.gatherd(), "--import")
            result = self.gatherd("--import")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertEqual(list((self.scratch / "data").glob("*.db*")), [])
            self.assertEqual(self.database.run("SELECT DISTINCT world FROM characters"), "data")
            server = stored_world.start(self)
            invite = (release / "invite.txt").read_text().strip()
            found = stored_world.read_back(self, server, invite)
            promised = (release / "database.txt").read_text(encoding="utf-8").splitlines()
            self.assertEqual([line for line in promised if line not in found], [])
            self.assertNotRegex(server.log(), "(?i)error")

    def test_the_feed_goes_on_and_nothing_is_overwritten(self):
        self.assert_refused(self.gatherd("--import"), "nothing to import")
        for folder in "other", "data":
            server = EndToEnd.start_server(self, "Api:uPort=0", folder=folder)
            self.join(server, "Ann", key=folder)
            api = test_api.Backend(server)
            given = api.command("Give", "Ann", "logs", "3", key="tab\\t")
            server.ask("/Mute", "Ann", "1h", "a \\N and a \\. for Bjørn")
            events = api.events()
            self.assert_refused(self.gatherd("--import", folder=folder), str(server.process.pid))
            server.stop(signal.SIGKILL)
        self.assertIn("read back and compared", self.gatherd("--import").stdout)
        self.assert_refused(self.gatherd("--import", folder="other"), "has worlds already")
        self.assertTrue((self.scratch / "other/gatherd.db").exists())

        api = test_api.Backend(self.start_server("Api:uPort=0"), api.token)
        self.assertEqual(api.command("Give", "Ann", "logs", "3", key="tab\\t"), given)
        self.assertEqual(api.command("Give", "Ann", "logs", "4", key="next")[0], 200)
        self.assertEqual(api.events()[: len(events)], events)
        self.assertIn("serverStarted", [event["type"] for event in api.events(events[-1]["id"])])
        self.assertEqual(sorted(self.given()), [(3,), (4,)])

    def test_a_players_timer_keeps_the_time_that_it_had_left(self):
        content = shutil.copytree(ROOT / "config/world", self.scratch / "content")
        (content / "scripts").mkdir(exist_ok=True)
        (content / "scripts/main.lua").write_text(TIMERS)
        flags = "--content", content
        server = EndToEnd.start_server(self, arguments=flags)
        self.join(server, "Ann")
        server.ask("/Remind", "Ann")
        server.stop()
        with closing(sqlite3.connect(server.folder / "gatherd.db")) as file, file:
            file.execute("UPDATE counters SET value = value + 3599000 WHERE name = 'age_ms'")
        self.assertEqual(self.gatherd("--import", *flags).returncode, 0)

        self.start_server(arguments=flags).ask("/Inspect", "Ann")
        timers = "SELECT value, rank_key FROM stored_values WHERE ranking = '@remind'"
        wait_until(lambda: len(self.database.query(timers)) < 2, "the timer of one hour")
        [(text, due_ms)] = self.database.query(timers)
        self.assertEqual(json.loads(text), [due_ms, "in two, hours"])
        self.assertAlmostEqual(due_ms / 1000, time.time() + 3600, delta=3 * PATIENCE_S)

    def test_a_row_that_changes_on_its_way_undoes_the_import(self):
        server = EndToEnd.start_server(self)
        self.join(server, "Ann")
        server.stop()
        self.database.run("""
            CREATE FUNCTION spoil() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
                IF to_regclass('bag_items') IS NOT NULL THEN
                    ALTER TABLE bag_items ALTER quantity TYPE numeric(20, 1);
                END IF;
            END $$;
            CREATE EVENT TRIGGER spoil ON ddl_command_end WHEN TAG IN ('CREATE SEQUENCE')
            EXECUTE FUNCTION spoil()""")
        self.assert_refused(self.gatherd("--import"), "bag_items: its row 1 did not read back")
        self.assertEqual(self.database.query("SELECT to_regclass('accounts')"), [(None,)])
        self.assertTrue((server.folder / "gatherd.db").exists())


class Failures(Operator):
    def test_a_world_outlasts_a_restart_and_a_crash_of_postgresql(self):
        server = self.start_server("Metrics:uPort=0")
        ann = self.join(server, "Ann")
        for quantity, how in enumerate([signal.SIGINT, signal.SIGQUIT], 1):
            server.ask("/Give", "Ann", "logs", quantity)
            self.cluster.stop(how)
            ann.send("dropItem", itemId="logs", quantity=1)
            wait_until(lambda: fetch(server, "/healthz").status == 503, "bad health")
            self.cluster.start()
            wait_until(lambda: fetch(server, "/healthz").status == 200, "good health")
        self.assertEqual(sorted(self.given()), [(1,), (2,)])
        self.assertEqual(self.database.query("SELECT sum(quantity) FROM ground_items"), [(2,)])
        self.assertEqual(server.stop(), 0)

    def test_a_commit_whose_answer_is_lost_lands_once(self):
        proxy = start_proxy(self)
        server = self.start_server(f"Storage:sDatabase={proxy.string(self.database.name)}")
        self.join(server, "Ann")
        proxy.lose_answer_to(b"'give'")
        server.ask("/Give", "Ann", "logs", 3)
        self.assertEqual((proxy.answers_lost(), self.given()), (1, [(3,)]))
        self.assertIn("is there already", self.cluster.log())


class Failover(EndToEnd):
    def setUp(self):
        super().setUp()
        self.primary = Cluster("fsync=off")  # no machine crashes here
        self.addCleanup(self.primary.remove)
        self.standby = Cluster("fsync=off", standby_of=self.primary)
        self.addCleanup(self.standby.remove)
        self.primary.admin.run("ALTER SYSTEM SET synchronous_standby_names = '*'")
        self.primary.admin.run("SELECT pg_reload_conf()")
        string = f"host={self.standby.folder},{self.primary.folder} user=gatherd dbname=postgres"
        self.server = self.start_server(f"Storage:sDatabase={string}")
        self.ann = self.join(self.server, "Ann")
        self.server.ask("/Give", "Ann", "logs", 3)

    def fail_over(self):
        self.standby.admin.run("SELECT pg_promote()")
        self.ann.send("dropItem", itemId="logs", quantity=1)

    def test_with_a_synchronous_standby_players_play_on(self):
        self.primary.stop(signal.SIGQUIT)
        self.fail_over()
        wait_until(lambda: self.server.ctl("/Give", "Ann", "logs", 4).returncode == 0, "a commit")
        given = "SELECT quantity FROM item_changes WHERE cause = 'give' ORDER BY id"
        self.assertEqual(self.standby.admin.query(given), [(3,), (4,)])

    def test_with_one_that_was_behind_the_world_stops_and_says_so(self):
        self.standby.stop()
        self.primary.admin.run("ALTER SYSTEM RESET synchronous_standby_names")
        self.primary.admin.run("SELECT pg_reload_conf()")
        self.server.ask("/Give", "Ann", "logs", 4)
        self.primary.stop(signal.SIGQUIT)
        self.standby.start()
        self.fail_over()
        self.assertEqual(self.server.process.wait(PATIENCE_S), 1)
        self.assertIn("the database has lost the last", self.server.log())
