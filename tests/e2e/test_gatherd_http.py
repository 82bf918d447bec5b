"""/metrics, /healthz, and the alert rules that read them."""

import re
import shutil
import socket
import subprocess

from harness import PATIENCE_S, ROOT, EndToEnd
from watching import fetch, metrics_port

PROMTOOL = shutil.which("promtool") or ROOT / "build/tools/promtool"


class Pages(EndToEnd):
    def promtool(self, *arguments, text=None):
        result = subprocess.run(
            [PROMTOOL, *arguments], input=text, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_prometheus_accepts_the_metrics_and_they_have_all_that_the_alerts_read(self):
        server = self.start_server("Metrics:uPort=0")
        self.join(server, "Ann")
        page = fetch(server, "/metrics")
        self.assertIn("version=0.0.4", page.getheader("Content-Type"))
        self.promtool("check", "metrics", text=page.text)
        rules = (ROOT / "config/alerts.yml").read_text()
        used = set(re.findall(r"\b(?:gatherd|process)_\w+", rules))
        self.assertEqual(used - set(re.findall(r"^\w+", page.text, re.M)), set())

    def test_the_alerts_fire_when_they_should(self):
        self.promtool("test", "rules", ROOT / "tests/e2e/alerts_test.yml")

    def test_other_requests_get_their_own_status(self):
        server = self.start_server("Metrics:uPort=0")
        for method, path, status in [
            ("GET", "/healthz?verbose", 200),
            ("HEAD", "/healthz", 200),
            ("GET", "/../gatherd.db", 404),
            ("POST", "/metrics", 405),
        ]:
            self.assertEqual(fetch(server, path, method).status, status, path)

    def test_clients_that_say_nothing_or_nonsense_hold_up_nobody(self):
        server = self.start_server("Metrics:uPort=0")
        for text in [b"", b"GET /metr", b"\xff" * 9000, b"GET /metrics HTTP/1.1\r\n\r\n" * 300] * 3:
            client = socket.create_connection(("127.0.0.1", metrics_port(server)))
            self.addCleanup(client.close)
            client.sendall(text)
        self.assertEqual(fetch(server, "/healthz").text, "ok\n")
        self.assertEqual(server.stop(), 0)

    def test_more_half_sent_requests_than_it_has_room_for_hold_up_nobody(self):
        server = self.start_server("Metrics:uPort=0")
        port = metrics_port(server)
        clients = []
        for number in range(300):
            clients.append(socket.create_connection(("127.0.0.1", port), PATIENCE_S))
            self.addCleanup(clients[-1].close)
            clients[-1].sendall(b"GET /healthz HTTP/1.1\r\n" if number % 2 else b"")
        self.assertEqual(fetch(server, "/healthz").text, "ok\n")
        # It waited for none to time out: one that came long before it can still finish.
        clients[201].sendall(b"\r\n")
        with clients[201].makefile("rb") as answer:
            self.assertRegex(answer.read(), rb"(?s)^HTTP/1.1 200 .*ok\n$")
        self.assertEqual(server.stop(), 0)

    def test_it_listens_on_ipv6_if_asked(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6 loopback")
        server = self.start_server("Metrics:uPort=0", "Metrics:sBindAddress=::1")
        with socket.create_connection(("::1", metrics_port(server)), PATIENCE_S) as client:
            client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            self.assertIn(b" 200 ", client.recv(4096))

    def test_a_client_that_upgrades_to_http2_gets_the_whole_page(self):
        server = self.start_server("Metrics:uPort=0")
        with socket.create_connection(("127.0.0.1", metrics_port(server)), PATIENCE_S) as client:
            client.sendall(
                b"GET /metrics HTTP/1.1\r\nHost: a\r\nConnection: Upgrade, HTTP2-Settings\r\n"
                b"Upgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQAAP__\r\n\r\n"
            )
            received = client.recv(4096)
            self.assertIn(b" 101 ", received)
            empty_settings = bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])
            client.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + empty_settings)
            while b"\ngatherd_backup_interval_seconds " not in received:
                more = client.recv(4096)
                self.assertTrue(more, received)
                received += more
