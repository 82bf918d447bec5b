"""Worlds that share a PostgreSQL database: travelling between them, and operating them as one."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import test_api
from gates import content_with_gates
from harness import EndToEnd, run, wait_until
from postgres import OnPostgres
from stock_websocket import Refused, WebClient

SCRIPT = """
gather.rpc("go", function(player, args)
  player:transfer(args.world, args.arrival)
end)
gather.on("transferFailed", function(event)
  event.player:notify(event.world .. " " .. event.reason)
end)
"""


class Worlds(OnPostgres):
    def world(self, name, *settings, doors=(), content=None):
        if doors:
            content = content_with_gates(self.scratch / f"{name}-content", *doors)
            (content / "scripts").mkdir()
            (content / "scripts/main.lua").write_text(SCRIPT, encoding="utf-8")
        arguments = ["--content", content] if content else []
        server = self.start_server(*settings, folder=name, arguments=arguments)
        wait_until(lambda: name in self.counts(server), "the world to list itself")
        return server

    @staticmethod
    def counts(server):
        return {world["name"]: world["players"] for world in server.ask("/Worlds")["worlds"]}

    def enter(self, server, name, *arguments):
        player = self.join(server, name, *arguments)
        player.expect("placed")
        player.expect("synced")
        return player

    def arrive(self, player, world):
        """Returns where they were placed."""
        player.expect("welcome", world=world, playerId=player.id)
        player.expect("synced")
        return player.expect("placed", cause="join")

    @staticmethod
    def use_door(player, name, **fields):
        door = player.expect("fixtureEntered", name=name)
        player.send("useDoor", fixtureId=door["fixtureId"], **fields)

    def bag(self, server, name):
        return server.ask("/Inspect", name)["inventory"]


class Travel(Worlds):
    def test_a_player_goes_with_their_bag_and_their_pin_stays_that_of_home(self):
        north, south = self.world("north"), self.world("south")
        ann, bob = self.enter(north, "Ann"), self.enter(north, "Bob")
        north.ask("/Give", "Ann", "logs", 3)
        north.ask("/Teleport", "Ann", 40, 0, 40)
        bag, pins = self.bag(north, "Ann"), (self.scratch / "Ann.key.pins").read_text()
        self.assertEqual(north.ask("/Transfer", "Ann", "South")["world"], "south")
        ann.expect("transfer", world="south", address=south.address)
        self.assertEqual(self.arrive(ann, "south")["position"], [0, 0, 0])
        bob.expect("playerLeft", playerId=ann.id)
        self.assertEqual(self.bag(south, "Ann"), bag)
        self.assertEqual(self.counts(north), {"north": 1, "south": 1})

        north.ask("/Transfer", "Ann", "north")
        self.arrive(ann, "north")
        self.assertEqual(ann.leave(), 0)
        self.assertNotIn("disconnected", [line["type"] for line in ann.heard])
        self.assertEqual((self.scratch / "Ann.key.pins").read_text(), pins)

    def test_a_door_and_a_script_name_a_place_in_the_other_world(self):
        lodge = {"world": "south", "space": "lodge", "position": {"x": 1, "z": 2}}
        north = self.world("north", doors=[lodge])
        self.world("south", doors=["north"])
        ann = self.enter(north, "Ann")
        self.use_door(ann, "south", requestId=7)
        ann.expect("requestDone", requestId=7)
        placed = self.arrive(ann, "south")
        self.assertEqual((placed["space"], placed["position"]), ("lodge", [1, 0, 2]))
        for world, arrival, position in [
            ("north", {"x": 5, "z": 6}, [5, 0, 6]),
            ("south", {"space": "cellar", "x": 5, "z": 6}, [0, 0, 0]),
        ]:
            ann.send("call", name="go", args={"world": world, "arrival": arrival})
            self.assertEqual(self.arrive(ann, world)["position"], position)

    def test_a_player_stays_and_reads_why(self):
        north = self.world("north", doors=["full", "nowhere"])
        full, dead = self.world("full", "GameServer:uMaxPlayerCount=1"), self.world("dead")
        self.enter(full, "Bob")
        ann = self.enter(north, "Ann")
        self.use_door(ann, "full", requestId=1)
        refusal = ann.expect("requestRefused", request="useDoor", reason="full", requestId=1)
        self.assertEqual(refusal["message"], "The world full is full.")
        ann.expect("notice", text="full full")
        self.use_door(ann, "nowhere")
        ann.expect("requestRefused", request="useDoor", reason="down")
        dead.stop(signal.SIGKILL)
        self.assertIn("The world dead", north.ctl("/Transfer", "Ann", "dead").stderr)
        ann.expect("requestRefused", request="transfer", reason="down")
        self.assertNotIn("transfer", [line["type"] for line in ann.heard])

    def test_one_who_cannot_get_in_comes_back_to_where_they_stood(self):
        with closing(socket.socket(socket.AF_INET, socket.SOCK_DGRAM)) as silent:
            silent.bind(("127.0.0.1", 0))
            north = self.world("north", "GameServer:uMaxPlayerCount=1")
            self.world("locked", "GameServer:sPassword=secret")
            self.world("hidden", f"GameServer:sAddress=127.0.0.1:{silent.getsockname()[1]}")
            ann = self.enter(north, "Ann")
            north.ask("/Teleport", "Ann", 4, 0, 5)
            for world, reason in ("locked", "password"), ("hidden", "unreachable"):
                north.ask("/Transfer", "Ann", world)
                self.assertEqual(self.arrive(ann, "north")["position"], [4, 0, 5])
                refusal = ann.expect("requestRefused", request="transfer", reason=reason)
                self.assertIn(world, refusal["message"])
        self.assertEqual(ann.leave(), 0)

    def test_a_world_keeps_the_items_that_it_does_not_know(self):
        self.assertEqual(run("gatherd", "--new", self.scratch / "small").returncode, 0)
        (self.scratch / "small/game.json").write_text('{"bagSize": 2}', encoding="utf-8")
        north, small = self.world("north"), self.world("small", content=self.scratch / "small")
        ann = self.enter(north, "Ann")
        ann.send("equipItem", itemId="bronze_sword", requestId=1)
        ann.expect("requestDone", requestId=1)
        before = north.ask("/Inspect", "Ann")
        small.ask("/Transfer", "Ann", "small")
        self.arrive(ann, "small")
        ann.send("move", position=[1, 0, 1])
        small.ask("/Transfer", "Ann", "north")
        self.arrive(ann, "north")
        after = north.ask("/Inspect", "Ann")
        for part in "inventory", "equipment", "bank", "skills":
            self.assertEqual(after[part], before[part])

    def test_a_player_goes_to_a_friends_instance_or_the_fullest_with_room(self):
        hub = self.world("hub", doors=["wood"])
        settings = "GameServer:sInstanceOf=wood", "GameServer:uMaxPlayerCount=2"
        _, second = self.world("wood-1", *settings), self.world("wood-2", *settings)
        dan = self.enter(second, "Dan")
        ann, bob, cy = (self.enter(hub, name) for name in ("Ann", "Bob", "Cy"))
        for player, world in (ann, "wood-2"), (bob, "wood-1"):
            self.use_door(player, "wood")
            self.arrive(player, world)
        bob.send("travelWith", playerId=dan.id)
        bob.expect("requestRefused", request="travelWith", reason="full")

        hub.ask("/Teleport", "Ann", 7, 0, 7)
        ann.send("travelWith", playerId=bob.id)
        self.assertEqual(self.arrive(ann, "wood-1")["position"], [7, 0, 7])
        dan.send("block", playerId=ann.id)
        dan.expect("blockUpdated")
        ann.send("travelWith", playerId=dan.id, requestId=1)
        ann.expect("requestDone", requestId=1)

        cy.send("travelWith", playerId=dan.id, requestId=1)
        cy.expect("requestDone", requestId=1)
        self.use_door(cy, "wood")
        self.arrive(cy, "wood-2")
        self.assertEqual(self.counts(hub), {"hub": 0, "wood-1": 2, "wood-2": 2})

    def test_a_page_of_one_world_may_follow_to_another(self):
        north = self.world("north", "Web:uPort=0")
        south = self.world("south", "Web:uPort=0")
        self.world("far", "Web:uPort=0", "Web:sAddress=https://far.example")
        self.world("plain")
        ports = [server.ask("/Status")["webPort"] for server in (north, south)]
        ann = self.enter(SimpleNamespace(address=f"ws://127.0.0.1:{ports[0]}"), "Ann")
        self.assertNotEqual(north.ctl("/Transfer", "Ann", "plain").returncode, 0)
        ann.expect("requestRefused", reason="unreachable")
        north.ask("/Transfer", "Ann", "south")
        self.arrive(ann, "south")

        def admits(port, origin):
            with closing(WebClient(("127.0.0.1", port), [("Origin", origin)])) as client:
                try:
                    client.upgrade()
                except Refused:
                    return False
            return True

        for own, other in ports, reversed(ports):
            wait_until(lambda own=own: admits(own, "https://far.example"), "the newest world")
            self.assertTrue(admits(own, f"http://localhost:{other}"))
            self.assertFalse(admits(own, "http://localhost:81"))
            self.assertFalse(admits(own, f"http://other.example:{other}"))

    def test_bots_travel_while_they_work(self):
        north = self.world("north", doors=["south"])
        self.world("south", doors=["north"])
        options = "--bots 6 --scenario market --travel 0.5 --seconds 3 --warmup 0 --json --quiet"
        result = run("gatherbot", "load", "--server", north.address, *options.split())
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(json.loads(result.stdout)["journeys"], 0)


class Operating(Worlds):
    def setUp(self):
        super().setUp()
        self.north = self.world("north", "Api:uPort=0")
        self.south = self.world("south", "Api:uPort=0")
        self.ann = self.enter(self.south, "Ann")

    def logs(self):
        bag = self.bag(self.north, "Ann")
        return sum(cell["quantity"] for cell in bag if cell["itemId"] == "logs")

    def test_commands_reach_a_player_in_another_world(self):
        north, ann = self.north, self.ann
        self.assertIn("Ann", north.ctl("/Give", "Ann", "logs", 2).stdout)
        ann.expect("bagUpdated", itemId="logs")
        self.assertEqual(self.logs(), 2)
        self.assertRegex(north.ctl("/Give Ann lgos").stderr, 'Did you mean "logs"')
        self.assertEqual(north.ask("/Export", "Ann")["name"], "Ann")
        north.ask("/Say", "Hello all")
        ann.expect("chat", playerId=0, text="Hello all")
        north.ask("/Mute", "Ann")
        ann.send("chat", text="Hi")
        ann.expect("requestRefused", reason="muted")
        north.ask("/Kick", "Ann", "Go away")
        self.assertIn("Go away", ann.expect("disconnected", reason="kicked")["message"])

    def test_a_ban_holds_in_every_world_until_any_lifts_it(self):
        self.north.ask("/Ban", "Ann")
        self.ann.expect("disconnected", reason="banned")
        wait_until(lambda: self.north.ask("/Bans")["bans"], "the ban")
        self.connect(self.north, "Ann").expect("disconnected", reason="banned")
        self.north.ask("/Unban", "Ann")
        wait_until(lambda: not self.south.ask("/Bans")["bans"], "its end")
        ann = self.enter(self.south, "Ann")
        self.north.ask("/BanAddress", "127.0.0.1")
        ann.expect("disconnected", reason="banned")

    def test_tokens_invites_and_reports_are_shared_even_if_a_notification_is_lost(self):
        bob = self.enter(self.north, "Bob")
        for reporter, other in (self.ann, bob), (bob, self.ann):
            reporter.send("report", playerId=other.id, reason="Rude")
            reporter.expect("reportFiled")
        self.south.process.send_signal(signal.SIGSTOP)
        self.database.run("SELECT pg_terminate_backend(pid) FROM leases WHERE world = 'south'")
        token = self.north.ask("/ApiToken", "shop")["token"]
        self.north.ask("/Invite")
        self.south.process.send_signal(signal.SIGCONT)
        backend = test_api.Backend(self.south, token)
        wait_until(lambda: backend.command("Status")[0] == 200, "the token")
        wait_until(lambda: self.south.ask("/Invites")["invites"], "the invite")
        for world in self.north, self.south:
            wait_until(lambda w=world: len(w.ask("/Reports")["reports"]) == 2, "both reports")
        self.north.ask("/RevokeApiToken", "shop")
        wait_until(lambda: backend.command("Status")[0] == 401, "its end")

    def test_a_grant_with_a_key_happens_once_wherever_it_is_sent(self):
        north = test_api.Backend(self.north)
        south = test_api.Backend(self.south, north.token)
        wait_until(lambda: south.command("Status")[0] == 200, "the token")
        with ThreadPoolExecutor(5) as pool:
            for key, world in enumerate(["north", "south"] * 3):
                journey = pool.submit(self.north.ask, "/Transfer", "Ann", world)
                grants = [
                    pool.submit(backend.command, "Give", "Ann", "logs", key=str(key))
                    for backend in (north, south) * 2
                ]
                answers = [grant.result() for grant in grants]
                self.assertEqual({status for status, _ in answers}, {200}, answers)
                journey.result()
                self.arrive(self.ann, world)
        self.assertEqual(self.logs(), 6)
        self.assertIn("playerTransferred", [event["type"] for event in north.events()])

    def test_a_drain_moves_everyone_and_those_who_come_later(self):
        bob = self.enter(self.south, "Bob")
        self.assertIn("south is this world", self.south.ctl("/Drain", "south").stderr)
        self.north.ask("/Set", "uMaxPlayerCount", 1)
        answer = self.south.ask("/Drain")
        self.assertEqual((answer["moved"], answer["stayed"]), (1, 1))
        self.north.ask("/Set", "uMaxPlayerCount", 9)
        self.assertEqual(self.south.ask("/Drain", "north")["stayed"], 0)
        for player in self.ann, bob, self.join(self.south, "Cy"):
            player.expect("welcome", world="north")
        self.assertIn("is closing", self.north.ctl("/Transfer", "Ann", "south").stderr)
        self.south.ask("/Drain", "cancel")
        wait_until(lambda: self.north.ctl("/Transfer", "Ann", "south").returncode == 0, "room")


class Alone(EndToEnd):
    def test_a_world_on_sqlite_lists_itself_and_its_doors_lead_nowhere(self):
        content = content_with_gates(self.scratch / "content", "south")
        server = self.start_server(arguments=["--content", content])
        ann = self.join(server, "Ann")
        Worlds.use_door(ann, "south")
        ann.expect("requestRefused", request="useDoor", reason="down")
        (world,) = server.ask("/Worlds")["worlds"]
        self.assertEqual((world["address"], world["players"]), (server.address, 1))
        self.assertIn("Storage:sDatabase", server.ctl("/Transfer", "Ann", "south").stderr)
