"""Shared objects, game messages, request ids, blocks and reports, through the real programs."""

import json

from harness import EndToEnd, run


class Together(EndToEnd):
    def setUp(self):
        super().setUp()
        self.server = self.start_server()
        self.ann = self.join(self.server, "Ann")
        self.bob = self.join(self.server, "Bob")

    def test_a_ball_is_grabbed_thrown_and_caught(self):
        ball = self.server.ask("/SpawnObject", "ball", "1", "0", "1")["objectId"]
        entered = self.bob.expect("objectEntered", objectId=ball, position=[1, 0, 1], playerId=0)
        self.assertEqual(entered["kind"], "ball")
        self.ann.send("grabObject", objectId=ball)
        self.bob.expect("objectOwned", objectId=ball, playerId=1, hand="right")
        self.ann.send("moveObject", objectId=ball, position=[float("nan"), 0, 0])
        self.ann.expect("requestRefused", request="moveObject", reason="outOfBounds")
        self.ann.send("moveObject", objectId=ball, rotation=[0, 0, 0, 9], requestId=0)
        self.ann.expect("requestRefused", reason="malformed", requestId=0)
        self.ann.send("throwObject", objectId=ball)
        self.ann.send("moveObject", objectId=ball, position=[1, 1, 1], rotation=[0, 1, 0, 0])
        self.bob.expect("objectMoved", objectId=ball, position=[1, 1, 1], rotation=[0, 1, 0, 0])
        self.bob.send("grabObject", objectId=ball, hand="left", requestId=5)
        self.bob.expect("objectOwned", playerId=2, hand="left", requestId=5)
        self.bob.expect("requestDone", request="grabObject", requestId=5)

    def test_messages_carry_any_json(self):
        data = {"list": [1.5, None, "å\n"], "empty": {}}
        for to, reliable in [("near", True), (2, False)]:
            self.ann.send("gameMessage", topic=str(to), data=data, to=to, reliable=reliable)
            self.bob.expect("gameMessage", playerId=1, topic=str(to), data=data)
        self.ann.send("gameMessage", topic="deep", data=json.loads("[" * 17 + "]" * 17), to="near")
        self.ann.expect("requestRefused", reason="tooLong")
        self.ann.send("chat", text="hi", requestId="one")
        self.assertIn("whole number", self.ann.expect("inputError")["message"])

    def test_a_report_and_a_block_outlast_a_restart(self):
        self.bob.send("chat", text="you fool")
        self.ann.expect("chat", text="you fool")
        self.ann.send("report", playerId=2, reason="rude")
        self.ann.send("block", playerId=2)
        self.ann.expect("blockUpdated", playerId=2, blocked=True)
        self.bob.expect("playerLeft", playerId=1)
        self.server.stop()
        server = self.start_server()
        self.connect(server, "Ann").expect("blockUpdated", name="Bob", blocked=True)
        (report,) = server.ask("/Reports")["reports"]
        self.assertEqual((report["name"], report["chat"][0]["text"]), ("Bob", "you fool"))

    def test_load_bots_move_objects(self):
        for _ in range(3):
            self.server.ask("/SpawnObject", "ball", "0", "0", "0")
        result = run("gatherbot", "load", "--server", self.server.address, "--bots", "6",
                     "--objects", "3", "--seconds", "1", "--json", "--key", self.scratch / "bots")
        figures = json.loads(result.stdout)
        self.assertEqual((figures["errors"], figures["refusals"]), (0, 0), result.stderr)
        self.assertGreater(figures["objectMovesSent"], 0)
        self.assertGreater(figures["nearObjectHz"], 0)
