#!/usr/bin/python3
"""Measures how long travel takes: from using a door until the next world has all arrived.

It starts a private PostgreSQL and the worlds on loopback. The bots gather and trade meanwhile.
They have one core, and the worlds and PostgreSQL share another.
"""

import argparse
import json
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))

from gates import content_with_gates
from harness import PATIENCE_S, Server, run
from postgres import Cluster, Database


def start_worlds(stack: ExitStack, database: Database, count: int) -> list[Server]:
    """Each has a door to every other."""
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gatherd-")))
    names = [f"world{chr(ord('a') + number)}" for number in range(count)]
    servers = []
    for name in names:
        others = (other for other in names if other != name)
        content = content_with_gates(scratch / f"{name}-content", *others)
        settings = f"Storage:sDatabase={database.string}", f"GameServer:sWorld={name}"
        servers.append(Server(scratch / name, settings, ["--content", content]))
        stack.callback(servers[-1].stop)
    return servers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=4)
    parser.add_argument("--bots", type=int, default=400)
    parser.add_argument("--stay", type=float, default=10, help="seconds in one world, on average")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    with ExitStack() as stack:
        os.sched_setaffinity(0, cores[:1])
        cluster = Cluster()
        stack.callback(cluster.remove)
        first = start_worlds(stack, cluster.create_database(), options.worlds)[0]
        os.sched_setaffinity(0, cores[-1:])
        result = run(
            *("gatherbot", "load", "--server", first.address, "--scenario", "market"),
            *("--bots", options.bots, "--travel", options.stay, "--seconds", options.seconds),
            *("--json", "--quiet"),
            timeout=options.seconds + PATIENCE_S,
        )
    print(result.stderr, end="", file=sys.stderr)
    report = json.loads(result.stdout)
    print(
        f"{report['journeys']} journeys: {report['journeyP50Ms']:.0f} ms at p50 and "
        f"{report['journeyP99Ms']:.0f} ms at p99; {report['journeysFailed']} failed. "
        f"{report['itemsGained']} items were gathered, with {report['trades']} parts in trades."
    )
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
