#!/usr/bin/python3
"""Measures a real server with more content, resources and stored players. Run `make` first."""

import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from content_scale import ROOT, write_world

sys.path.append(str(ROOT / "tests/e2e"))
from harness import Server, run

# Copies of the default world, spawned resources, and stored players.
SIZES = [
    (1, 0, 0),
    (10, 0, 0),
    (100, 0, 0),
    (1, 10_000, 0),
    (1, 100_000, 0),
    (1, 0, 10_000),
    (1, 0, 100_000),
]
RUNS = 3

# Resources stand 20 m apart. Each player has 7 stacks in the bag, 4 in the bank and 3 skills.
FILL = """
    CREATE TEMP TABLE numbers AS WITH RECURSIVE counted (n) AS (
        SELECT 1 UNION ALL SELECT n + 1 FROM counted LIMIT 100000
    ) SELECT n FROM counted;
    INSERT INTO spawned_resources
        SELECT 1000000 + n, 'herb_mint', 'world', n % 300 * 20000, 0, n / 300 * 20000
        FROM numbers WHERE n <= {resources};
    DELETE FROM numbers WHERE n > {players};
    INSERT INTO accounts SELECT n, randomblob(32), 'Player ' || n, 0, 0, 0, 0, '', 0 FROM numbers;
    INSERT OR REPLACE INTO account_ids VALUES (1, {players});
    INSERT INTO characters SELECT n, 'world', 0, 0, 0, 0, '', 1600, 0 FROM numbers;
    INSERT INTO bag_items SELECT n, value, 'logs', 1 FROM numbers, json_each('[0,1,2,3,4,5,6]');
    INSERT INTO bank_items SELECT n, value, 100
        FROM numbers, json_each('["bait","bronze_sword","logs","small_net"]');
    INSERT INTO skills SELECT n, value, 50000
        FROM numbers, json_each('["fishing","mining","woodcutting"]');
"""


def start(folder):
    return Server(folder / "data", ["Backup:uIntervalMinutes=0"], ["--content", folder / "world"])


def prepare(folder, copies, resources, players):
    (folder / "world").mkdir()
    write_world(folder / "world", copies)
    start(folder).stop()
    with closing(sqlite3.connect(folder / "data/gatherd.db")) as database:
        database.executescript(FILL.format(resources=resources, players=players))


def measure(folder, resources, players):
    """CPU ms to start, MB once started, and CPU ms to reload and for a player to come and go."""
    server = start(folder)
    try:
        started = server.ask("/Status")
        assert started["accounts"] >= players and started["resources"] > resources, server.log()
        server.ask("/Reload")
        reloaded = server.ask("/Status")
        visitor = "--server", server.address, "--name", "Visitor", "--key", folder / "visitor.key"
        heard = run("gatherbot", "repl", *visitor, input='{"type":"getStats"}\n').stdout
        assert '"synced"' in heard, heard[-500:]
        visited = server.ask("/Status")
    finally:
        server.stop()
    times = [0, started["cpuMs"], reloaded["cpuMs"], visited["cpuMs"]]
    start_ms, reload_ms, visit_ms = (after - before for before, after in zip(times, times[1:]))
    return start_ms, started["residentBytes"] / 1e6, reload_ms, visit_ms


def main():
    print("   worlds resources   players  start ms        MB reload ms   join ms")
    for copies, resources, players in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            prepare(Path(scratch), copies, resources, players)
            runs = [measure(Path(scratch), resources, players) for _ in range(RUNS)]
        medians = map(statistics.median, zip(*runs))
        print(*(f"{value:9,.0f}" for value in (copies, resources, players, *medians)), flush=True)


if __name__ == "__main__":
    main()
