"""Keeps every thread of gatherd and libgather busy at once. scripts/check-threads runs this under
ThreadSanitizer."""

import signal
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

from harness import PATIENCE_S, EndToEnd, wait_until
from neighbours import Bots, metrics
from watching import fetch


class Threads(EndToEnd):
    def test_the_store_log_jobs_pages_terminal_and_resolver_all_work_together(self):
        settings = "Metrics:uPort=0", "Web:uPort=0", "Gameplay:uTickMs=20"
        server = self.start_server(*settings, stdin=subprocess.PIPE)
        self.addCleanup(server.process.stdin.close)
        # A name, unlike an address, is looked up on a thread.
        named = SimpleNamespace(address=f"localhost:{server.port}")
        bots = Bots(named, "gather", 4)
        self._end_later(bots.process)
        bots.await_measuring()
        ann = self.join(named, "Ann")
        web = SimpleNamespace(address=f"ws://127.0.0.1:{server.ask('/Status')['webPort']}")
        self.assertEqual(self.join(web, "Cy").leave(), 0)
        bob = self.join(web, "Bob")
        # Out of the bots' range, since reading their poses would be most of this test's work.
        server.ask("/Teleport", "Ann", 1000, 0, 1000)

        for turn in range(5):
            server.process.stdin.write(b"/Give Ann logs\n/Backup\n/Audit\n/Reload\n")
            server.process.stdin.flush()
            server.process.send_signal(signal.SIGHUP)
            server.ask("/Set", "Log:sLevel", "debug" if turn % 2 else "info")
            server.ask("/Backup", self.scratch / f"{turn}.db")
            server.ask("/History", "Ann")
            self.assertGreater(metrics(server)["gatherd_commits_total"], 0)
            ann.expect("itemGained", itemId="logs")

        with closing(sqlite3.connect(server.folder / "gatherd.db", PATIENCE_S)) as database:
            database.execute("BEGIN EXCLUSIVE")
            ann.send("dropItem", itemId="logs", quantity=1)
            wait_until(lambda: fetch(server, "/healthz").status == 503, "bad health")
        wait_until(lambda: fetch(server, "/healthz").status == 200, "good health")

        self.assertEqual(bots.stop()["errors"], 0)
        self.assertEqual(server.stop(), 0)
        ann.expect("disconnected", reason="shutdown")
        bob.expect("disconnected", reason="shutdown")
