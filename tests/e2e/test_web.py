"""The web port: players on WebSockets, the assets, TLS, proxies, and clients that misbehave."""

import http.client
import json
import os
import select
import shutil
import socket
import ssl
import subprocess
import time
from pathlib import Path

from harness import PATIENCE_S, EndToEnd, run, wait_until
from stock_blocks import BODY
from stock_client import LANE, Disconnected
from stock_poses import BONES, Body
from stock_records import frame, record
from stock_websocket import Refused, WebClient
from test_stock_client import PLACES, turns


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def is_closed(connection):
    """Whether the server has hung up. It throws away whatever was sent before that."""
    try:
        while select.select([connection], [], [], 0)[0]:
            if not connection.recv(1 << 20):
                return True
    except ConnectionError:
        return True
    return False


class WebTest(EndToEnd):
    def serve(self, *settings):
        self.server = self.start_server("Web:uPort=0", *settings)
        self.address = ("127.0.0.1", self.server.ask("/Status")["webPort"])

    def open(self, **options):
        client = WebClient(self.address, **options)
        self.addCleanup(client.close)
        return client

    def web(self, name, **options):
        client = self.open(**options)
        client.join(name, features=LANE)
        return client

    def raw(self, data=b""):
        connection = socket.create_connection(self.address, PATIENCE_S)
        self.addCleanup(connection.close)
        connection.sendall(data)
        return connection

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE_S)
        self.addCleanup(connection.close)
        connection.request(method, path, headers={k.replace("_", "-"): headers[k] for k in headers})
        response = connection.getresponse()
        return response.status, response.read(), response.headers

    def names(self):
        return sorted(player["name"] for player in self.server.ask("/Players")["players"])

    def assert_ends(self, number, action):
        with self.assertRaises(Disconnected) as caught:
            action()
        self.assertEqual(caught.exception.number, number)
        return caught.exception.farewell

    def assert_will_not_start(self, words, *settings):
        options = [part for one in ("Web:uPort=0", *settings) for part in ("--set", one)]
        result = run(
            "gatherd", "--data-dir", self.scratch / "data", "--set", "GameServer:uPort=0", *options
        )
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(words, result.stdout + result.stderr)


class Playing(WebTest):
    def test_it_is_off_until_it_has_a_port_and_then_on_loopback(self):
        self.assertEqual(self.start_server(folder="other").ask("/Status")["webPort"], 0)
        self.serve()
        line = f"http://127.0.0.1:{self.address[1]}/, for this machine only"
        wait_until(lambda: line in self.server.log(), "the address in the log")

    def test_a_web_player_and_a_native_one_share_a_world(self):
        self.serve()
        bot, client = self.join(self.server, "Cee"), self.web("Web")
        me = client.welcome["playerId"]
        self.assertEqual(client.welcome["features"] & LANE, 0)
        slot = client.expect("playerEntered", playerId=bot.id)["slot"]

        client.send(record("chat", text="from the web"))
        bot.expect("chat", playerId=me, text="from the web")
        bot.send("chat", text="from C")
        client.expect("chatHeard", playerId=bot.id, text="from C")

        client.move((1500, 0, -1000, 0))
        bot.expect("playerMoved", playerId=me, position=[1.5, 0, -1])
        client.sync_clock()
        bones = turns(BONES, 0.1)

        def pose():
            bot.send("RequestBodyPose", bones=bones, **PLACES)

        def is_seen():
            client.send_body(Body(**PLACES, bones=bones, grips={}))
            bot.send("getStats")  # an answer that is sure to come, unlike the pose
            bot.expect("stats")
            return any(m["type"] == "NotifyBodyPose" and m["playerId"] == me for m in bot.heard)

        wait_until(is_seen, "the bot to see a body")
        self.assertEqual(client.expect("entry", pose, kind=BODY, slot=slot)["path"], "channel1")
        client.close()
        bot.expect("playerLeft", playerId=me)

    def test_the_reason_for_an_end_is_in_the_close_code_too(self):
        self.serve()
        kicked, stopped = self.web("Ann"), self.web("Bob")
        self.server.ask("/Kick", "Ann", "time for bed")
        self.assertIn("time for bed", self.assert_ends(12, kicked.stay)["message"])
        self.server.process.terminate()
        self.assertEqual(self.assert_ends(16, stopped.stay)["reason"], "shutdown")
        self.assertEqual(self.server.process.wait(PATIENCE_S), 0)

    def test_a_message_may_come_in_fragments_and_a_long_burst_loses_nothing(self):
        self.serve()
        client = self.web("Web")
        packet = b"\0" + client._outward.encrypt_with_ad(b"", record("chat", text="in pieces"))
        client.protocol.send_binary(packet[:5], fin=False)
        client.protocol.send_continuation(packet[5:], fin=True)
        client.flush()
        for _ in range(300):
            client.send(frame(3000, bytes(4076)))  # the longest packet
        client.send(record("chat", text="after"))
        heard = [client.expect("chatHeard")["text"] for _ in range(2)]
        self.assertEqual(heard, ["in pieces", "after"])

    def test_datagrams_that_wait_for_a_slow_reader_give_way_to_newer_ones(self):
        self.serve()
        bot, client = self.join(self.server, "Cee"), self.web("Web")

        def ask_without_reading(mark, count):
            for _ in range(count):
                client.send_unreliably(record("clockPing", clientTimeUs=mark))
            client.send(record("chat", text=str(mark)))
            bot.expect("chat", text=str(mark))
            time.sleep(0.2)

        for mark, count in ((1, 1500), (2, 1500), (3, 10), (4, 1)):
            ask_without_reading(mark, count)
        client.expect("chatHeard", text="3")
        newest = record("clockPing", clientTimeUs=4)
        client.expect("clockPong", lambda: client.send_unreliably(newest), clientTimeUs=4)
        marks = [one["clientTimeUs"] for name, one in client._unclaimed if name == "clockPong"]
        self.assertIn(1, marks)
        self.assertNotIn(3, marks)

    def test_it_listens_on_ipv6(self):
        if not has_ipv6():
            self.skipTest("this machine has no IPv6")
        self.serve("Web:sBindAddress=::1")
        self.address = ("::1", self.address[1])
        self.web("Six")
        self.assertIn("[::1]", self.server.ask("/Players")["players"][0]["address"])


class Bots(WebTest):
    def repl(self, url):
        key = self.scratch / "web.key"
        return run("gatherbot", "repl", "--server", url, "--name", "Ann", "--key", key, input="")

    def test_a_bot_plays_through_the_web_port_and_reads_why_it_was_put_out(self):
        self.serve()
        native = self.join(self.server, "Cee")
        self.server.address = f"ws://127.0.0.1:{self.address[1]}"
        ann, bob = self.join(self.server, "Ann"), self.join(self.server, "Bob")
        ann.send("chat", text="over TCP")
        native.expect("chat", playerId=ann.id, text="over TCP")
        self.assertEqual(ann.leave(), 0)
        native.expect("playerLeft", playerId=ann.id)
        self.server.ask("/Kick", "Bob")
        bob.expect("disconnected", reason="kicked")

    def test_a_swarm_is_served(self):
        self.serve()
        flags = ["--bots", 10, "--scenario", "crowd", "--seconds", 1, "--json"]
        url = f"ws://localhost:{self.address[1]}/ws"
        result = run("gatherbot", "load", "--server", url, "--key", self.scratch / "key", *flags)
        report = json.loads(result.stdout)
        self.assertEqual((report["connected"], report["errors"]), (10, 0))
        self.assertGreater(report["posesReceived"], 0)

    def test_a_wrong_address_is_explained(self):
        self.serve()
        place = f"127.0.0.1:{self.address[1]}"
        for url, words in (
            (f"ws://{place}/other", "404 Not Found"),
            (f"wss://{place}", "no other scheme"),
            ("ws://127.0.0.1:70000", "from 1 to 65535"),
        ):
            result = self.repl(url)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(words, result.stdout + result.stderr)


class SpaceFiles(WebTest):
    WORLD = Path(__file__).parents[2] / "config/world"

    def statuses(self, *paths):
        return [self.get("/spaces/" + path)[0] for path in paths]

    def test_the_built_in_world_gives_its_mesh_and_nothing_else(self):
        self.serve()
        lodge = (self.WORLD / "lodge.gltf").read_bytes()
        self.assertEqual(self.get("/spaces/lodge.gltf")[:2], (200, lodge))
        self.assertEqual(self.statuses("spaces.json", ""), [404, 404])

    def test_a_scene_brings_the_files_that_it_names_until_a_reload_drops_it(self):
        world = shutil.copytree(self.WORLD, self.scratch / "world")
        (world / "art").mkdir()
        uris = ["a%20wall.png", "../art/./b.bin", "../spaces.json", "x.html", "../../out.bin"]
        (world / "art/lodge.gltf").write_text(json.dumps(
            {"asset": {"version": "2.0"}, "images": [{"uri": uri} for uri in uris]}))
        for name in ("a wall.png", "b.bin", "x.html", "secret.glb", "../../out.bin"):
            (world / "art" / name).write_text("x")
        plain = (world / "spaces.json").read_text()
        (world / "spaces.json").write_text(
            plain.replace('"collisionMesh"', '"scene": "./art/lodge.gltf", "collisionMesh"'))
        self.serve(f"Content:sFolder={world}")
        self.assertEqual(self.statuses("art/lodge.gltf", "art/a%20wall.png", "art/b.bin"), [200] * 3)
        self.assertEqual(self.statuses("spaces.json", "art/x.html", "art/secret.glb",
                                       "../out.bin", "out.bin"), [404] * 5)
        (world / "spaces.json").write_text(plain)
        self.server.ask("/Reload")
        self.assertEqual(self.statuses("lodge.gltf", "art/lodge.gltf", "art/b.bin"), [200, 404, 404])


class Assets(WebTest):
    def setUp(self):
        super().setUp()
        self.assets = self.scratch / "assets"
        (self.assets / "avatars").mkdir(parents=True)
        self.model = os.urandom(1_000_001)
        (self.assets / "avatars/Zoë 1.VRM").write_bytes(self.model)
        self.path = "/assets/avatars/Zo%C3%AB%201.VRM"

    def test_a_file_arrives_whole_and_is_cached_until_it_changes(self):
        self.serve(f"Web:sAssets={self.assets}")
        status, body, headers = self.get(self.path + "?v=2")
        self.assertEqual((status, headers["Content-Type"]), (200, "model/gltf-binary"))
        self.assertEqual(body, self.model)
        self.assertEqual(self.get(self.path, "HEAD")[2]["Content-Length"], str(len(self.model)))
        self.assertEqual(self.get(self.path, If_None_Match=headers["ETag"])[0], 304)
        (self.assets / "avatars/Zoë 1.VRM").write_bytes(b"")
        self.assertEqual(self.get(self.path, If_None_Match=headers["ETag"])[:2], (200, b""))
        self.assertEqual(self.get(self.path, "POST")[0], 405)

    def test_nothing_else_can_be_reached(self):
        (self.assets / ".git").mkdir()
        for name in ("../outside.json", ".hidden.json", ".git/a.json", "world.db", "site.pem"):
            (self.assets / name).write_text("private")
        (self.assets / "link.json").symlink_to(self.scratch / "outside.json")
        (self.assets / "up").symlink_to(self.scratch)
        (self.assets / "folder.json").mkdir()
        os.mkfifo(self.assets / "pipe.json")
        self.serve(f"Web:sAssets={self.assets}")
        for path in (
            *("../outside.json", "%2e%2e/outside.json", "avatars/..%2f..%2foutside.json"),
            *(".hidden.json", "%2ehidden.json", ".git/a.json", "world.db", "site.pem"),
            *("link.json", "up/outside.json", "folder.json", "pipe.json", "avatars/", ""),
            *(f"{self.scratch}/outside.json", "a" * 5000 + ".json"),
        ):
            self.assertEqual(self.get(f"/assets/{path}")[0], 404, path)

    def test_with_no_folder_there_are_no_files(self):
        self.serve()
        (self.scratch / "a.json").write_text("private")
        self.assertEqual(self.get(f"/assets/{self.scratch}/a.json")[0], 404)

    def test_a_folder_that_is_missing_or_holds_the_world_is_refused(self):
        self.assert_will_not_start("No such file", f"Web:sAssets={self.scratch}/none")
        self.assert_will_not_start("which is private", f"Web:sAssets={self.scratch}")

    def test_other_origins_are_refused_unless_listed(self):
        self.serve(f"Web:sAssets={self.assets}", "Web:sOrigins=https://Game.example/, http://b:80")
        for origin in ("https://game.example", "http://b", "http://localhost"):
            self.open(headers=[("Origin", origin)]).upgrade()
        for origin, named in (
            ("https://other.example", "localhost"),
            ("https://game.example.org", "localhost"),
            ("http://localhost:81", "localhost"),
            ("null", "localhost"),
            ("http://rebound.example", "rebound.example"),
        ):
            with self.assertRaisesRegex(Refused, "403", msg=origin):
                self.open(headers=[("Origin", origin)], named=named).upgrade()
        self.assertEqual(self.get(self.path, Origin="https://other.example")[0], 403)
        headers = self.get(self.path, Origin="https://game.example")[2]
        self.assertEqual(headers["Access-Control-Allow-Origin"], "*")


class Proxies(WebTest):
    def address_of(self, name, *forwarded):
        self.web(name, headers=[("X-Forwarded-For", value) for value in forwarded])
        players = self.server.ask("/Players")["players"]
        return next(player["address"] for player in players if player["name"] == name)

    def test_only_what_named_proxies_wrote_is_believed(self):
        self.serve("Web:sProxies=127.0.0.1, 10.0.0.0/8")
        self.assertEqual(self.address_of("Ann", "192.0.2.1"), "192.0.2.1")
        self.assertEqual(self.address_of("Bob", "192.0.2.9, 2001:db8::1, 10.1.1.1"), "2001:db8::1")
        self.assertEqual(self.address_of("Cy", "192.0.2.9", "192.0.2.3"), "192.0.2.3")
        self.assertRegex(self.address_of("Di", "192.0.2.9, unknown"), r"^127\.0\.0\.1:")
        self.server.ask("/BanAddress", "192.0.2.64/26", "1h")
        self.assert_ends(8, lambda: self.address_of("Ed", "192.0.2.70"))
        headers = [("X-Forwarded-For", "192.0.2.1"), ("Origin", "https://play.example")]
        self.open(headers=headers, named="play.example").upgrade()

    def test_a_tunnel_is_not_believed_and_has_none_of_loopbacks_exemptions(self):
        self.serve("Access:uMaxPerAddress=1")
        self.join(self.server, "Native")
        self.assertRegex(self.address_of("Ann", "192.0.2.1"), r"^127\.0\.0\.1:")
        self.assert_ends(5, lambda: self.web("Bob"))
        self.join(self.server, "Local")


class Tls(WebTest):
    def make_certificate(self, name, kind):
        chain, key = self.scratch / f"{name}.pem", self.scratch / f"{name}.key"
        subprocess.run(
            ["openssl", "req", "-x509", "-nodes", "-newkey", *kind.split(), "-subj", f"/CN={name}"]
            + ["-addext", "subjectAltName=DNS:play.example", "-out", chain, "-keyout", key],
            check=True,
            capture_output=True,
        )
        return chain, key, {"tls": ssl.create_default_context(cafile=chain), "named": "play.example"}

    def test_a_new_certificate_is_taken_up_and_a_broken_one_is_not(self):
        chain, key, old = self.make_certificate("old", "ec -pkeyopt ec_paramgen_curve:P-256")
        new_chain, new_key, new = self.make_certificate("new", "rsa:2048")
        self.assert_will_not_start("needs both", f"Web:sCertificate={chain}")
        (self.scratch / "assets").mkdir()
        model = os.urandom(500_000)
        (self.scratch / "assets/a.glb").write_bytes(model)
        self.serve(
            f"Web:sCertificate={chain}", f"Web:sKey={key}", f"Web:sAssets={self.scratch}/assets"
        )
        silent, plain = self.raw(), self.raw(b"GET / HTTP/1.1\r\n\r\n")
        ann = self.web("Ann", headers=[("Origin", "https://play.example")], **old)

        new_chain.replace(chain)
        halfway = self.server.ctl("/Reload")
        self.assertIn("does not hold the key", halfway.stdout + halfway.stderr)
        self.web("Bob", **old)

        new_key.replace(key)
        self.server.ask("/Reload")
        self.web("Cy", **new).send(record("chat", text="renewed"))
        ann.expect("chatHeard", text="renewed")
        with new["tls"].wrap_socket(self.raw(), server_hostname="play.example") as secure:
            secure.sendall(b"GET /assets/a.glb HTTP/1.1\r\nHost: play.example\r\n\r\n")
            response = http.client.HTTPResponse(secure)
            response.begin()
            self.assertEqual(response.read(), model)
        wait_until(lambda: is_closed(silent) and is_closed(plain), "the others to be closed")


class Misbehaving(WebTest):
    def test_a_message_that_is_no_packet_ends_the_connection(self):
        self.serve()

        def endless(protocol):
            protocol.send_binary(bytes(4000), fin=False)
            protocol.send_continuation(bytes(4000), fin=False)

        for misbehave in (
            lambda protocol: protocol.send_binary(b"\1" + bytes(4097)),
            lambda protocol: protocol.send_binary(b"\2abc"),
            lambda protocol: protocol.send_binary(b"\0"),
            lambda protocol: protocol.send_text(b"hello"),
            endless,
        ):
            client = self.open()
            client.upgrade()
            misbehave(client.protocol)
            client.flush()
            self.assert_ends(2, client.stay)

    def test_a_flood_is_dropped(self):
        self.serve()
        client = self.web("Web")
        for _ in range(30):
            client.send(frame(3000, b"") * 1000)
        self.assert_ends(13, client.stay)

    def serve_a_big_file(self):
        (self.scratch / "assets").mkdir()
        with open(self.scratch / "assets/big.bin", "wb") as big:
            big.truncate(64 << 20)
        self.serve(f"Web:sAssets={self.scratch}/assets")
        return b"GET /assets/big.bin HTTP/1.1\r\nHost: a\r\n\r\n"

    def test_a_stalled_download_with_more_to_say_causes_no_busy_loop(self):
        request = self.serve_a_big_file()
        pipelined, late, half_closed = self.raw(request * 3), self.raw(request), self.raw(request)
        for connection in (pipelined, late, half_closed):
            self.assertEqual(connection.recv(12), b"HTTP/1.1 200")
        late.sendall(request)
        half_closed.shutdown(socket.SHUT_WR)

        def cpu_ticks():
            fields = Path(f"/proc/{self.server.process.pid}/stat").read_text().split()
            return int(fields[13]) + int(fields[14])

        before = cpu_ticks()
        time.sleep(1)
        self.assertLess(cpu_ticks() - before, 15)

    def test_the_slow_and_the_silent_are_closed_while_others_play(self):
        request = self.serve_a_big_file()
        bot, honest = self.join(self.server, "Cee"), self.web("Honest")
        crowd = [self.raw() for _ in range(200)]
        stalled = self.raw(request)
        oversized = self.raw(b"GET / HTTP/1.1\r\nCookie: " + b"a" * 20_000)
        dripping = self.raw(b"GET / HTTP/1.1\r\nCookie: ")
        half_open = self.open()
        half_open.upgrade()
        self.web("Deaf")
        self.assertGreaterEqual(sum(map(is_closed, crowd)), len(crowd) - 128)

        descriptors = f"/proc/{self.server.process.pid}/fd"

        def has_file_open():
            listing = subprocess.run(["ls", "-l", descriptors], capture_output=True, check=False)
            return b"big.bin" in listing.stdout

        self.assertTrue(has_file_open(), stalled)

        def are_all_gone():
            honest.sync_clock()
            time.sleep(0.2)
            if not is_closed(dripping):
                dripping.send(b"a")
                return False
            return self.names() == ["Cee", "Honest"] and not has_file_open()

        wait_until(are_all_gone, "the server to close them")
        self.assertTrue(all(map(is_closed, [*crowd, oversized, half_open.socket])))
        self.assertRegex(self.server.log(), r"Deaf.*timeout")
        honest.send(record("chat", text="still here"))
        bot.expect("chat", text="still here")
