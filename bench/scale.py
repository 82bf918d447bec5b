#!/usr/bin/python3
"""Measures a real server with more content, resources and stored players. Run `make` first."""

import argparse
import shutil
import sqlite3
import statistics
import struct
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from content_scale import ROOT, write_world

sys.path.append(str(ROOT / "tests/e2e"))
from harness import Server, run
from postgres import Cluster

# Copies of the default world, spawned resources, and stored players.
SIZES = [
    (1, 0, 0),
    (10, 0, 0),
    (100, 0, 0),
    (1, 10_000, 0),
    (1, 100_000, 0),
    (1, 0, 10_000),
    (1, 0, 1_000_000),
]
RUNS = 3
HEADING = "   worlds resources   players  start ms        MB reload ms   join ms"

# Resources stand 20 m apart. Each player has 7 stacks in the bag, 4 in the bank, 3 skills, a score
# and a timer, and has blocked another. Bans and reports are at their limits, if there are enough.
FILL = """
    PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
    CREATE TEMP TABLE numbers AS WITH RECURSIVE counted (n) AS (
        SELECT 1 UNION ALL SELECT n + 1 FROM counted LIMIT max({resources}, {players})
    ) SELECT n FROM counted;
    INSERT INTO spawned_resources
        SELECT 1000000 + n, 'herb_mint', 'world', n % 300 * 20000, 0, n / 300 * 20000
        FROM numbers WHERE n <= {resources};
    DELETE FROM numbers WHERE n > {players};
    INSERT INTO accounts (player_id, key, name, role, admission, created_s, last_login_s,
                          last_address)
        SELECT n, randomblob(32), 'Player ' || n, 0, n % 50 = 0, 0, 0, '' FROM numbers;
    INSERT OR REPLACE INTO account_ids VALUES (1, {players});
    INSERT INTO characters (player_id, space, x_mm, y_mm, z_mm, yaw, avatar, height_mm, left_handed)
        SELECT n, 'world', 0, 0, 0, 0, '', 1600, 0 FROM numbers;
    INSERT INTO bag_items SELECT n, value, 'logs', 1 FROM numbers, json_each('[0,1,2,3,4,5,6]');
    INSERT INTO bank_items SELECT n, value, 100
        FROM numbers, json_each('["bait","bronze_sword","logs","small_net"]');
    INSERT INTO skills SELECT n, value, 50000
        FROM numbers, json_each('["fishing","mining","woodcutting"]');
    INSERT INTO stored_values SELECT n, '@rent', '[' || (1000000000 + n) || ',null]', '@rent',
        1000000000 + n FROM numbers;
    INSERT INTO stored_values SELECT n, 'score', n, 'score', rank_key(n) FROM numbers;
    INSERT INTO blocks SELECT n, n - 1 FROM numbers WHERE n > 1;
    INSERT INTO bans SELECT 0, n, 0, 0, 1, 2, 253402300799, 'terminal', 'Cheating', zeroblob(32)
        FROM numbers WHERE n % 101 = 0;
    INSERT INTO reports SELECT n / 500, 1, n, n - 1, 0, 'Rude' FROM numbers WHERE n % 500 = 0;
    INSERT INTO report_lines (report_id, line, unix_s, player_id, text)
        SELECT report_id, n, 1, player_id + n % 2, 'A line of chat, about as long as most are.'
        FROM reports, (SELECT n FROM numbers LIMIT 40);
"""

SCRIPT = """
    gather.leaderboard("score")
    gather.timer("rent", function() end)
    gather.command("Rank", { usage = "NAME" }, function(player)
      return { player:rank("score"), gather.top("score", 100)[1].player.name }
    end)
"""

# Each is about a player who is not online, or about all of them.
COMMANDS = [
    "/Inspect Player5000",
    "/Give Player5001 logs",
    "/Rename Player5002 Somebody",
    "/Rename Somebody Player5002",
    "/Inspect Player77x",
    "/Complete Give Player5",
    "/Export Player5500",
    "/Rank Player1",
    "/Accounts nobody",
    "/Accounts player",
    "/Allowed",
    "/Bans",
    "/Reports",
]


@dataclass
class World:
    """Its folder has `world`, which is its content, and its data folder."""

    folder: Path
    data: str = "data"
    database: str = ""

    def flags(self) -> list[str | Path]:
        settings = "GameServer:uPort=0", "Backup:uIntervalMinutes=0"
        flags = [word for setting in settings for word in ("--set", setting)]
        flags += "--set", f"Storage:sDatabase={self.database}"
        return [*flags, "--content", self.folder / "world"]

    def start(self) -> Server:
        return Server(self.folder / self.data, arguments=self.flags())

    def time_run(self, *flags: str) -> float:
        """Seconds for a server to start and quit, or to do what the flags say."""
        began = time.monotonic()
        where = "--data-dir", self.folder / self.data
        result = run("gatherd", *where, *self.flags(), *flags, input="/Quit\n", timeout=None)
        assert result.returncode == 0, result.stderr
        return time.monotonic() - began


def rank_key(number):
    return struct.unpack("q", struct.pack("d", number))[0]


def prepare(folder, copies, resources, players):
    (folder / "world").mkdir(parents=True)
    write_world(folder / "world", copies)
    if players:
        (folder / "world/scripts").mkdir()
        (folder / "world/scripts/scores.lua").write_text(SCRIPT, encoding="utf-8")
    World(folder).start().stop()
    with closing(sqlite3.connect(folder / "data/gatherd.db")) as database:
        database.create_function("rank_key", 1, rank_key)
        database.executescript(FILL.format(resources=resources, players=players))
    seconds = World(folder).time_run()  # the first start indexes the names, as after an upgrade
    if players:
        print(f"({players:,} names were indexed in {seconds:.1f} s)", flush=True)


def measure(world, resources, players):
    """CPU ms to start, MB once started, and CPU ms to reload and for a player to come and go."""
    server = world.start()
    try:
        started = server.ask("/Status")
        assert started["accounts"] >= players and started["resources"] > resources, server.log()
        server.ask("/Reload")
        reloaded = server.ask("/Status")
        key = world.folder / "visitor.key"
        visitor = "--server", server.address, "--name", "Visitor", "--key", key
        heard = run("gatherbot", "repl", *visitor, input='{"type":"getStats"}\n').stdout
        assert '"synced"' in heard, heard[-500:]
        visited = server.ask("/Status")
    finally:
        server.stop()
    times = [0, started["cpuMs"], reloaded["cpuMs"], visited["cpuMs"]]
    start_ms, reload_ms, visit_ms = (after - before for before, after in zip(times, times[1:]))
    return start_ms, started["residentBytes"] / 1e6, reload_ms, visit_ms


def time_command(server, line):
    """Ms until it is answered, and the loop's longest turn meanwhile, which /Status tells by the
    second. It waits until that second is no longer shown, or the next command would get it."""
    began = time.monotonic()
    longest_us = 0
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(lambda: (server.ctl(line), time.monotonic()))
        while not answer.done() or time.monotonic() < answer.result()[1] + 2.6:
            time.sleep(0.3)
            longest_us = max(longest_us, server.ask("/Status")["turnMaxUs"])
    result, ended = answer.result()
    assert result.returncode == 0 or "did you mean" in result.stdout + result.stderr, result
    return (ended - began) * 1000, longest_us / 1000


def measure_commands(world):
    began = time.monotonic()
    server = world.start()
    try:
        print(f"\nIt answered {(time.monotonic() - began) * 1000:.0f} ms after it was started.")
        time_command(server, "/Status")  # so that the turns of the start are behind it
        print(f"{'':28} answer ms  longest turn ms")
        for line in COMMANDS:
            answer_ms, turn_ms = time_command(server, line)
            print(f"{line:28} {answer_ms:9.0f} {turn_ms:16.1f}", flush=True)
        print(f"It then held {server.ask('/Status')['residentBytes'] / 1e6:.0f} MB.")
    finally:
        server.stop()


def print_row(world, copies, resources, players):
    runs = [measure(world, resources, players) for _ in range(RUNS)]
    medians = map(statistics.median, zip(*runs))
    print(*(f"{value:9,.0f}" for value in (copies, resources, players, *medians)), flush=True)


def measure_on_postgres(folder, size):
    """Imports a copy of the world."""
    with ExitStack() as stack:
        cluster = Cluster()
        stack.callback(cluster.remove)
        world = World(folder, "imported", cluster.create_database().string)
        shutil.copytree(folder / "data", folder / world.data)
        stack.callback(shutil.rmtree, folder / world.data)
        print(f"\nOn PostgreSQL, after an import of {world.time_run('--import'):.0f} s:\n{HEADING}")
        print_row(world, *size)
        measure_commands(world)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, help="only with so many stored players")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the worlds for the next run")
    parser.add_argument("--postgres", action="store_true", help="the last world there too")
    options = parser.parse_args()
    sizes = [(1, 0, 0), (1, 0, options.players)] if options.players else SIZES
    with tempfile.TemporaryDirectory() as scratch:
        print(HEADING)
        for size in sizes:
            folder = (options.keep or Path(scratch)).resolve() / "-".join(map(str, size))
            if not folder.exists():
                prepare(folder, *size)
            print_row(World(folder), *size)
        measure_commands(World(folder))
        if options.postgres:
            measure_on_postgres(folder, size)


if __name__ == "__main__":
    main()
