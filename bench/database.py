#!/usr/bin/python3
"""Measures PostgreSQL's work for each player: while they play, log in and travel.

It starts a private PostgreSQL and some worlds on loopback, and counts what the database does during
the window that `gatherbot load` measures. The bots send no poses, which the database never sees.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))

from harness import BIN, PATIENCE_S, Server
from postgres import Cluster, Database
from travel import start_worlds

COUNTS = """
    SELECT (SELECT sum(batch) FROM world_states) AS commits,
           pg_current_wal_lsn() - '0/0' AS wal_bytes,
           (SELECT count(*) FROM item_changes) + (SELECT count(*) FROM events) AS log_rows,
           (SELECT count(*) FROM events WHERE type = 'playerJoined') AS logins,
           (SELECT last_value - 1 FROM world_messages_id_seq) AS messages,
           (SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables) AS writes"""
LOG_ROW_BYTES = """
    SELECT (pg_total_relation_size('item_changes') + pg_total_relation_size('events'))
           / ((SELECT count(*) FROM item_changes) + (SELECT count(*) FROM events))"""
NAMES = "commits", "WAL bytes", "log rows", "logins", "messages", "rows written", "CPU µs"


def cpu_us(cluster: Cluster) -> float:
    """Of the server and all its processes, past and present."""
    pid = cluster.process.pid
    ticks = 0
    for process in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
        try:
            fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
        except OSError:
            continue
        ticks += sum(map(int, fields[11:15]))
    return ticks * 1e6 / os.sysconf("SC_CLK_TCK")


def start_load(stack: ExitStack, server: Server, *flags: str) -> subprocess.Popen[str]:
    command = [BIN / "gatherbot", "load", "--server", server.address, "--no-poses", "--forever"]
    load = subprocess.Popen(
        [*command, "--prefix", server.folder.name, "--json", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    stack.enter_context(load)
    stack.callback(load.kill)
    return load


def count_during(cluster: Cluster, database: Database, seconds: float) -> dict[str, float]:
    """For each second."""
    before = [*database.query(COUNTS)[0], cpu_us(cluster)]
    time.sleep(seconds)
    cpu_after = cpu_us(cluster)
    after = [*database.query(COUNTS)[0], cpu_after]
    return {name: (end - start) / seconds for name, start, end in zip(NAMES, before, after)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="market", help="churn measures logins")
    parser.add_argument("--stay", help="they travel, after so many seconds in one world")
    parser.add_argument("--worlds", type=int, default=4)
    parser.add_argument("--bots", type=int, default=100, help="in each world")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with ExitStack() as stack:
        cluster = Cluster()
        stack.callback(cluster.remove)
        database = cluster.create_database()
        flags = ["--scenario", options.scenario, "--bots", str(options.bots)]
        flags += ["--travel", options.stay] if options.stay else []
        servers = start_worlds(stack, database, options.worlds)
        loads = [start_load(stack, server, *flags) for server in servers]
        for load in loads:
            assert load.stderr and "measuring\n" in load.stderr, "the load never began"
        time.sleep(11)  # until PostgreSQL has counted the rows of the bots' arrival
        rates = count_during(cluster, database, options.seconds)
        [(row_bytes,)] = database.query(LOG_ROW_BYTES)
        for load in loads:
            load.send_signal(signal.SIGINT)
        reports = [json.loads(load.communicate(timeout=PATIENCE_S)[0]) for load in loads]

    errors = sum(report["errors"] for report in reports)
    players = options.worlds * options.bots
    unit, count = ("login", rates["logins"]) if rates["logins"] else ("player", players)
    print(f"{players} bots of {options.scenario} in {options.worlds} worlds, with {errors} errors.")
    print(f"A row of the logs takes {row_bytes} bytes, with its indexes.")
    print(f"{'':14}{'a second':>12}{'per ' + unit:>14}")
    for name, rate in rates.items():
        print(f"{name:14}{rate:12.1f}{rate / count:14.3f}")


if __name__ == "__main__":
    main()
