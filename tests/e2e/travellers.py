"""Many `gatherbot repl` players, who gather, trade and travel, and remember what they are told.

One thread drives them all. A player whose session ends logs in again, to any world.
"""

import json
import os
import random
import re
import selectors
import subprocess
import threading
import time
from collections import Counter, defaultdict

from harness import BIN

XP_PER_ITEM = 10
ACTIVITIES = {"trade": 4, "travel": 2, "drop": 2, "bank": 2, "log in elsewhere": 0.3}
LOGINS_PER_STEP = 32

# Groups stand out of each other's sight, or else the news of a crowd would be most of the work.
GROUP_SIZE = 32
GROUPS_APART_M = 20
SETTINGS = "Gameplay:fViewRange=5", "Gameplay:fMaxSpeed=1000", "Gameplay:fMaxHop=1000"

# Most lines are about other players, and are not worth parsing.
HEEDED = re.compile(
    rb'^{"type":"(?:welcome|synced|disconnected|transfer|resourceEntered|fixtureEntered|'
    rb'groundItemEntered|skillUpdated|trade[OUC]\w+)".*',
    re.MULTILINE,
)


def place_of(number):
    return GROUPS_APART_M * (1 + number // GROUP_SIZE)


def write_world(folder, neighbours, bot_count):
    """Each group has a bush, a bank and a door to each other world within reach."""
    crop = {"itemId": "berry", "xpAmount": XP_PER_ITEM, "catchLow": 128, "catchHigh": 128}
    bush = {"id": "bush", "type": "herb", "harvestSkill": "foraging", "harvestYield": [crop]}
    places = [{"position": {"x": x, "z": 1}} for x in sorted(set(map(place_of, range(bot_count))))]
    area = {
        "resources": [{"resourceId": "bush", **at} for at in places],
        "stations": [{"type": "bank", **at} for at in places],
        "doors": [{"name": to, "to": {"world": to}, **at} for to in neighbours for at in places],
    }
    files = {
        "items.json": [{"id": "berry", "stackable": True}],
        "resources.json": [{**bush, "baseCycleTicks": 2, "depleteChance": 0}],
        "world-areas.json": [area],
    }
    folder.mkdir()
    for name, value in files.items():
        (folder / name).write_text(json.dumps(value))


class Session:
    """One process. It may outlive its player's next login, as when its world is frozen."""

    def __init__(self, name, x, key, address):
        command = [BIN / "gatherbot", "repl", "--server", address, "--name", name, "--key", key]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **pipes)
        os.set_blocking(self.process.stdin.fileno(), False)
        self.name, self.x = name, x
        self.unread = b""
        self.id = self.world = self.bush = self.pile = None
        self.doors = []
        self.is_playing = False
        self.next_s = 0

    def send(self, kind, **fields):
        try:
            self.process.stdin.write(json.dumps({"type": kind, **fields}).encode() + b"\n")
        except BrokenPipeError:
            pass  # its output is about to end


class Travellers:
    def __init__(self, count, addresses, scratch):
        """`addresses` has each world's, by its name, which must also be its sServerName."""
        self.names = [f"Bot{number:04}x" for number in range(count)]
        self.addresses = addresses
        self.scratch = scratch
        for name in self.names:  # bots whose keys share a folder take turns to write their pins
            (scratch / name).mkdir()
        self.random = random.Random(1)
        self.figures = Counter()
        # What they were told.
        self.xp_after_gains = defaultdict(list)
        self.trades = Counter()

        self.lock = threading.Lock()
        self.newest = {}
        self.logins = list(self.names)
        self.harmed = set()  # worlds that nobody chooses
        self.is_busy = True
        self._is_over = False
        self._selector = selectors.DefaultSelector()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def playing(self, world=None):
        with self.lock:
            return [s for s in self.newest.values() if s.is_playing and world in (None, s.world)]

    def log_in_elsewhere(self, sessions):
        """As players do whose world has stopped answering."""
        with self.lock:
            self.logins += [s.name for s in sessions if s.name not in self.logins]

    def finish(self):
        """Returns once all that they were told has been read."""
        self._is_over = True
        self._thread.join()

    def _run(self):
        while not self._is_over:
            self._read()
            with self.lock:
                self._step()
            time.sleep(0.1)
        for entry in self._selector.get_map().values():
            entry.data.process.kill()
        while self._selector.get_map():
            self._read()
        self._selector.close()

    def _read(self):
        for entry, _ in self._selector.select(0.02):
            session = entry.data
            data = entry.fileobj.read(1 << 16)
            lines, _, session.unread = (session.unread + data).rpartition(b"\n")
            with self.lock:
                for line in HEEDED.findall(lines):
                    self._hear(session, json.loads(line))
                if not data:
                    self._end(session)

    def _end(self, session):
        self._selector.unregister(session.process.stdout)
        session.process.communicate()
        session.is_playing = False
        if self.newest[session.name] is session and session.name not in self.logins:
            self.logins.append(session.name)

    def _step(self):
        worlds = sorted(set(self.addresses) - self.harmed)
        for name in self.logins[: LOGINS_PER_STEP if worlds else 0]:
            self.logins.remove(name)
            address = self.addresses[self.random.choice(worlds)]
            x = place_of(self.names.index(name))
            session = self.newest[name] = Session(name, x, self.scratch / name / "key", address)
            self._selector.register(session.process.stdout, selectors.EVENT_READ, session)
        now_s = time.monotonic()
        for session in self.newest.values():
            if self.is_busy and session.is_playing and now_s >= session.next_s:
                session.next_s = now_s + self.random.uniform(1, 8)
                self._act(session)

    def _act(self, session):
        [activity] = self.random.choices(list(ACTIVITIES), list(ACTIVITIES.values()))
        berries = {"itemId": "berry", "quantity": self.random.randint(1, 2)}
        if activity == "trade":
            near = [s for s in self.newest.values() if s.is_playing and s.x == session.x]
            other = self.random.choice([s for s in near if s.world == session.world])
            for one, partner in (session, other), (other, session):
                one.send("tradeCancel")
                one.send("tradeRequest", playerId=partner.id)
        elif activity == "travel" and session.doors:
            session.send("useDoor", fixtureId=self.random.choice(session.doors))
        elif activity == "drop":
            session.send("pickUpItem", groundItemId=session.pile or 1)
            session.send("dropItem", **berries)
        elif activity == "bank":
            session.send(self.random.choice(["bankDeposit", "bankWithdraw"]), **berries)
        elif activity == "log in elsewhere" and session.name not in self.logins:
            self.logins.append(session.name)
        session.send("resourceGather", resourceId=session.bush or 1)

    def _hear(self, session, message):
        kind = message["type"]
        if "position" in message and round(message["position"][0]) != session.x:
            return
        if kind == "welcome":
            session.id, session.world = message["playerId"], message["serverName"]
            session.doors = []
            self.figures["logins"] += 1
        elif kind == "synced":
            session.is_playing = True
            session.next_s = time.monotonic() + 1
            session.send("wait", ms=300)
            session.send("move", position=[session.x, 0, 0])
        elif kind == "transfer":
            session.is_playing = False
            self.figures["journeys"] += 1
        elif kind == "disconnected":
            session.is_playing = False
            self.figures["ended by " + message["reason"]] += 1
        elif kind == "resourceEntered":
            session.bush = message["resourceId"]
        elif kind == "fixtureEntered" and message["kind"] == "door":
            session.doors.append(message["fixtureId"])
        elif kind == "groundItemEntered":
            session.pile = message["groundItemId"]
        elif kind == "skillUpdated" and message["skill"] == "foraging" and session.is_playing:
            self.xp_after_gains[session.name].append(message["xp"])
        elif kind == "tradeOpened":
            session.send("tradeOffer", items=[{"itemId": "berry", "quantity": 1 + session.id % 2}])
        elif kind == "tradeUpdated" and message["mine"] and message["theirs"]:
            session.send("tradeAccept", revision=message["revision"])
        elif kind == "tradeClosed" and message["reason"] == "done":
            self.trades[session.name] += 1
