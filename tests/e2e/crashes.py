"""Harms a real server under `gather` load, and compares what bots were told with its database.

Most of the load is `gatherbot load`, which reports how many items it was told of. A few witnesses
gather beside it, and each message that they heard is looked up.
"""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from harness import BIN, PATIENCE_S, EndToEnd, wait_until
from watching import fetch

LOAD_BOTS = 12
WITNESSES = "Ann", "Bob", "Cy"
APART_M = 1000  # from the load, whose every pose a witness would otherwise print

# For each player, or the ground, and each item: what is stored less what the ledger explains.
UNEXPLAINED = """
    SELECT iif(holder = 'ground', 0, player_id) AS owner, item, sum(quantity) AS amount
    FROM (
        SELECT 'bag' AS holder, player_id, item, quantity FROM bag_items
        UNION ALL SELECT 'equipment', player_id, item, quantity FROM equipped_items
        UNION ALL SELECT 'bank', player_id, item, quantity FROM bank_items
        UNION ALL SELECT 'ground', 0, item, quantity FROM ground_items
        UNION ALL SELECT source, player_id, item, quantity FROM item_changes
        UNION ALL SELECT destination, player_id, item, -quantity FROM item_changes
    )
    WHERE holder <> '' GROUP BY owner, item HAVING amount <> 0"""

GATHERED_SINCE = """
    SELECT name, item, quantity FROM item_changes JOIN accounts USING (player_id)
    WHERE cause = 'gather' AND id > ? ORDER BY id"""

XP_TENTHS = 125  # for each item
XP_STORED = "SELECT name, xp_tenths FROM skills JOIN accounts USING (player_id)"
XP_EARNED = """
    SELECT name, ? * count(*) FROM item_changes JOIN accounts USING (player_id)
    WHERE cause = 'gather' GROUP BY name"""


def hear_out(witness):
    """All that a witness whose input has ended was told."""
    with suppress(AssertionError):  # which is how the end of its output shows
        witness.expect("no such message")
    status = witness.process.wait(PATIENCE_S)
    assert status in (0, 1), f"a witness exited with {status}"
    return witness.heard


def write_world(folder):
    """Everyone has resources and a bank within reach, and about half of all rolls succeed."""

    def kind(name, item, depletion):
        crop = {"itemId": item, "xpAmount": XP_TENTHS / 10, "catchLow": 128, "catchHigh": 128}
        rules = {"baseCycleTicks": 1, "depleteChance": depletion, "respawnTicks": 2}
        return {
            "id": name,
            "type": "herb",
            "harvestSkill": "foraging",
            "harvestYield": [crop],
            **rules,
        }

    def at(x, z):
        return {"position": {"x": x, "y": 0, "z": z}}

    kinds = [kind("bush", "berry", 0), kind("gourd_vine", "gourd", 0.05)]
    placed = [{"resourceId": "bush", **at(APART_M, 1)}]
    placed += [{"resourceId": "gourd_vine", **at(x, 1)} for x in (-1, 0, 1)]
    banks = [{"type": "bank", **at(x, -1)} for x in (0, APART_M)]
    files = {
        "items.json": [{"id": "berry", "stackable": True}, {"id": "gourd"}],
        "resources.json": kinds,
        "world-areas.json": [{"resources": placed, "stations": banks}],
    }
    folder.mkdir()
    for name, value in files.items():
        (folder / name).write_text(json.dumps(value))


class Life:
    """One server process, and the bots that played on it."""

    def __init__(self, server):
        self.server = server
        self.load = None
        self.witnesses = {}
        self.bush = None
        # As the next start found them on disk.
        self.gathered = []
        self.xp = {}

    def query(self, sql, *values):
        address = f"file:{self.server.folder}/gatherd.db?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(sql, values).fetchall()


class UnderLoad(EndToEnd):
    def setUp(self):
        super().setUp()
        write_world(self.scratch / "world")
        self.random = random.Random(1)
        self.figures = Counter()
        self.ledger_end = 0
        self.environment = dict(os.environ)
        self.life = self.start()
        self.ended = []
        for name in WITNESSES:
            witness = self.join(self.life.server, name)
            self.life.server.ask("/Teleport", name, APART_M, 0, 0)
            witness.process.kill()

    def start(self):
        settings = "Gameplay:uTickMs=20", "Metrics:uPort=0", "Network:uClientKbps=64"
        arguments = "--content", self.scratch / "world"
        return Life(self.start_server(*settings, arguments=arguments, env=self.environment))

    def bring_load(self):
        life = self.life
        command = [
            BIN / "gatherbot",
            "load",
            "--server",
            life.server.address,
            "--json",
            "--forever",
        ]
        life.load = subprocess.Popen(
            [*command, "--scenario", "gather", "--bots", str(LOAD_BOTS), "--warmup", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._end_later(life.load)
        life.witnesses = {name: self.connect(life.server, name) for name in WITNESSES}
        for name, witness in life.witnesses.items():
            witness.expect("synced")
            life.bush = next(m["resourceId"] for m in witness.heard if m.get("kind") == "bush")
            self.assert_bag_is_stored(name, witness)
        assert "measuring\n" in life.load.stderr, "the load never began"
        self.gather_again()

    def assert_bag_is_stored(self, name, witness):
        told = [
            (message["itemId"], message["quantity"])
            for message in witness.heard
            if message["type"] == "bagUpdated"
        ]
        sql = "SELECT item, quantity FROM bag_items JOIN accounts USING (player_id) WHERE name = ?"
        self.assertEqual(told, self.life.query(sql, name))

    def gather_again(self):
        for witness in self.life.witnesses.values():
            witness.send("resourceGather", resourceId=self.life.bush)
        for witness in self.life.witnesses.values():
            witness.expect("itemGained")

    def play(self, seconds):
        """The witnesses also bank and drop, so that a kill can find an item in transit."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            witness = self.random.choice(list(self.life.witnesses.values()))
            request = self.random.choice(["bankDeposit", "bankWithdraw", "dropItem"])
            try:
                witness.send(request, itemId="berry", quantity=self.random.randint(1, 3))
                witness.send("resourceGather", resourceId=self.life.bush)
            except BrokenPipeError:
                self.fail(
                    f"a witness ended on {hear_out(witness)[-1]}; "
                    f"the server's log ends:\n{self.life.server.log()[-1500:]}"
                )
            time.sleep(self.random.uniform(0, 0.04))

    def end_life(self, how=signal.SIGKILL):
        """Starts the next server, and returns the exit status of this one."""
        old = self.life
        status = old.server.stop(how)
        old.load.send_signal(signal.SIGINT)
        for witness in old.witnesses.values():
            witness.process.stdin.close()

        # The new server is the first to open the database, so that the recovery is its own.
        self.life = self.start()
        old.gathered = self.life.query(GATHERED_SINCE, self.ledger_end)
        [(self.ledger_end,)] = self.life.query("SELECT max(id) FROM item_changes")
        self.assertEqual(self.life.query(UNEXPLAINED), [])
        old.xp = dict(self.life.query(XP_STORED))
        self.assertEqual(old.xp, dict(self.life.query(XP_EARNED, XP_TENTHS)))

        # Bots take a while to give up on a dead server, so they are heard a few lives later.
        self.ended.append(old)
        self.hear_the_ended(but=4)
        return status

    def hear_the_ended(self, but=0):
        while len(self.ended) > but:
            self.assert_told_is_stored(self.ended.pop(0))
        if but == 0:
            self.assertEqual(self.life.query("PRAGMA integrity_check"), [("ok",)])

    def assert_told_is_stored(self, life):
        for name, witness in life.witnesses.items():
            heard = hear_out(witness)
            told = [(m["itemId"], m["quantity"]) for m in heard if m["type"] == "itemGained"]
            stored = [(item, quantity) for who, item, quantity in life.gathered if who == name]
            self.assertEqual(told, stored[: len(told)], name)
            totals = [m for m in heard if m["type"] == "skillUpdated" and m["skill"] == "foraging"]
            xp = max(total["xp"] for total in totals)
            self.assertLessEqual(10 * xp, life.xp[name], name)
            self.figures["told to witnesses"] += len(told)
            self.figures["stored for witnesses"] += len(stored)
        told = json.loads(life.load.communicate(timeout=PATIENCE_S)[0])["itemsGained"]
        stored = sum(quantity for who, _, quantity in life.gathered if who not in WITNESSES)
        self.assertLessEqual(told, stored)
        self.figures["told to the load"] += told
        self.figures["stored for the load"] += stored

    def kill_repeatedly(self, kills):
        for _ in range(kills):
            self.bring_load()
            self.play(self.random.uniform(0.1, 0.4))
            self.end_life()
            self.figures["kills"] += 1
        self.hear_the_ended()

    # --- Harm short of a kill. Each lasts for the body of a `with`. ---

    @contextmanager
    def full_disk(self):
        pid = self.life.server.process.pid
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (8192, -1))
        yield
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (-1, -1))

    @contextmanager
    def locked_database(self):
        path = self.life.server.folder / "gatherd.db"
        with closing(sqlite3.connect(path, timeout=PATIENCE_S, isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
            yield

    def await_health(self, status):
        wait_until(lambda: fetch(self.life.server, "/healthz").status == status, f"health {status}")

    def assert_nobody_was_dropped(self):
        self.play(0.3)
        self.assertEqual(self.life.server.ask("/Status")["players"], LOAD_BOTS + len(WITNESSES))

    def outlast(self, harm):
        """Once the disk mends under the same server, and once the server is killed first."""
        self.bring_load()
        with harm():
            self.await_health(503)
            self.play(0.3)
        self.await_health(200)
        self.assert_nobody_was_dropped()
        with harm():
            self.await_health(503)
            self.life.server.process.kill()
        self.end_life()
        self.hear_the_ended()

    def step_the_clock(self):
        offset = self.scratch / "offset"
        offset.write_text("+0")
        self.environment.update(
            LD_PRELOAD=str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
            FAKETIME_TIMESTAMP_FILE=str(offset),
            FAKETIME_NO_CACHE="1",
            FAKETIME_DONT_FAKE_MONOTONIC="1",
            ASAN_OPTIONS="verify_asan_link_order=0",
        )
        self.life.server.stop()
        self.life = self.start()
        self.bring_load()
        for step in "+2h", "-2h", "+30d", "+0":
            (self.scratch / "next").write_text(step)
            (self.scratch / "next").replace(offset)
            self.assert_nobody_was_dropped()
        [(span_s,)] = self.life.query("SELECT max(unix_s) - min(unix_s) FROM item_changes")
        self.assertGreater(span_s, 29 * 86400)
        self.end_life()
        self.hear_the_ended()
