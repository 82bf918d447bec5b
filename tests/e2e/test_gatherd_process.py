"""gatherd as a process: its signals, its standard streams, and what it tells systemd."""

import fcntl
import os
import pty
import shutil
import signal
import socket
import termios
import time
from pathlib import Path

from harness import PATIENCE_S, ROOT, EndToEnd, wait_until


def sleeps(server):
    """Whether every thread is blocked, as none is in a busy loop."""
    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    return all((task / "stat").read_text().rpartition(") ")[2][0] == "S" for task in tasks)


class Signals(EndToEnd):
    def test_a_stop_tells_the_players_and_saves_their_places(self):
        for place, how in enumerate([signal.SIGTERM, signal.SIGINT], 1):
            server = self.start_server()
            ann, bob = self.join(server, "Ann"), self.join(server, "Bob")
            self.assertEqual(server.ask("/Inspect", "Ann")["position"], [place - 1, 0, 0])
            ann.send("move", position=[place, 0, 0], yaw=0)
            bob.expect("playerMoved", playerId=ann.id, position=[place, 0, 0])
            server.process.send_signal(how)
            self.assertEqual(server.stop(how), 0)
            for player in ann, bob:
                player.expect("disconnected", reason="shutdown")
                player.leave()
            left = sorted(path.name for path in server.folder.iterdir())
            self.assertEqual(left, ["gatherd.db", "gatherd.lock"])

    def test_sighup_reloads_good_files_and_survives_bad_ones(self):
        config = self.scratch / "gatherd.ini"
        config.write_text("")
        world = shutil.copytree(ROOT / "config/world", self.scratch / "world")
        server = self.start_server(arguments=["--config", config, "--content", world])
        ann = self.join(server, "Ann")
        config.write_text("[Gameplay]\nbUseLegacyHandPose = yes\n")
        (world / "items/new.json").write_text('[{"id": "feather", "name": "Feather"}]')
        server.process.send_signal(signal.SIGHUP)
        ann.expect("serverSettings", bUseLegacyHandPose=True)

        (world / "items/new.json").write_text("[{")
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: "new.json" in server.log(), "the error")
        server.ask("/Give", "Ann", "feather")


class Clock(EndToEnd):
    def test_steps_of_the_wall_clock_drop_nobody(self):
        offset = self.scratch / "offset"
        offset.write_text("+0")
        variables = {
            "LD_PRELOAD": next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")),
            "FAKETIME_TIMESTAMP_FILE": offset,
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        server = self.start_server(env={**os.environ, **variables})
        ann = self.join(server, "Ann")
        for step in ["+2h", "-2h", "+30d", "+0"]:
            # With the player stopped, the step finds a message unacknowledged.
            ann.process.send_signal(signal.SIGSTOP)
            server.ask("/Say", step)
            (self.scratch / "next").write_text(step)
            (self.scratch / "next").replace(offset)
            time.sleep(0.2)
            ann.process.send_signal(signal.SIGCONT)
            ann.send("chat", text=f"after {step}")
            ann.expect("chat", text=f"after {step}")
        self.assertEqual(server.log().count("Ann joined"), 1)
        self.assertGreater(len({line[:10] for line in server.log().splitlines()}), 1)


class Streams(EndToEnd):
    def assert_serves(self, server):
        ann = self.join(server, "Ann")
        for _ in range(3):
            server.ask("/Say", "x" * 400)
        ann.expect("chat")
        wait_until(lambda: all(sleeps(server) for _ in range(20)), "the server to sleep")
        self.assertEqual(server.stop(), 0)

    def test_all_three_closed(self):
        self.assert_serves(self.start_server(preexec_fn=lambda: os.closerange(0, 3)))

    def pipe(self):
        ends = [open(end, mode, 0) for end, mode in zip(os.pipe(), ["rb", "wb"])]
        for end in ends:
            self.addCleanup(end.close)
        return ends

    def test_a_reader_that_has_gone(self):
        reader, writer = self.pipe()
        reader.close()
        self.assert_serves(self.start_server(stdout=writer, stderr=writer))

    def test_a_full_pipe(self):
        _, writer = self.pipe()
        writer.write(bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        self.assert_serves(self.start_server(stdout=writer, stderr=writer))

    def test_a_terminal_stopped_with_ctrl_s(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        termios.tcflow(terminal, termios.TCOOFF)
        self.assert_serves(self.start_server(stdin=terminal, stdout=terminal, stderr=terminal))

    def test_the_log_level_changes_live(self):
        server = self.start_server()
        server.ask("/Set", "Log:sLevel", "warning")
        self.join(server, "Quiet")
        server.ask("/Set", "Log:sLevel", "info")
        self.join(server, "Loud")
        server.stop()
        self.assertIn("Loud", server.log())
        self.assertNotIn("Quiet", server.log())


class Supervision(EndToEnd):
    def test_systemd_hears_of_every_stage(self):
        systemd = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.addCleanup(systemd.close)
        systemd.bind(str(self.scratch / "notify"))
        systemd.settimeout(PATIENCE_S)

        def expect(line):
            while line not in systemd.recv(4096).decode().split("\n"):
                pass

        variables = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "3000000"}
        server = self.start_server(env={**os.environ, **variables})
        expect("READY=1")
        expect("WATCHDOG=1")
        ann = self.connect(server, "Ann")
        expect(f"STATUS=1 player on {server.address}")
        server.process.send_signal(signal.SIGHUP)
        expect("RELOADING=1")
        expect("READY=1")
        server.process.terminate()
        expect("STOPPING=1")
        ann.expect("disconnected")
