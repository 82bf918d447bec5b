"""gatherctl and the socket behind it."""

import json
import os
import signal
import socket
import stat
import subprocess

from harness import BIN, PATIENCE_S, EndToEnd, run, wait_until
from terminal import Terminal


class OneCommand(EndToEnd):
    def test_the_exit_status_and_the_stream_follow_the_outcome(self):
        server = self.start_server()
        good = server.ctl("STATUS")
        self.assertEqual((good.returncode, good.stderr), (0, ""))
        bad = server.ctl("/Stauts")
        self.assertEqual((bad.returncode, bad.stdout), (1, ""))
        self.assertIn("did you mean /Status?", bad.stderr)
        bad = server.ctl("--json", "/Inspect", "Nobody")
        self.assertEqual(bad.returncode, 1)
        self.assertEqual(json.loads(bad.stdout), {"error": "there is no player Nobody"})
        for wrong in (["--bogus"], ["top", "now"], ["ping"], ["--seconds", "1", "status"]):
            self.assertEqual(server.ctl(*wrong).returncode, 2, wrong)

    def test_status_has_what_scripts_rely_on(self):
        server = self.start_server()
        self.join(server, "Ann")
        status = server.ask("/Status")
        self.assertEqual(status["players"], 1)
        self.assertIsInstance(status["timeMs"], int)
        reasons = ["legacy", "notOwner", "malformed", "clock", "order", "rate"]
        self.assertEqual(status["poseRefusals"], dict.fromkeys(reasons, 0))

    def test_inspect_explains_a_refused_pose(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        ann.send("RequestBodyPose", timeMs=server.ask("/Status")["timeMs"] + 600000)
        refusal = wait_until(lambda: server.ask("/Inspect", "Ann")["lastPoseRefusal"], "a refusal")
        self.assertEqual(refusal["reason"], "clock")
        self.assertIn("not seen: their poses are refused (clock)", server.ctl("inspect Ann").stdout)

    def test_arguments_arrive_as_the_shell_split_them(self):
        server = self.start_server()
        ann = self.join(server, "Ann Lee")
        server.ask("/Teleport", "Ann Lee", -10, 0, "-2.5")
        self.assertEqual(server.ask("inspect", "ann", "lee")["position"], [-10, 0, -2.5])
        server.ask("/Say", '"quoted"', "--json", "it's")
        ann.expect("chat", playerId=0, text="\"quoted\" --json it's")
        self.assertEqual(server.ask("/Set", "sServerName", "")["value"], "")
        self.assertEqual(server.ask("/Set sServerName a  b")["value"], "a  b")
        for size in (9000, 100000):
            answer = server.ctl("--json", "/Say", "x" * size)
            self.assertEqual(answer.returncode, 1)
            self.assertIn("at most 8192 bytes", json.loads(answer.stdout)["error"])

    def test_a_missing_or_killed_server_is_named(self):
        server = self.start_server()
        server.stop(signal.SIGKILL)
        for folder in (server.folder, self.scratch / "nowhere"):
            answer = run("gatherctl", "--data-dir", folder, "--json", "status")
            self.assertEqual(answer.returncode, 1)
            self.assertIn(f"no server is running in {folder}", json.loads(answer.stdout)["error"])
        self.assertEqual(self.start_server().ctl("status").returncode, 0)

    def test_the_folder_may_be_long_or_left_out(self):
        server = self.start_server(folder="x" * 150)
        self.assertEqual(stat.S_IMODE((server.folder / "console.sock").stat().st_mode), 0o600)
        (self.scratch / "gatherd-data").symlink_to(server.folder)
        self.assertEqual(run("gatherctl", "status", cwd=self.scratch).returncode, 0)

    def test_a_relative_backup_is_in_the_callers_folder_and_is_audited(self):
        server = self.start_server()
        environment = {**os.environ, "SUDO_USER": "bo"}
        answer = run(
            "gatherctl", "--data-dir", "data", "backup", "my world.db",
            cwd=self.scratch, env=environment,
        )
        self.assertEqual(answer.returncode, 0, answer.stderr)
        self.assertTrue((self.scratch / "my world.db").is_file())
        action = server.ask("/Audit")["audit"][-1]
        self.assertEqual(action["actor"], f"bo (uid {os.getuid()})")
        self.assertEqual(action["command"], "/Backup my world.db")

    def test_history_names_who_took_a_pickaxe_and_export_has_it_too(self):
        server = self.start_server()
        ann, bob = self.join(server, "Ann"), self.join(server, "Bob")
        ann.send("dropItem", itemId="bronze_pickaxe", quantity=1)
        bob.send("pickUpItem", groundItemId=bob.expect("groundItemEntered")["groundItemId"])
        ann.expect("groundItemLeft")
        history = server.ask("/History", "Ann", "bronze_pickaxe")["history"]
        self.assertEqual(
            [(row["name"], row["cause"], row["other"]) for row in history],
            [("Ann", "starterKit", None), ("Ann", "drop", None), ("Bob", "pickUp", "Ann")],
        )
        server.ask("/Mute", "Ann")
        export = json.loads(server.ctl("/Export", "Ann").stdout)
        self.assertEqual(export["history"][-1], history[-1])
        self.assertEqual(export["audit"][0]["command"], "/Mute Ann")
        self.assertEqual((export["playerId"], export["lastAddress"]), (ann.id, "127.0.0.1"))

    def test_a_script_runs_to_its_end_and_reports_a_failure(self):
        server = self.start_server()
        script = "\ufeff# set-up\r/Bogus\r\n\r\n  set uTickMs 50\r\nget uTickMs"
        answer = run("gatherctl", "--data-dir", server.folder, input=script)
        self.assertEqual(answer.returncode, 1)
        self.assertEqual(answer.stdout, "Gameplay:uTickMs = 50 (stored)\n" * 2)

    def test_a_script_line_is_run_whole_or_refused_by_its_number(self):
        server = self.start_server()
        script = "set uTickMs 50\0 0\n" + "say " + "x" * 100000 + "\nget uTickMs\n"
        answer = run("gatherctl", "--data-dir", server.folder, input=script)
        self.assertEqual(answer.returncode, 1)
        self.assertRegex(answer.stderr, "line 1: .* save it as UTF-8\n.*line 2: .* longer than")
        self.assertNotIn("= 50", answer.stdout)
        self.assertIn("Gameplay:uTickMs =", answer.stdout)

    def test_ping_needs_no_folder_and_says_when_nobody_listens(self):
        server = self.start_server("sServerName=Glade", "sPassword=x")
        answer = json.loads(run("gatherctl", "ping", f"localhost:{server.port}", "--json").stdout)
        self.assertEqual(
            (answer["name"], answer["players"], answer["needsPassword"]), ("Glade", 0, True)
        )
        self.assertEqual(server.ctl("/Quit").stdout, "Stopping.\n")
        self.assertEqual(server.process.wait(PATIENCE_S), 0)
        silence = run("gatherctl", "ping", server.address)
        self.assertEqual(silence.returncode, 1)
        self.assertIn(server.address, silence.stderr)

    def test_top_with_no_terminal_prints_lines_and_runs_its_input(self):
        server = self.start_server()
        self.join(server, "Ann")
        top = ["--data-dir", server.folder, "top"]
        self.assertEqual(run("gatherctl", *top, "--seconds", 0.1, input="").returncode, 0)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([BIN / "gatherctl", *top], text=True, **pipes) as process:
            self.assertIn("players 1 ", process.stdout.readline())
            self.assertIn("Stopping.\n", process.communicate("quit\n", PATIENCE_S)[0])
        self.assertEqual(process.returncode, 0)


class Socket(EndToEnd):
    def call(self, server, request):
        connection = socket.socket(socket.AF_UNIX)
        self.addCleanup(connection.close)
        connection.connect(str(server.folder / "console.sock"))
        connection.settimeout(PATIENCE_S)
        connection.sendall(request)
        return connection

    def test_a_long_answer_is_whole_for_a_slow_reader_and_harmless_for_a_vanished_one(self):
        server = self.start_server()
        script = f"/Say {'x' * 450}\n" * 1500
        run("gatherctl", "--data-dir", server.folder, input=script)
        request = b'{"words":["/Audit 10000"]}\n'
        slow = self.call(server, request).makefile("rb")
        self.addCleanup(slow.close)
        heading = slow.readline()
        self.call(server, request).close()
        self.assertEqual(len(server.ask("/Audit", 10000)["audit"]), 1500)
        text = b""
        while heading.startswith(b"part "):
            text += slow.read(int(heading.removeprefix(b"part ")))
            heading = slow.readline()
        end = slow.read()
        self.assertEqual(heading, b"ok %d\n" % len(end))
        self.assertEqual((text + end).decode(), server.ctl("/Audit 10000").stdout)
        self.assertGreater(len(text + end), 700000)

    def test_callers_that_stall_or_talk_nonsense_lock_nobody_out(self):
        server = self.start_server()
        stalled = [self.call(server, b"{") for _ in range(300)]
        for nonsense in (b"status\n", b'{"words":[1]}\n', b'{"words":"x"}\n', b"[" * 5000 + b"\n"):
            self.assertTrue(self.call(server, nonsense).recv(100).startswith(b"error "))
        self.assertEqual(server.ctl("status").returncode, 0)
        self.assertLess(len(os.listdir(f"/proc/{server.process.pid}/fd")), len(stalled))


class Interactive(EndToEnd):
    def open(self, server, *arguments):
        command = [BIN / "gatherctl", "--data-dir", server.folder, *arguments]
        return Terminal(self, command, HOME=str(self.scratch))

    def test_the_shell_completes_remembers_and_does_not_quit_by_accident(self):
        server = self.start_server()
        self.join(server, "Zoë Lee")
        shell = self.open(server)
        shell.expect("gatherd> ")
        shell.type_at_prompt("/gi\tz\tbronze_pi\t\n", "Gave 1 bronze_pickaxe to Zoë Lee.")
        shell.type_at_prompt("\x1b[A\n", "Gave 1 bronze_pickaxe")
        shell.type_at_prompt("set spassword hunter2\n", "(hidden)")
        shell.type_at_prompt("quit\n", "Type exit to leave")
        shell.type_at_prompt("\x04", "\n")
        self.assertEqual(shell.process.wait(PATIENCE_S), 0)
        self.assertIsNone(server.process.poll())
        history = (self.scratch / ".gatherctl_history").read_text(encoding="utf-8")
        self.assertIn("bronze_pickaxe", history)
        self.assertNotIn("hunter2", history)

    def test_top_shows_players_takes_commands_and_ends_with_the_server(self):
        server = self.start_server()
        top = self.open(server, "top", "--note", "see you")
        top.expect("see you")
        ann = self.join(server, "Ann")
        top.expect("Players  1 of 1000")
        top.type("say hello\n")
        ann.expect("chat", text="hello")
        server.stop()
        top.expect("\x1b[r")
        top.expect("The server has stopped.")
        self.assertEqual(top.process.wait(PATIENCE_S), 0)
