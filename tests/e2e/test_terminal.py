"""The console on gatherd's own standard input and output."""

import os
import signal
import subprocess
from pathlib import Path

from harness import BIN, PATIENCE_S, EndToEnd, run, wait_until
from terminal import Terminal


def threads_asleep(pid):
    """A thread that spins is never asleep, however loaded the machine is."""
    try:
        stats = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/stat")]
    except OSError:
        return False
    return all(stat.rpartition(") ")[2].startswith("S") for stat in stats)


class ServerTerminal(EndToEnd):
    def command(self):
        return [BIN / "gatherd", "--data-dir", self.scratch / "data", "--set", "GameServer:uPort=0"]

    def test_a_file_of_commands_runs_in_order_and_its_end_stops_nothing(self):
        script = self.scratch / "commands.txt"
        script.write_bytes(
            b"\xef\xbb\xbf/Set uTickMs 50\r\n\r\n# note\r\n"
            + b"/Say " + b"x" * 100000 + b"\r\n\xff\r\n\x1b\r\n/Quit\x00\r\nset uTickMs 70"
        )
        with script.open("rb") as commands:
            server = self.start_server(stdin=commands)
        wait_until(lambda: "uTickMs = 70 (stored)" in server.log(), "the last line")
        self.assertIn("uTickMs = 50 (stored)", server.log())
        self.assertIn("the line is longer than 8192 bytes", server.log())
        self.assertEqual(server.log().count("save it as UTF-8"), 2)
        self.assertIn("no command /\\x1b", server.log())
        self.assertEqual(server.ask("/Audit")["audit"][0]["actor"], "terminal")
        wait_until(lambda: threads_asleep(server.process.pid), "the server to sleep")

    def test_quit_on_a_pipe_is_answered(self):
        result = subprocess.run(
            self.command(), input=b"/quit\n", capture_output=True, timeout=PATIENCE_S, check=False
        )
        self.assertEqual((result.returncode, result.stdout), (0, b"Stopping.\n"))

    def test_input_with_no_end_or_no_content_lets_it_sleep(self):
        for device in ("null", "zero"):
            with open(f"/dev/{device}", "rb") as source:
                server = self.start_server(stdin=source, folder=device)
            wait_until(lambda: threads_asleep(server.process.pid), "the server to sleep")
            self.assertEqual(server.stop(), 0)

    def test_answers_that_nobody_reads_hold_up_neither_players_nor_a_stop(self):
        server = self.start_server(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with server.process.stdin as keyboard, server.process.stdout:
            keyboard.write(b"/Help\n" * 100)
            keyboard.flush()
            self.join(server, "Ann")
            server.ask("/Give", "Ann", "logs")
            self.assertEqual(server.stop(), 0)

    def test_a_terminal_outlasts_ctrl_d_and_ctrl_s(self):
        terminal = Terminal(self, self.command())
        terminal.expect("listening on")
        terminal.type("\x04players\n")
        terminal.expect("0 of 1000 online")
        terminal.type("\x13set uTickMs 50\n")
        ask = ["gatherctl", "--data-dir", self.scratch / "data", "get", "uTickMs"]
        wait_until(lambda: "= 50" in run(*ask).stdout, "the command to run")
        terminal.type("\x11")
        terminal.expect("uTickMs = 50")
        terminal.type("\x03")
        self.assertEqual(terminal.process.wait(PATIENCE_S), 0)

    def test_a_background_job_runs_on_and_takes_commands_in_the_foreground(self):
        shell = Terminal(self, ["bash", "--norc", "-i"], HISTFILE="/dev/null", PS1="$ ")
        pid_file = self.scratch / "pid"
        shell.type(f"{' '.join(map(str, self.command()))} & echo $! > {pid_file}\n")
        shell.expect("listening on")
        pid = int(wait_until(lambda: pid_file.exists() and pid_file.read_text(), "its pid"))
        self.addCleanup(lambda: Path(f"/proc/{pid}").exists() and os.kill(pid, signal.SIGKILL))
        shell.type("echo $((6 * 7))th\n")
        shell.expect("42th")
        status = run("gatherctl", "--data-dir", self.scratch / "data", "status")
        self.assertEqual(status.returncode, 0)
        shell.type("fg\n")
        shell.expect("uPort=0")
        shell.type("quit\n")
        shell.expect("Stopping.")
        shell.expect("$ ")
