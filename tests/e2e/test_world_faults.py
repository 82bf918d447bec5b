"""Harms four real worlds and their PostgreSQL under load, and then audits the database.

This is the short form, with each kind of fault once. scripts/crash-worlds runs the long one.
"""

import http.client
import json
import os
import random
import resource
import signal
import socket
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import travellers
from harness import PATIENCE_S, wait_until
from postgres import OnPostgres
from proxy import start_proxy

WORLDS = "north", "east", "south", "west"
BOTS = int(os.environ.get("GATHER_BOTS", "24"))
FAULTS = int(os.environ.get("GATHER_FAULTS", "7"))

# For each player, the ground, and what passes between players: what is stored less what the ledger
# explains.
UNEXPLAINED = """
    SELECT CASE holder WHEN 'ground' THEN 0 WHEN 'player' THEN -1 ELSE player_id END AS owner,
           sum(quantity)
    FROM (
        SELECT 'bag' AS holder, player_id, quantity FROM bag_items
        UNION ALL SELECT 'bank', player_id, quantity FROM bank_items
        UNION ALL SELECT 'ground', 0, quantity FROM ground_items
        UNION ALL SELECT source, player_id, quantity FROM item_changes
        UNION ALL SELECT destination, player_id, -quantity FROM item_changes
    ) AS entries
    WHERE holder <> '' GROUP BY owner HAVING sum(quantity) <> 0"""

# The database itself notes each write to a character by a world that does not hold it. It goes by
# the connection's name, and so takes nothing on the fencing's word.
WATCH_WRITERS = """
    CREATE TABLE trespasses (player_id bigint, writer text, holder text);
    CREATE FUNCTION check_writer() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        player bigint := coalesce(NEW.player_id, OLD.player_id);
        holder text := (SELECT 'gatherd ' || world FROM holds WHERE thing = player);
    BEGIN
        INSERT INTO trespasses SELECT player, current_setting('application_name'), holder
        WHERE current_setting('application_name') IS DISTINCT FROM holder;
        RETURN NULL;
    END $$;""" + "".join(
    f"CREATE TRIGGER watch AFTER INSERT OR UPDATE OR DELETE ON {table} "
    "FOR EACH ROW EXECUTE FUNCTION check_writer();"
    for table in ("characters", "bag_items", "bank_items", "skills")
)

XP_STORED = "SELECT name, xp_tenths / 10 FROM skills JOIN accounts USING (player_id)"
GATHERED = """
    SELECT name, count(*) FROM item_changes JOIN accounts USING (player_id)
    WHERE cause = 'gather' GROUP BY name"""
TRADED = """
    SELECT name, count(*) FROM events JOIN accounts USING (player_id)
    WHERE type = 'tradeCompleted' GROUP BY name"""
HELD = "SELECT name, world FROM holds JOIN accounts ON thing = player_id"
FEED_IDS = "SELECT id FROM events UNION ALL SELECT id FROM item_changes ORDER BY id"


def spare_port():
    """One that the system will not give to a bot while its world is down."""
    while True:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            try:
                probe.bind(("127.0.0.1", random.randrange(20000, 32000)))
                return probe.getsockname()[1]
            except OSError:
                continue


class World:
    def __init__(self, test, name):
        self.test = test
        self.name = name
        self.port = spare_port()
        self.proxy = start_proxy(test)
        self.content = test.scratch / f"{name}-content"
        travellers.write_world(self.content, [other for other in WORLDS if other != name], BOTS)
        self.start()

    def start(self):
        self.server = self.test.start_server(
            f"Storage:sDatabase={self.proxy.string(self.test.database.name)}",
            f"GameServer:uPort={self.port}",
            f"GameServer:sServerName={self.name}",
            "Api:uPort=0",
            *travellers.SETTINGS,
            arguments=("--content", self.content),
            folder=self.name,
        )
        self.api_port = self.server.ask("/Status")["apiPort"]


class FeedReader(threading.Thread):
    """A backend that follows the feed through it all, asking any world."""

    def __init__(self, worlds, harmed):
        super().__init__(daemon=True)
        self.worlds, self.harmed = worlds, harmed
        token = worlds[0].server.ask("/ApiToken", "reader")["token"]
        self.headers = {"Authorization": f"Bearer {token}"}
        self.ids = []
        self.refusals = []
        self.is_over = False

    def run(self):
        while not self.is_over:
            time.sleep(0.2)
            world = random.choice(self.worlds)
            if world.name not in self.harmed:
                self.read_from(world)

    def read_from(self, world):
        target = f"/v1/events?after={self.ids[-1] if self.ids else 0}&limit=500"
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", world.api_port, 3)) as link:
                link.request("GET", target, headers=self.headers)
                response = link.getresponse()
                page = json.loads(response.read())
        except (OSError, ValueError, http.client.HTTPException):
            return
        if response.status == 200:
            self.ids += [event["id"] for event in page["events"]]
        elif response.status in (409, 410):
            self.refusals.append(page)


class Faults(OnPostgres):
    def setUp(self):
        super().setUp()
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self.random = random.Random(1)
        self.faults = Counter()
        self.takeovers_s = []
        self.worlds = [World(self, name) for name in WORLDS]
        self.database.run(WATCH_WRITERS)
        addresses = {world.name: world.server.address for world in self.worlds}
        self.bots = travellers.Travellers(BOTS, addresses, self.scratch)
        self.addCleanup(self.bots.finish)
        self.reader = FeedReader(self.worlds, self.bots.harmed)
        self.reader.start()
        self.addCleanup(setattr, self.reader, "is_over", True)

    # --- Faults of one world. ---

    def kill(self, world):
        players = self.bots.playing(world.name)
        world.server.stop(signal.SIGKILL)
        self.bots.log_in_elsewhere(players)
        time.sleep(self.random.uniform(0, 2))
        world.start()

    def lose_players(self, world, recover):
        """Its players go elsewhere, and only then does it come back, with commits in hand."""
        began_s = time.monotonic()
        players = self.bots.playing(world.name)
        self.bots.log_in_elsewhere(players)
        while self.database.query(f"SELECT 1 FROM leases WHERE world = '{world.name}'"):
            self.assertLess(time.monotonic(), began_s + PATIENCE_S, "it was never fenced")
            time.sleep(0.3)
        self.takeovers_s.append(time.monotonic() - began_s)
        time.sleep(self.random.uniform(0, 2))
        stops = world.server.log().count("has been fenced")
        recover()
        self.assertEqual(world.server.process.wait(PATIENCE_S), 1)
        self.assertGreater(world.server.log().count("has been fenced"), stops)
        world.start()

    def freeze(self, world):
        world.server.process.send_signal(signal.SIGSTOP)
        self.lose_players(world, lambda: world.server.process.send_signal(signal.SIGCONT))

    def cut_off(self, world):
        world.proxy.cut()
        self.lose_players(world, world.proxy.mend)

    def cut_off_briefly(self, world):
        world.proxy.cut()
        time.sleep(self.random.uniform(1, 6))
        world.proxy.mend()

    def lose_an_answer(self, world):
        lost = world.proxy.answers_lost()
        world.proxy.lose_answer_to(b"'gather'")
        wait_until(lambda: world.proxy.answers_lost() > lost, "a commit")

    def harm(self, fault, world):
        self.populate(world)
        self.bots.harmed.add(world.name)
        fault(world)
        self.bots.harmed.remove(world.name)
        self.faults[fault.__name__] += 1

    # --- Faults of the database. ---

    def restart_postgres(self, how=signal.SIGINT):
        self.cluster.stop(how)
        time.sleep(self.random.uniform(0, 2))
        self.cluster.start()

    def crash_postgres(self):
        self.restart_postgres(signal.SIGQUIT)

    # --- The run. ---

    def revive(self, world):
        """As systemd would. On a starved machine, a world may miss its lease unharmed."""
        if world.server.process.poll() is not None:
            self.assertIn("has been fenced", world.server.log().rpartition("listening on")[2])
            self.bots.figures["unplanned fencings"] += 1
            world.start()

    def populate(self, world):
        def has_players():
            self.revive(world)
            if len(self.bots.playing(world.name)) >= max(2, BOTS // 20):
                return True
            others = self.bots.playing()
            self.random.shuffle(others)
            self.bots.log_in_elsewhere(others[: 1 + BOTS // 100])
            time.sleep(0.2)
            return False

        wait_until(has_players, f"players in {world.name}")

    def play_round(self, pool, of_worlds, of_database):
        """Harms some worlds at once, and then the database, whose restart ends none of them."""
        victims = self.random.sample(self.worlds, len(of_worlds))
        for done in [pool.submit(self.harm, *pair) for pair in zip(of_worlds, victims)]:
            done.result()
        time.sleep(1)
        for world in self.worlds:
            self.revive(world)
        for fault in of_database:
            fault()
            self.faults[fault.__name__] += 1

    def rounds(self):
        while True:
            yield [self.freeze, self.cut_off], []
            yield [self.kill, self.lose_an_answer], [self.restart_postgres]
            yield [self.cut_off_briefly], [self.crash_postgres]
            yield [self.kill, self.kill, self.lose_an_answer], []
            yield [self.kill, self.cut_off_briefly, self.lose_an_answer], []

    def places(self):
        for world in self.worlds:
            self.revive(world)
        return sorted(
            (player["name"], world.name)
            for world in self.worlds
            for player in world.server.ask("/Players")["players"]
        )

    def test_nothing_is_lost_or_doubled_and_nobody_is_in_two_places(self):
        for tenth in range(1, 10):
            wait_until(lambda: len(self.bots.playing()) >= BOTS * tenth / 10, "the bots to join")
        with ThreadPoolExecutor(len(WORLDS)) as pool:
            rounds = self.rounds()
            while self.faults.total() < FAULTS:
                self.play_round(pool, *next(rounds))
                if "GATHER_FAULTS" in os.environ:
                    print(self.faults.total(), "faults;", dict(self.bots.figures), file=sys.stderr)
        wait_until(lambda: self.bots.trades and self.bots.figures["journeys"], "trade and travel")
        self.bots.is_busy = False

        def are_settled():
            places = self.places()
            return len(places) == BOTS and places == sorted(self.database.query(HELD))

        wait_until(are_settled, "each bot to be in the one world that holds it")
        self.bots.harmed.update(WORLDS)
        for world in self.worlds:
            self.assertEqual(world.server.stop(), 0)
        self.bots.finish()
        self.worlds[0].start()
        self.bots.harmed.remove(WORLDS[0])
        self.audit()

    def audit(self):
        query = self.database.query
        self.assertEqual(query("SELECT * FROM trespasses"), [])
        self.assertEqual(query(UNEXPLAINED), [])
        self.assertEqual(query("SELECT count(*) FROM accounts"), [(BOTS,)])
        xp, gathered, traded = (Counter(dict(query(sql))) for sql in (XP_STORED, GATHERED, TRADED))
        for name in self.bots.names:
            self.assertEqual(xp[name], travellers.XP_PER_ITEM * gathered[name], name)
            # A gain that was told and then lost, or made in two places, brings a total round again.
            told = self.bots.xp_after_gains[name]
            self.assertEqual(len(told), len(set(told)), name)
            self.assertLessEqual(max(told, default=0), xp[name], name)
            self.assertLessEqual(self.bots.trades[name], traded[name], name)

        ids = [row[0] for row in query(FEED_IDS)]
        wait_until(lambda: self.reader.ids[-1] >= ids[-1], "the feed's reader to catch up")
        self.assertEqual(self.reader.refusals, [])
        self.assertTrue(self.reader.ids[: len(ids)] == ids, "the feed's reader missed something")

        told = sum(map(len, self.bots.xp_after_gains.values()))
        self.assertGreater(told, 0)
        if "GATHER_FAULTS" in os.environ:
            print(
                f"\n{self.faults.total()} faults: {dict(self.faults)}\n{dict(self.bots.figures)}\n"
                f"{told} gains told, {gathered.total()} stored; {self.bots.trades.total()} parts "
                f"in trades told, {traded.total()} stored; {len(ids)} events read in order\n"
                f"fenced after {min(self.takeovers_s):.1f} to {max(self.takeovers_s):.1f} s",
                file=sys.stderr,
            )
