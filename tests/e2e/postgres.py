"""A real PostgreSQL for the end-to-end tests, and worlds that share a database in it."""

import atexit
import functools
import itertools
import json
import signal
import subprocess
import tempfile
from pathlib import Path

from harness import PATIENCE_S, ROOT, EndToEnd, wait_until

SCRIPT = ROOT / "scripts/private-postgres"


def tool(name, *arguments, **options):
    """Runs one of PostgreSQL's own programs to its end."""
    command = [SCRIPT, "--tool", name, *map(str, arguments)]
    options.setdefault("timeout", PATIENCE_S)
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


class Database:
    def __init__(self, cluster, name):
        self.name = name
        self.string = f"host={cluster.folder} user=gatherd dbname={name}"

    def run(self, sql):
        result = tool("psql", "-qAtX", "-v", "ON_ERROR_STOP=1", self.string, input=sql)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def query(self, sql):
        """Its rows, as tuples. Its columns need different names."""
        rows = json.loads(self.run(f"SELECT json_agg(answer) FROM ({sql}) AS answer") or "[]")
        return [tuple(row.values()) for row in rows]


class Cluster:
    """It listens on a socket in a folder of its own, and on no port."""

    def __init__(self, *settings, standby_of=None):
        # Not in TMPDIR, whose path may be too long for a socket, or closed to PostgreSQL's user.
        self._scratch = tempfile.TemporaryDirectory(prefix="gatherd-postgres-", dir="/tmp")
        self.folder = Path(self._scratch.name)
        self.socket = self.folder / ".s.PGSQL.5432"
        self.settings = settings
        self._numbers = itertools.count(1)
        self.admin = Database(self, "postgres")
        if standby_of:
            ends = "-d", standby_of.admin.string, "-D", self.folder / "data"
            copy = tool("pg_basebackup", *ends, "--write-recovery-conf", "-c", "fast", "--no-sync")
            assert copy.returncode == 0, copy.stderr
        self.start()

    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def start(self):
        with open(self.folder / "log", "a", encoding="utf-8") as log:
            command = [SCRIPT, self.folder, *self.settings]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        wait_until(self._is_ready, "PostgreSQL to start")

    def _is_ready(self):
        assert self.process.poll() is None, f"PostgreSQL did not start:\n{self.log()}"
        return self.socket.exists() and tool("pg_isready", "-d", self.admin.string).returncode == 0

    def stop(self, how=signal.SIGINT):
        """SIGQUIT is a crash, which the next start has to recover from."""
        self.process.send_signal(how)
        self.process.wait(PATIENCE_S)

    def remove(self):
        self.stop(signal.SIGQUIT)
        self._scratch.cleanup()

    def create_database(self, options=""):
        name = f"game{next(self._numbers)}"
        self.admin.run(f"CREATE DATABASE {name} {options}")
        return Database(self, name)


@functools.cache
def shared_cluster():
    cluster = Cluster()
    atexit.register(cluster.remove)
    return cluster


class OnPostgres(EndToEnd):
    """Gives each test a database, in one cluster for all.

    Each server that a test starts is a world of that database, and is named after its folder. So
    `class Same(OnPostgres, Tests)` runs other tests again on this engine.
    """

    def setUp(self):
        self.cluster = shared_cluster()
        self.database = self.cluster.create_database()
        super().setUp()

    def start_server(self, *settings, folder="data", **options):
        shared = f"Storage:sDatabase={self.database.string}", f"GameServer:sWorld={folder}"
        return super().start_server(*shared, *settings, folder=folder, **options)
