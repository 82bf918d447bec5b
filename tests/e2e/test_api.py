"""The backend API and the event feed. Every response is checked against docs/openapi.json."""

import http.client
import json
import shutil
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import jsonschema
from harness import PATIENCE_S, ROOT, EndToEnd, run, wait_until

OPENAPI = json.loads((ROOT / "docs/openapi.json").read_text())


class Backend:
    def __init__(self, server, token=None):
        self.port = server.ask("/Status")["apiPort"]
        self.token = token or server.ask("/ApiToken", "shop")["token"]

    def request(self, method, target, body=None, headers=None):
        """Returns the status and the JSON."""
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_S)) as link:
            link.request(method, target, body, headers)
            response = link.getresponse()
            answer = json.loads(response.read())
        operation = OPENAPI["paths"].get(target.split("?")[0], {}).get(method.lower())
        if operation:
            described = operation["responses"][str(response.status)]
            schema = described["content"][response.getheader("Content-Type")]["schema"]
            jsonschema.validate(answer, {**schema, "components": OPENAPI["components"]})
        return response.status, answer

    def command(self, *words, key=None, headers=None):
        headers = {**(headers or {}), **({} if key is None else {"Idempotency-Key": key})}
        return self.request("POST", "/v1/commands", json.dumps({"command": words}), headers)

    def page(self, after):
        return self.request("GET", f"/v1/events?after={after}&limit=3")

    def events(self, after=0):
        events = []
        while True:
            status, page = self.page(after)
            assert status == 200, page
            events += page["events"]
            after = page["cursor"]
            if after == page["latestCursor"]:
                return events


def coins_of(server):
    bag = server.ask("/Inspect", "Ann")["inventory"]
    return sum(stack["quantity"] for stack in bag if stack["itemId"] == "coins")


class WithBackend(EndToEnd):
    def setUp(self):
        super().setUp()
        self.server = self.start_server("Api:uPort=0")
        self.ann = self.join(self.server, "Ann")
        self.api = Backend(self.server)

    def start_again(self):
        self.server = self.start_server("Api:uPort=0")
        self.api = Backend(self.server, self.api.token)

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.server.folder.glob("gatherd.db*"))


class Commands(WithBackend):
    def test_each_kind_of_failure_has_its_status(self):
        moderator = Backend(self.server, self.server.ask("/ApiToken", "m", "moderator")["token"])
        for answer, status in [
            (self.api.command("Status"), 200),
            (self.api.command("Export", "Ann", key="a list"), 200),
            (self.api.command("Nonsense"), 400),
            (self.api.command("Give", "Ann", "logs", "many"), 400),
            (self.api.command("Give", "Ann", "logs", 3), 400),
            (self.api.command("Give", "Ann\0x", "logs"), 400),
            (self.api.command("Status", key=""), 400),
            (self.api.request("POST", "/v1/commands", ""), 400),
            (self.api.request("POST", "/v1/commands", '{"command":["Status"]} x'), 400),
            (self.api.request("GET", "/v1/events?aftr=1"), 400),
            (Backend(self.server, "wrong").command("Status"), 401),
            (Backend(self.server, "wrong").page(0), 401),
            (moderator.command("Give", "Ann", "logs"), 403),
            (moderator.page(0), 403),
            (self.api.command("ApiToken", "root", "operator"), 403),
            (self.api.command("Give", "Bob", "logs"), 404),
            (self.api.request("GET", "/v2"), 404),
            (self.api.request("GET", "/v1/commands"), 405),
            (self.api.command("Status", headers={"Transfer-Encoding": "chunked"}), 411),
            (self.api.command("Say", "x" * 100000), 413),
            (self.api.command("Give", "Ann", "logs", "1000000"), 422),
        ]:
            self.assertEqual(answer[0], status, answer)

    def test_a_token_is_shown_once_and_can_be_revoked(self):
        self.server.ask("/Set", "Api:uRequestsPerSecond", "1")
        wait_until(lambda: self.api.command("Status")[0] == 429, "the limit")
        self.server.ask("/RevokeApiToken", self.api.token)
        self.assertEqual(self.api.command("Status")[0], 401)
        self.assertNotIn(self.api.token, self.server.log() + str(self.server.ask("/Audit")))
        self.assertNotIn(self.api.token.encode(), self.stored_bytes())

    def test_a_receipt_keeps_no_secret(self):
        for words, secret in [(("ApiToken", "second"), "token"), (("Invite",), "invite")]:
            first = self.api.command(*words, key=secret)[1]
            self.assertNotIn(first.pop(secret).encode(), self.stored_bytes())
            self.assertEqual(self.api.command(*words, key=secret), (200, first))

    def test_retries_that_race_give_once_and_another_command_is_refused(self):
        before = coins_of(self.server)
        upgrade = {"Connection": "Upgrade", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQAAP__"}

        def give(number):
            headers = upgrade if number % 2 else {}
            return self.api.command("Give", "Ann", "coins", "3", key="order 1", headers=headers)

        with ThreadPoolExecutor(16) as pool:
            answers = list(pool.map(give, range(32)))
        self.assertEqual(answers, [(200, answers[0][1])] * 32)
        other = self.api.command("Give", "Ann", "coins", "4", key="order 1")
        self.assertEqual(other[1]["code"], "keyReused")
        self.assertEqual(coins_of(self.server), before + 3)

    def test_grants_that_are_retried_across_kills_give_once(self):
        before = coins_of(self.server)
        orders = [f"order {number}" for number in range(90)]
        done = set()

        def give(order):
            try:
                if self.api.command("Give", "Ann", "coins", "1", key=order)[0] == 200:
                    done.add(order)
            except (OSError, http.client.HTTPException):
                return
            if len(done) >= kill_at:
                self.server.process.kill()

        for kill_at in (20, 40, 60, len(orders) + 1):
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(give, orders))
            self.server.stop(signal.SIGKILL)
            self.start_again()
            self.assertGreaterEqual(coins_of(self.server), before + len(done))
        self.assertEqual(coins_of(self.server), before + len(orders))
        grants = [event for event in self.api.events() if event.get("cause") == "give"]
        self.assertEqual(len(grants), len(orders))

    def test_a_body_that_never_ends_holds_up_nobody(self):
        with socket.create_connection(("127.0.0.1", self.api.port), PATIENCE_S) as slow:
            slow.sendall(b"POST /v1/commands HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n{")
            self.assertEqual(self.api.command("Status")[0], 200)
            self.assertIn(b" 408 ", slow.recv(4096))


class Feed(WithBackend):
    def test_it_tells_what_happened_in_order_and_forgets_the_erased(self):
        self.api.command("Give", "Ann", "logs", "3", key="gift")
        self.api.command("Ban", "Ann", "1h")
        self.api.command("Unban", "Ann")
        events = [event for event in self.api.events() if event.get("cause") != "starterKit"]
        self.assertEqual(
            [event["type"] for event in events],
            "serverStarted playerCreated playerJoined itemChanged playerBanned playerLeft "
            "playerUnbanned".split(),
        )
        self.assertEqual((events[3]["name"], events[3]["quantity"]), ("Ann", 3))
        self.assertEqual(len(self.server.ask("/Export", "Ann")["events"]), 5)

        self.api.command("Erase", "Ann", "confirm")
        left = self.api.events()
        self.assertEqual([event["type"] for event in left], ["serverStarted", "playerErased"])
        self.assertEqual(self.api.events(events[3]["id"]), left[1:])
        self.assertEqual(self.api.command("Give", "Ann", "logs", "3", key="gift"), (200, {}))

    def test_a_cursor_outlasts_a_restart_but_not_a_restore(self):
        backup = self.scratch / "copy.db"
        shutil.copy(self.server.ask("/Backup")["path"], backup)
        kept = self.api.events()[-1]["id"]
        self.api.command("Give", "Ann", "coins")
        undone = self.api.events()[-1]["id"]
        self.server.stop()
        self.start_again()
        self.assertEqual(self.api.page(undone)[0], 200)
        self.server.stop()
        restore = run("gatherd", "--data-dir", self.server.folder, "--restore", backup)
        self.assertEqual(restore.returncode, 0, restore.stderr)
        self.start_again()
        for _ in range(3):
            self.api.command("Give", "Ann", "coins")
        self.assertEqual(self.api.page(undone)[0], 409)
        self.assertEqual(len(self.api.events(kept)), 4)

    def test_a_reader_learns_that_it_has_fallen_behind(self):
        self.server.stop()
        year_s = 366 * 86400
        with closing(sqlite3.connect(self.server.folder / "gatherd.db")) as database, database:
            for log in ("events", "item_changes"):
                database.execute(f"UPDATE {log} SET unix_s = unix_s - {year_s}")
            database.execute(f"UPDATE log_epochs SET epoch_s = epoch_s - {year_s}")
        self.start_again()
        self.api.command("Give", "Ann", "coins")
        self.assertEqual(self.api.page(0)[0], 200)  # old by the wall clock alone
        self.server.stop()
        with closing(sqlite3.connect(self.server.folder / "gatherd.db")) as database, database:
            database.execute(f"UPDATE store_state SET uptime_s = uptime_s + {year_s}")
        self.start_again()
        wait_until(lambda: self.api.page(0)[0] == 410, "the pruning")
        kept = self.api.events(self.api.page(0)[1]["oldestCursor"])
        self.assertEqual([event["type"] for event in kept[:2]], ["serverStarted", "itemChanged"])
        self.assertEqual(self.api.request("GET", "/v1/events")[1]["events"][0], kept[0])
