"""Runs honest or abusive bots in the background, and reads a server's counters."""

import json
import signal
import subprocess

from harness import BIN, PATIENCE_S
from watching import fetch

ABUSES = "flood", "pester", "deaf", "half-open", "replay", "impostor", "speeder", "oversize"


class Bots:
    """They run until they are stopped."""

    def __init__(self, server, scenario, count):
        program = [BIN / "../bench/abuse"] if scenario in ABUSES else [BIN / "gatherbot", "load"]
        command = [*program, "--server", server.address, "--scenario", scenario]
        self.process = subprocess.Popen(
            [*command, "--bots", str(count), "--forever", "--json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def await_measuring(self):
        """Waits until honest bots are all in place."""
        assert "measuring\n" in self.process.stderr, "the bots never began to measure"

    def stop(self):
        """Returns their report."""
        self.process.send_signal(signal.SIGINT)
        report, complaints = self.process.communicate(timeout=PATIENCE_S)
        assert self.process.returncode == 0, report + complaints
        return json.loads(report)


def metrics(server):
    """Each series by its name and labels, as on the page."""
    lines = fetch(server, "/metrics").text.splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if line and not line.startswith("#"))
    return {name: float(value) for name, value in pairs}
