"""Makes a database with something in every table, and reads back all that it holds."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

CONTENT = Path(__file__).with_name("content")

ORDERS = [
    "/Set Storage:uHistoryDays 0",
    "/Set Storage:uAuditDays 0",
    "/Set GameServer:sServerName Ye olde wörld",
    "/Give Ann arrows 2000000000",
    "/SetLevel Ann attack 50",
    "/Grant Ann crown",
    "/Role Ann admin",
    "/Spawn oak 2 0.25 -1.5",
    "/Teleport Bjørn 1000.001 -2 3 cellar",
    "/Mute Bjørn forever shouting",
    "/Allow Bjørn",
    "/Allow Newcomer",
    "/Ban Cy forever griefing",
    "/BanAddress 192.0.2.0/24 forever flooding",
    "/Erase Dee confirm",
]

QUESTIONS = [
    "/Audit 100",  # first, since an export adds to it
    "/Export Ann",
    "/Export Bjørn",
    "/Export Cy",
    "/Accounts",
    "/Bans",
    "/Allowed",
    "/Invites",
    "/Resources",
    "/Get GameServer:sServerName",
]

# These run on while the server does.
CLOCKS = {"respawnTicks"}


def start(test, *settings):
    return test.start_server(*settings, arguments=("--content", CONTENT))


def connect(test, server, name, *arguments):
    """A player whose key follows from their name."""
    key = test.scratch / f"{name}.key"
    key.write_text(hashlib.sha256(name.encode()).hexdigest() + "\n")
    key.chmod(0o600)
    return test.connect(server, name, *arguments)


def play(ann):
    ann.send("setAppearance", avatar="elf", height=1.75, leftHanded=True)
    ann.send("equipCosmetic", cosmeticId="crown")
    ann.send("bankDeposit", itemId="arrows", quantity=1500000000)
    ann.send("dropItem", itemId="arrows", quantity=7)
    ann.send("equipItem", itemId="arrows")
    ann.send("move", position=[0.5, 0, 0.25], yaw=1)
    ann.send("resourceGather", resourceId=1)
    ann.expect("resourceDepleted")


def make(test):
    """Returns the database as SQL, and an invite that it holds."""
    server = start(test, "Gameplay:uTickMs=10")
    players = []
    for name in "Ann", "Bjørn", "Cy", "Dee":
        players.append(connect(test, server, name))
        players[-1].expect("synced")
    for order in ORDERS:
        server.ask(*order.split())
    invite = server.ask("/Invite", "forever")["invite"]
    play(players[0])
    server.stop()

    with closing(sqlite3.connect(server.folder / "gatherd.db")) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'"):
            assert database.execute(f"SELECT * FROM {table}").fetchall(), f"{table} is empty"
        stamps = [
            f"PRAGMA {name} = {database.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("application_id", "user_version")
        ]
        sql = "\n".join([*stamps, *database.iterdump(), ""])
    (server.folder / "gatherd.db").unlink()
    return sql, invite


def restore(test, sql):
    folder = test.scratch / "data"
    folder.mkdir(mode=0o700, exist_ok=True)
    with closing(sqlite3.connect(folder / "gatherd.db")) as database:
        database.executescript(sql + "PRAGMA journal_mode = WAL")  # as a server leaves it
    (folder / "gatherd.db").chmod(0o600)


def facts_of(value, path):
    if isinstance(value, (dict, list)):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if name not in CLOCKS:
                yield from facts_of(inner, f"{path}.{name}")
    else:
        yield f"{path} = {json.dumps(value, ensure_ascii=False)}"


def read_back(test, server, invite):
    """What an operator and returning players find, one fact to a line. It changes the world."""
    lines = set()
    for question in QUESTIONS:
        lines |= set(facts_of(server.ask(*question.split()), question + " "))

    ann = connect(test, server, "Ann")
    ann.expect("synced")
    for message in ann.heard:
        name = [message[key] for key in ("index", "skill", "resourceId") if key in message]
        lines |= set(
            facts_of(message, " ".join(["Ann hears", message["type"], *map(str, name), ""]))
        )
    lines.add("server key " + (test.scratch / "Ann.key.pins").read_text().split()[-1])

    server.ask("/Set", "Access:bAllowListOnly", "true")
    for name, *arguments in ("Newcomer",), ("Guest", "--invite", invite):
        welcome = connect(test, server, name, *arguments).expect("welcome")
        lines.add(f"{name} joins as {welcome['playerId']}")
    lines.add("Cy is refused as " + connect(test, server, "Cy").expect("disconnected")["reason"])
    lines.add(f"the next spawned is {server.ask('/Spawn', 'oak', 9, 0, 9)['resourceId']}")
    return lines
