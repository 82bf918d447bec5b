"""docs/protocol.md is enough: a client on stock libraries plays with the server and a C client."""

import math
from dataclasses import replace

from harness import PATIENCE_S, EndToEnd, wait_until
from stock_blocks import BODY, HANDS
from stock_client import LANE, LANE_AES, Client, Disconnected
from stock_datagrams import ping
from stock_poses import BONES, Body, body_of, hand_pose_of
from stock_records import TYPES, frame, record, varint

STATE_LOST, STATE_DRAWN, STATE_HANDS_ACTIVE, STATE_HAS_HANDS = 1, 2, 4, 8
HOLDS_TOOL = 255

PLACES = {
    "hips": [0.05, 0.9, -0.1],
    "head": [0.1, 1.55, 0.02],
    "hands": {"left": [0.4, 1.1, 0.3], "right": [-0.3, 1.3, 0.5]},
}
GRIP = [0.02, -0.03, 0.1], [0.6, 0, 0, 0.8]
BOT_GRIPS = {"right": {"holds": "tool", "position": GRIP[0], "rotation": GRIP[1]}}


def turns(bones, size):
    """A different rotation for each bone, so that one read in another's place is noticed."""
    rotations = {}
    for number, bone in enumerate(bones, 1):
        parts = [size * math.sin(number * pace) for pace in (1, 2.3, 3.7)] + [1]
        rotations[bone] = [part / math.hypot(*parts) for part in parts]
    return rotations


class StockTest(EndToEnd):
    def setUp(self):
        super().setUp()
        self.server = self.start_server("Gameplay:uTickMs=20", "GameServer:sServerName=Bücherei")
        self.address = ("127.0.0.1", self.server.port)

    def stock(self, name="Py", identity=None, server_key=b"", **login):
        client = Client(self.address, identity, server_key)
        self.addCleanup(client.close)
        client.join(name, **login)
        return client

    def assert_close(self, got, wanted, within, what=None):
        self.assertLessEqual(math.dist(got, wanted), within, (what, got, wanted))


class Joining(StockTest):
    def assert_disconnected(self, number, reason, action):
        with self.assertRaises(Disconnected) as caught:
            action()
        ending = caught.exception
        self.assertEqual((ending.number, ending.farewell.get("reason")), (number, reason))
        return ending.farewell

    def test_a_key_returns_to_its_account_and_its_appearance(self):
        looks = {"avatar": "fox", "heightMm": 1234, "leftHanded": True}
        first = self.stock("Zoë", **looks)
        self.assertEqual(first.welcome["serverName"], "Bücherei")
        again = self.stock("Other", first.identity, first.server_key)
        player = again.expect("playerUpdated", playerId=first.welcome["playerId"], name="Zoë")
        self.assertEqual({name: player[name] for name in looks}, looks)
        self.assert_disconnected(11, "replaced", first.stay)

    def test_a_server_with_another_key_is_not_joined(self):
        with self.assertRaisesRegex(ConnectionError, "pinned"):
            self.stock(server_key=bytes(32))
        self.assertEqual(self.server.ask("/Players")["players"], [])

    def test_an_unknown_version_is_refused_with_the_known_ones(self):
        refusal = self.assert_disconnected(1, "version", lambda: self.stock(version=999))
        self.assertEqual(refusal["lowest"], 2)
        self.assertLess(refusal["highest"], 999)
        self.assertIn("999", refusal["message"])

    def test_only_the_right_password_gets_in(self):
        self.server.ask("/Set", "GameServer:sPassword", "sesame")
        self.assert_disconnected(6, "password", lambda: self.stock(password="barley"))
        self.assertEqual(self.stock(password="sesame").welcome["name"], "Py")

    def test_a_kick_gives_its_reason(self):
        client = self.stock()
        self.server.ask("/Kick", "Py", "time for bed")
        farewell = self.assert_disconnected(12, "kicked", client.stay)
        self.assertIn("time for bed", farewell["message"])

    def test_a_ping_describes_the_server(self):
        self.stock()
        answer = ping(self.address, PATIENCE_S)
        wanted = {"lowest": 2, "players": 1, "most": 1000, "password": False, "name": "Bücherei"}
        self.assertEqual({name: answer[name] for name in wanted}, wanted)
        self.assertRegex(answer["release"], r"^\d+\.\d+")


class Playing(StockTest):
    def test_the_clock_agrees_with_the_servers(self):
        client = self.stock()
        error_ms = client.sync_clock() / 2000 + 2
        before_ms = client.time_ms()
        server_ms = self.server.ask("/Status")["timeMs"]
        between_ms = (client.time_ms() - before_ms) % 2**32
        self.assertLessEqual((server_ms - before_ms + error_ms) % 2**32, between_ms + 2 * error_ms)

    def test_moves_are_acknowledged_and_seen(self):
        bot, client = self.join(self.server, "Cee"), self.stock()
        self.server.ask("/Teleport", "Py", 10, 0, -10)
        self.assertEqual(client.expect("placed", cause="teleport")["root"][:3], (10000, 0, -10000))
        client.move((11000, 0, -10000, 0))
        client.move((11500, 250, -9000, 16384))
        me = client.welcome["playerId"]
        moved = bot.expect("playerMoved", playerId=me, position=[11.5, 0.25, -9])
        self.assertAlmostEqual(moved["yaw"], math.pi / 2, 3)

        bot.send("move", position=[-1.5, 0, 2], yaw=math.pi)
        slot = client.expect("playerEntered", playerId=bot.id)["slot"]
        client.expect("entry", slot=slot, root=(-1500, 0, 2000, 32768))

    def test_a_tree_is_chopped_in_the_catalogs_numbers(self):
        client = self.stock()
        me = client.welcome["playerId"]
        hatchet = client.expect("itemDefined", id="bronze_hatchet")["item"]
        logs = client.expect("itemDefined", id="logs")["item"]
        skill = client.expect("skillDefined", id="woodcutting")["skill"]
        kind = client.expect("kindDefined", skill=skill, level=1)["kind"]
        self.assertEqual(client.expect("slotDefined", id="weapon")["slot"], 1)
        tree = client.expect("resourceEntered", kind=kind, depleted=False)
        x, y, z = (part / 1000 for part in tree["position"])
        self.server.ask("/Teleport", "Py", x + 1, y, z)

        client.send(record("resourceGather", resourceId=tree["resourceId"]))
        shown = client.expect("gatheringToolShow", playerId=me, resourceId=tree["resourceId"])
        self.assertEqual((shown["item"], shown["slot"]), (hatchet, 1))
        client.expect("itemGained", item=logs, quantity=1)
        gained = client.expect("xpGained", skill=skill)["xpTenths"]
        client.send(record("stopGathering"))
        client.expect("gatheringToolHide", playerId=me, slot=1)

        stored = self.server.ask("/Inspect", "Py")
        count = sum(stack["quantity"] for stack in stored["inventory"] if stack["itemId"] == "logs")
        self.assertEqual(stored["skills"]["woodcutting"]["xp"], count * gained / 10)

    def test_both_ends_skip_what_they_do_not_know(self):
        client = self.stock()
        client.expect("unknown")
        longer_chat = frame(TYPES["chat"], varint(2) + b"hi" + b"a later field")
        padding = b"\0" + record("chat", text="padding")
        client.send(frame(3000, bytes(200)) + longer_chat + padding)
        client.send(record("chat", text="bye"))
        self.assertEqual([client.expect("chatHeard")["text"] for _ in range(2)], ["hi", "bye"])

    def test_a_short_request_is_refused(self):
        client = self.stock()
        client.send(frame(TYPES["resourceGather"], b""))
        refused = client.expect("requestRefused")
        self.assertEqual((refused["request"], refused["reason"]), ("resourceGather", "malformed"))


class Posing(StockTest):
    def setUp(self):
        super().setUp()
        self.bot = self.join(self.server, "Cee")

    def watch(self, **login):
        """A stock client, and the fields that mark the bot's entries for it."""
        client = self.stock(**login)
        entered = client.expect("playerEntered", playerId=self.bot.id)
        return client, {"slot": entered["slot"], "generation": entered["generation"]}

    def relay_body(self, client, wanted, bones):
        """The entry for a body that the bot sends."""

        def send():
            self.bot.send("RequestBodyPose", bones=bones, grips=BOT_GRIPS, **PLACES)

        return client.expect("entry", send, kind=BODY, **wanted)

    def assert_body(self, body, bones, place_within, turn_within):
        self.assert_close(body.hips, PLACES["hips"], place_within)
        self.assert_close(body.head, PLACES["head"], place_within)
        for side, place in PLACES["hands"].items():
            self.assert_close(body.hands[side], place, place_within, side)
        self.assertCountEqual(body.bones, bones)
        for bone, rotation in bones.items():
            self.assert_close(body.bones[bone], rotation, turn_within, bone)

    def assert_grips(self, grips):
        self.assertEqual(list(grips), ["right"])
        self.assertEqual(grips["right"][0], HOLDS_TOOL)
        self.assert_transform(grips["right"][1], GRIP)

    def assert_transform(self, got, wanted):
        for got_part, wanted_part in zip(got, wanted, strict=True):
            self.assert_close(got_part, wanted_part, 0.001)

    def assert_bot_sees_a_body_of(self, client):
        bones = turns(BONES, 0.1)
        body = Body(**PLACES, bones=bones, grips={"right": (HOLDS_TOOL, GRIP)})
        me = client.welcome["playerId"]
        client.sync_clock()

        def is_seen():
            client.send_body(body)
            self.bot.send("getStats")  # an answer that is sure to come, unlike the pose
            self.bot.expect("stats")
            return any(m.get("lost") is False and m["playerId"] == me for m in self.bot.heard)

        wait_until(is_seen, "the bot to see a body")
        seen = self.bot.expect("NotifyBodyPose", playerId=me, lost=False)
        self.assert_body(Body(*(seen[name] for name in [*PLACES, "bones"])), bones, 0.001, 0.03)
        grip = seen["grips"]["right"]
        self.assertEqual(grip["holds"], "tool")
        self.assert_transform((grip["position"], grip["rotation"]), GRIP)

    def test_a_c_client_prints_a_plain_body(self):
        self.assert_bot_sees_a_body_of(self.stock())

    def test_a_body_comes_self_contained_and_then_against_one_that_was_acknowledged(self):
        client, bot = self.watch()
        bones = turns(BONES[:20], 0.05)
        entry = self.relay_body(client, bot, bones)
        self.assertEqual(entry["path"], "channel1")
        self.assert_body(body_of(entry["frame"]), bones, 0.001, 0.002)

        bones = turns(BONES, 0.3)
        sequence = entry["frame"].sequence

        def changed_body():
            coded = self.relay_body(client, {**bot, "hasBaseline": True}, bones)["frame"]
            return coded.sequence > sequence and coded.shape.flags and body_of(coded)

        body = wait_until(changed_body, "the second body")
        self.assert_body(body, bones, 0.001, 0.005)
        self.assert_grips(body.grips)

    def test_a_far_body_is_coarser(self):
        self.server.ask("/Teleport", "Cee", 20, 0, 0)
        client, bot = self.watch()
        bones = turns(BONES[:20], 0.3)
        far = self.relay_body(client, bot, bones)["frame"]
        self.assertEqual(far.level, 8)
        self.assert_body(body_of(far), bones, 0.035, 0.06)

    def test_a_c_client_prints_a_body_that_was_coded_against_another(self):
        client, bot = self.watch()
        client.sync_clock()
        bones = turns(BONES, 0.3)
        seen = self.relay_body(client, bot, bones)["frame"]
        own = replace(seen, root=(0, 0, 0, 0), root_time_ms=0)
        raised = replace(own, channels={**own.channels, 1: own.channels[1] + 250})
        me = client.welcome["playerId"]

        def is_seen():
            client.sync_clock()  # so that the blocks are read
            has_baseline = client.send_frame(own) and client.send_frame(raised)
            self.bot.send("getStats")
            self.bot.expect("stats")
            heights = [m["hips"][1] for m in self.bot.heard if m.get("playerId") == me and "hips" in m]
            return has_baseline and any(abs(y - PLACES["hips"][1] - 0.1) < 0.001 for y in heights)

        wait_until(is_seen, "the bot to see the raised body")
        self.assertEqual(self.server.ask("/Status")["poseRefusals"]["malformed"], 0)

    def test_an_entry_dates_its_pose_and_a_loss_follows(self):
        client, bot = self.watch()
        client.sync_clock()
        sent = {}

        def send():
            sequence = 70000 + len(sent)
            sent[sequence] = client.time_ms() - 50
            self.bot.send("RequestBodyPose", sequence=sequence, timeMs=sent[sequence] % 2**32)

        dated = client.expect("entry", send, kind=BODY, **bot)["frame"]
        self.assertEqual(dated.time_ms, sent[dated.sequence] % 2**32)

        self.bot.send("RequestBodyPose", sequence=80000, lost=True)
        client.expect("poseState", slot=bot["slot"], flags=STATE_LOST, bodySequence=80000)

    def test_a_hand_pose_is_decoded_and_its_drawn_is_state(self):
        client, bot = self.watch()
        head = [0, 1.5, 0.1], [0, 0.28, 0, 0.96]
        palms = {"left": ([0.3, 1, 0.4], [0, 0, -0.6, 0.8]), "right": ([-0.2, 1.2, 0], GRIP[1])}

        def named(transform):
            return dict(zip(("position", "rotation"), transform))

        def send():
            request = {"head": named(head), "palms": {side: named(palms[side]) for side in palms}}
            self.bot.send("RequestHandPose", drawn=True, grips=BOT_GRIPS, **request)

        pose = hand_pose_of(client.expect("entry", send, kind=HANDS, **bot)["frame"])
        self.assertTrue(pose.drawn)
        self.assert_transform(pose.head, head)
        for side, palm in palms.items():
            self.assert_transform(pose.palms[side], palm)
        self.assert_grips(pose.grips)

        sheathed = STATE_HAS_HANDS | STATE_HANDS_ACTIVE
        client.expect("poseState", slot=bot["slot"], flags=sheathed | STATE_DRAWN)
        self.bot.send("RequestHandPose", sequence=9000, drawn=False)
        client.expect("poseState", slot=bot["slot"], flags=sheathed, handsSequence=9000)

    def test_poses_go_both_ways_on_the_lane(self):
        bones = turns(BONES[:20], 0.05)
        for features in LANE, LANE | LANE_AES:
            with self.subTest(features=features):
                client, bot = self.watch(name=f"Py{features}", features=features)
                # A server without the instructions for AES agrees to the lane alone.
                self.assertIn(client.welcome["features"], (LANE, features))
                entry = self.relay_body(client, {**bot, "path": "lane"}, bones)
                self.assert_body(body_of(entry["frame"]), bones, 0.001, 0.002)
                self.assert_bot_sees_a_body_of(client)
