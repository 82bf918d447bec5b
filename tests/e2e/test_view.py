"""gatherview as a program and as a web server. page/tests drives the page itself."""

import base64
import http.client
import json
import os
import signal
import socket
import struct
import subprocess

from harness import BIN, PATIENCE_S, EndToEnd, run, wait_until

TEXT, BINARY, CLOSE = 1, 2, 8
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(),
}


class Tab:
    """The least of a WebSocket client."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        self.reader = self.socket.makefile("rb")
        headers = "".join(f"{name}: {value}\r\n" for name, value in UPGRADE.items())
        self.socket.sendall(f"GET / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        assert b" 101 " in self.reader.readline()
        while self.reader.readline().strip():
            pass

    def close(self):
        self.reader.close()
        self.socket.close()

    def send_text(self, text):
        size = len(text.encode())
        if size < 126:
            length = bytes([0x80 | size])
        elif size < 65536:
            length = struct.pack(">BH", 0xFE, size)
        else:
            length = struct.pack(">BQ", 0xFF, size)
        self.socket.sendall(bytes([0x80 | TEXT]) + length + bytes(4) + text.encode())

    def send(self, kind, **fields):
        self.send_text(json.dumps({"type": kind, **fields}))

    def receive(self):
        first, size = self.reader.read(2)
        if size >= 126:
            size = int.from_bytes(self.reader.read(2 if size == 126 else 8), "big")
        return first & 0x0F, self.reader.read(size)

    def update(self):
        self.send("update")
        kind, payload = self.receive()
        assert kind == BINARY, payload
        return json.loads(payload[4 : 4 + int.from_bytes(payload[:4], "little")])

    def wait_for_state(self, state):
        def look():
            update = self.update()
            return update if update.get("session", {}).get("state") == state else None

        return wait_until(look, f"the state {state}")


class View(EndToEnd):
    def start_view(self, server, *arguments):
        process = subprocess.Popen(
            [BIN / "gatherview", "--server", server.address, "--port", "0", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env={**os.environ, "XDG_STATE_HOME": str(self.scratch)},
        )
        self._end_later(process)
        with process.stdout as output:
            address = output.readline()
        self.assertRegex(address, r"^http://127\.0\.0\.1:\d+/\n$")
        return process, int(address.split(":")[2].strip("/\n"))

    def open_tab(self, port):
        tab = Tab(port)
        self.addCleanup(tab.close)
        return tab

    def get(self, port, path="/icon.svg", method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, b"" if response.status == 101 else response.read()

    def test_only_its_own_page_may_talk_to_it(self):
        _, port = self.start_view(self.start_server())
        own = f"http://127.0.0.1:{port}"
        for extra, success in (({}, 200), (UPGRADE, 101)):
            for headers in ({}, {"Origin": own}, {"Host": f"localhost:{port}"}):
                self.assertEqual(self.get(port, **headers, **extra)[0], success, headers)
            for headers in (
                {"Origin": "http://evil.example"},
                {"Origin": "null"},
                {"Origin": "http://127.0.0.1:1"},
                {"Origin": own + "0" * 300},
                {"Host": "evil.example", "Origin": "http://evil.example"},
                {"Host": f"127.0.0.1.evil.example:{port}"},
                {"Host": "192.0.2.1"},
                {"Host": ""},
            ):
                self.assertEqual(self.get(port, **headers, **extra)[0], 403, headers)
        self.assertEqual(self.get(port, method="POST")[0], 405)
        self.assertEqual(self.get(port, method="HEAD"), (200, b""))

    def test_nothing_outside_the_assets_is_served(self):
        assets = self.scratch / "assets"
        (assets / "a b").mkdir(parents=True)
        (assets / "a b/skin.png").write_bytes(b"skin" * 100_000)
        (assets / "notes.txt").write_text("secret")
        (assets / ".hidden.png").write_text("secret")
        (assets / "broken.glb").write_text("secret")
        (self.scratch / "outside.png").write_text("secret")
        (assets / "link.png").symlink_to(self.scratch / "outside.png")
        (assets / "up").symlink_to(self.scratch)
        _, port = self.start_view(self.start_server(), "--assets", assets)
        self.assertEqual(self.get(port, "/assets/a%20b/skin.png"), (200, b"skin" * 100_000))
        for path in ("notes.txt", ".hidden.png", "broken.glb", "link.png", "up/outside.png",
                     "../outside.png", "%2e%2e/outside.png", "..%2foutside.png",
                     str(self.scratch / "outside.png"), ""):
            status, body = self.get(port, f"/assets/{path}")
            self.assertIn(status, (403, 404), path)
            self.assertNotIn(b"secret", body)

    def test_a_bad_command_is_refused_by_name(self):
        _, port = self.start_view(self.start_server())
        tab = self.open_tab(port)
        tab.wait_for_state("playing")
        for text, field in (
            ("{", "type"),
            ("[" * 5000, "type"),
            ('{"type":"fly"}', "type"),
            ('{"type":"gather","id":-1}', "id"),
            ('{"type":"drop","id":1,"quantity":1.5}', "quantity"),
            ('{"type":"steer","direction":[1e999,0]}', "direction"),
            ('{"type":"walkTo","place":[0]}', "place"),
            ('{"type":"chat","text":7}', "text"),
            ('{"type":"showMannequin","avatar":9,"slot":"weapon","clip":"idle"}', "avatar"),
        ):
            tab.send_text(text)
            self.assertIn(f'"{field}"', tab.update()["news"][-1]["text"], text)

    def test_tabs_and_commands_are_bounded(self):
        process, port = self.start_view(self.start_server())
        tabs = [self.open_tab(port) for _ in range(9)]
        kind, reason = tabs[8].receive()
        self.assertEqual((kind, reason[2:]), (CLOSE, b"Too many tabs show this page. Close one."))
        tabs[1].send_text(" " * (256 * 1024 + 1))
        kind, reason = tabs[1].receive()
        self.assertEqual((kind, reason[2:]), (CLOSE, b"The command is too long."))
        tabs[0].wait_for_state("playing")
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(PATIENCE_S), 0)

    def test_a_tab_that_does_not_ask_is_sent_nothing_and_then_the_present(self):
        server = self.start_server()
        _, port = self.start_view(server, "--name", "Ada")
        hidden, watching = self.open_tab(port), self.open_tab(port)
        hidden.wait_for_state("playing")
        for number in range(300):
            hidden.send("gather", id=10**9 + number)
        server.ask("/Give", "Ada", "coins", "77")

        def has_coins(update):
            return any(stack["quantity"] == 77 for stack in update.get("self", {}).get("bag", []))

        wait_until(lambda: has_coins(watching.update()), "the coins")
        update = hidden.update()
        self.assertTrue(has_coins(update))
        self.assertEqual(len(update["news"]), 200)

    def test_the_player_outlasts_a_restart_and_a_second_viewer_is_another(self):
        server = self.start_server()

        def start():
            process, port = self.start_view(server)
            return process, self.open_tab(port).wait_for_state("playing")["session"]["playerId"]

        first, first_id = start()
        self.assertNotEqual(start()[1], first_id)
        first.terminate()
        first.wait(PATIENCE_S)
        self.assertEqual(start()[1], first_id)

    def test_a_server_that_starts_later_is_joined(self):
        server = self.start_server()
        server.stop()
        tab = self.open_tab(self.start_view(server)[1])
        wait_until(lambda: tab.update().get("session", {}).get("parting"), "the first try to fail")
        self.start_server(f"GameServer:uPort={server.port}")
        tab.wait_for_state("playing")

    def test_a_password_is_needed_and_its_lack_is_explained(self):
        server = self.start_server("GameServer:sPassword=sesame")
        tab = self.open_tab(self.start_view(server)[1])
        self.assertIn("password", tab.wait_for_state("closed")["session"]["parting"].lower())
        self.open_tab(self.start_view(server, "--password", "sesame")[1]).wait_for_state("playing")

    def test_a_failed_start_names_its_cause(self):
        server = self.start_server()
        _, port = self.start_view(server)
        joining = ["--server", server.address, "--key", self.scratch / "a.key"]
        for arguments, status, words in (
            (["--asets", "x"], 2, "did you mean --assets"),
            (["--port", "65536"], 2, "0 to 65535"),
            (["--name"], 2, "needs a value"),
            (["--bind", "nowhere"], 2, "IPv4"),
            (["--assets", self.scratch / "none"], 1, "No such file"),
            (["--port", port], 1, "in use"),
        ):
            result = run("gatherview", *joining, *arguments)
            self.assertEqual((result.returncode, result.stdout), (status, ""), arguments)
            self.assertIn(words, result.stderr)
