"""Starts the real programs on loopback for the end-to-end tests, and stops them afterwards."""

import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("GATHER_BIN", ROOT / "build/bin"))
DATA = ROOT.parent / "shared/data"

# The programs keep their own keys here, and not in the home of whoever runs the tests.
os.environ["XDG_STATE_HOME"] = str(ROOT / "build/state")

# Only a failure waits this long. No test judges speed.
PATIENCE_S = 60

needs_data = unittest.skipUnless(DATA.is_dir(), "../shared/data is not here")


def run(program, *arguments, **options):
    """Runs one of our programs to its end."""
    options.setdefault("timeout", PATIENCE_S)
    command = [BIN / program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def wait_until(condition, what):
    """Polls until condition() is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        value = condition()
        if value:
            return value
        time.sleep(0.02)
    raise AssertionError(f"gave up waiting for {what}")


class Server:
    """A gatherd on a free port."""

    def __init__(self, folder, settings=(), arguments=(), **options):
        self.folder = Path(folder)
        self.log_path = self.folder.with_suffix(".log")
        command = [BIN / "gatherd", "--data-dir", self.folder, "--set", "GameServer:uPort=0"]
        for setting in settings:
            command += ["--set", setting]
        with open(self.log_path, "a", encoding="utf-8") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            self.process = subprocess.Popen([*command, *arguments], **options)
        wait_until(self._is_ready, "the server to start")
        self.port = self.ask("/Status")["port"]
        self.address = f"127.0.0.1:{self.port}"

    def _is_ready(self):
        assert self.process.poll() is None, f"gatherd did not start:\n{self.log()}"
        return self.ctl("/Status").returncode == 0

    def log(self):
        return self.log_path.read_text(encoding="utf-8")

    def ctl(self, *arguments):
        return run("gatherctl", "--data-dir", self.folder, *arguments)

    def ask(self, *arguments):
        """The JSON answer of a console command that must succeed."""
        result = self.ctl("--json", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        return json.loads(result.stdout)

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)


class JsonProgram:
    """A program that reads and prints lines of JSON."""

    def __init__(self, command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.heard = []
        self._unclaimed = []
        self._arrivals = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stdout as lines:
            for line in lines:
                if line.endswith("\n"):  # a bot that is killed may leave half a line
                    self._arrivals.put(json.loads(line))
        self._arrivals.put(None)

    def send(self, kind, **fields):
        print(json.dumps({"type": kind, **fields}), file=self.process.stdin, flush=True)

    def expect(self, kind, **fields):
        """The first message of this type and with these fields that no earlier call returned."""
        wanted = {"type": kind, **fields}
        deadline = time.monotonic() + PATIENCE_S
        while True:
            for index, message in enumerate(self._unclaimed):
                if all(message.get(name) == value for name, value in wanted.items()):
                    return self._unclaimed.pop(index)
            try:
                message = self._arrivals.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                message = None
            assert message, f"no {wanted}; the last were {self.heard[-8:]}"
            self.heard.append(message)
            self._unclaimed.append(message)

    def leave(self):
        """Ends its input, and returns its exit status."""
        self.process.stdin.close()
        return self.process.wait(PATIENCE_S)


class Player(JsonProgram):
    """A `gatherbot repl`."""

    def __init__(self, address, name, key, arguments=()):
        super().__init__([BIN / "gatherbot", "repl", "--server", address, "--name", name,
                          "--key", key, *arguments])
        self.id = None


class EndToEnd(unittest.TestCase):
    """Gives each test a scratch folder, and ends whatever it started."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="gatherd-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def _end_later(self, process):
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

    def start_server(self, *settings, arguments=(), folder="data", **options):
        server = Server(self.scratch / folder, settings, arguments, **options)
        self._end_later(server.process)
        return server

    def connect(self, server, name, *arguments, key=None):
        """A player who may yet be refused."""
        player = Player(server.address, name, self.scratch / f"{key or name}.key", arguments)
        self.addCleanup(player.process.stdin.close)
        self._end_later(player.process)
        return player

    def join(self, server, name, *arguments, key=None):
        player = self.connect(server, name, *arguments, key=key)
        player.id = player.expect("welcome")["playerId"]
        return player
