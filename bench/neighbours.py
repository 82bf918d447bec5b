#!/usr/bin/python3
"""Measures what misbehaving bots cost an honest crowd, and the server. Needs `make bench`.

Each row is a new server on loopback, with the same crowd. Rates are given as ratios to the mean of
two quiet runs, one before and one after. A row in which the server waited long for a core
measures the machine: the relay then sheds load, as it should.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))

from harness import Server
from neighbours import ABUSES, Bots

SAMPLES_PER_S = 4
COLUMNS = {
    "neighbours": "{name}",
    "their packets/s": "{packets:.0f}",
    "honest Hz": "{hz:.1f}",
    "of quiet": "{ratio:.3f}",
    "poses delivered": "{delivered:.1%}",
    "age p99, ms": "{age_ms:.0f}",
    "server's core": "{cpu:.0%}",
    "peak MiB, halfway": "{halfway_mib:.1f}",
    "at the end": "{peak_mib:.1f}",
    "waiting for a core": "{waiting:.0%}",
}


def resident_mib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def scheduled_s(server):
    """How long the server's loop has run and has waited for a core, and the time now."""
    running_ns, waiting_ns, _ = Path(f"/proc/{server.process.pid}/schedstat").read_text().split()
    return int(running_ns) / 1e9, int(waiting_ns) / 1e9, time.monotonic()


def watch_memory(server, seconds):
    samples = []
    for _ in range(seconds * SAMPLES_PER_S):
        time.sleep(1 / SAMPLES_PER_S)
        samples.append(resident_mib(server))
    return samples


def measure(scenarios, options):
    with ExitStack() as stack:

        def started(thing):
            stack.callback(thing.process.wait)
            stack.callback(thing.process.kill)
            return thing

        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gatherd-")))
        server = started(Server(scratch / "data"))
        honest = started(Bots(server, "crowd", options.honest))
        honest.await_measuring()
        before = scheduled_s(server)
        abusers = [started(Bots(server, name, options.hostile)) for name in scenarios]
        memory = watch_memory(server, options.seconds)
        running, waiting, elapsed = (now - then for now, then in zip(scheduled_s(server), before))
        report = honest.stop()
        outcomes = [bots.stop() for bots in abusers]
    return {
        "hz": report["nearestHz"],
        "delivered": report["samplePosesReceived"] / report["samplePosesExpected"],
        "age_ms": report["nearestAgeMs"]["p99"],
        "cpu": running / elapsed,
        "halfway_mib": max(memory[: len(memory) // 2]),
        "peak_mib": max(memory),
        "packets": sum(outcome["packetsSent"] / outcome["seconds"] for outcome in outcomes),
        "waiting": waiting / elapsed,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--honest", type=int, default=50, help="bots in the crowd (50)")
    parser.add_argument("--hostile", type=int, default=4, help="bots of each bad kind (4)")
    parser.add_argument("--seconds", type=int, default=60, help="for each row (60)")
    parser.add_argument("rows", nargs="*", help="scenarios, or `all` for all at once")
    options = parser.parse_args()

    rows = [("quiet", measure([], options))]
    for name in options.rows or [*ABUSES, "all"]:
        rows.append((name, measure(ABUSES if name == "all" else [name], options)))
    rows.append(("quiet", measure([], options)))

    quiet_hz = statistics.mean(row["hz"] for name, row in rows if name == "quiet")
    print(f"| {' | '.join(COLUMNS)} |")
    print("|---" * len(COLUMNS) + "|")
    for name, row in rows:
        cells = " | ".join(COLUMNS.values()).format(name=name, ratio=row["hz"] / quiet_hz, **row)
        print(f"| {cells} |")


if __name__ == "__main__":
    main()
