"""`gatherbot repl`, as a script meets it."""

import json
import math
import os
import signal
import subprocess

from harness import EndToEnd, run, wait_until

NAN = float("nan")


class Scripting(EndToEnd):
    def setUp(self):
        super().setUp()
        self.server = self.start_server("Gameplay:uTickMs=20")
        self.key = self.scratch / "Ada.key"

    def script(self, text, *arguments, **options):
        """Runs a whole script. Returns the process and its messages."""
        common = ["--server", self.server.address, "--name", "Ada", "--key", self.key]
        result = run("gatherbot", "repl", *common, *arguments, input=text, **options)
        return result, [json.loads(line) for line in result.stdout.splitlines()]

    def refusals(self):
        return self.server.ask("/Status")["poseRefusals"]

    def test_a_piped_script_is_carried_out_before_it_leaves(self):
        result, heard = self.script('{"type":"equipItem","itemId":"bronze_sword"}')
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(heard[0]["type"], "welcome")
        self.assertNotIn("disconnected", [message["type"] for message in heard])
        self.assertEqual(self.server.ask("/Inspect", "Ada")["equipment"], {"weapon": "bronze_sword"})

    def test_it_leaves_at_once_with_no_input(self):
        for no_input in [{"stdin": subprocess.DEVNULL}, {"preexec_fn": lambda: os.close(0)}]:
            result, heard = self.script(None, "--linger", "0", **no_input)
            self.assertEqual((result.returncode, heard[0]["type"]), (0, "welcome"))

    def test_a_bad_line_is_reported_and_the_rest_goes_on(self):
        lines = ["\ufeff", "{", "[]", '{"type":"equipitem"}', "x" * 2_000_000, "a\0b", '{"type":"getStats"}']
        _, heard = self.script("\r\n".join(lines))
        errors = {m["line"]: m["message"] for m in heard if m["type"] == "inputError"}
        self.assertEqual(list(errors), [2, 3, 4, 5, 6])
        self.assertIn("did you mean equipItem?", errors[4])
        self.assertIn("stats", [message["type"] for message in heard])

    def test_a_field_that_is_ignored_is_named(self):
        result, heard = self.script('{"type":"chat","text":"hi","txet":"ho","requestId":1}')
        self.assertEqual(result.stderr, 'gatherbot: chat has no field "txet", so that is ignored\n')
        self.assertIn("requestDone", [message["type"] for message in heard])

    def test_a_position_may_be_written_as_in_content(self):
        ada, bob = self.join(self.server, "Ada"), self.join(self.server, "Bob")
        x, y, z = ada.expect("placed")["position"]
        ada.send("move", position={"x": x + 1, "y": y, "z": z})
        bob.expect("playerMoved", playerId=ada.id, position=[x + 1, y, z])

    def test_what_is_too_long_is_refused_with_its_limit(self):
        ada = self.join(self.server, "Ada")
        for request, fields, limit in [
            ("chat", {"text": "x" * 501}, 500),
            ("chat", {"text": "x" * 100000}, 500),
            ("setAppearance", {"avatar": "x" * 128}, 127),
            ("setCosmetics", {"cosmeticIds": ["braids"] * 65}, 64),
        ]:
            ada.send(request, **fields)
            refusal = ada.expect("requestRefused", request=request, reason="tooLong")
            self.assertIn(f"limit of {limit}.", refusal["message"])

    def test_gathering_is_told_in_the_contents_own_ids(self):
        ada, bob = self.join(self.server, "Ada"), self.join(self.server, "Bob")
        ada.expect("synced")
        ada.send("equipItem", itemId="bronze_sword")
        bob.expect("equipmentUpdated", playerId=ada.id, equipment={"weapon": "bronze_sword"})
        rock = next(m for m in ada.heard if m.get("kind") == "rock_copper")
        x, y, z = rock["position"]
        self.server.ask("/Teleport", "Ada", x + 6, y, z)
        ada.expect("playerMoved", playerId=ada.id, position=[x + 6, y, z])

        ada.send("move", position=[x + 2, y, z], yaw=1.5)
        ada.send("resourceGather", resourceId=rock["resourceId"])
        moved = bob.expect("playerMoved", playerId=ada.id, position=[x + 2, y, z])
        self.assertAlmostEqual(moved["yaw"], 1.5, 3)
        bob.expect("gatheringToolShow", playerId=ada.id, itemId="bronze_pickaxe", slot="weapon")
        ada.expect("itemGained", itemId="copper_ore", quantity=1)
        gained = ada.expect("xpGained", skill="mining")["xp"]
        self.assertEqual(gained, self.server.ask("/Inspect", "Ada")["skills"]["mining"]["xp"])
        bob.expect("gatheringToolHide", playerId=ada.id, slot="weapon")

    def test_what_is_not_valid_goes_to_the_server_to_be_refused(self):
        ada = self.join(self.server, "Ada")
        for kind, fields in [
            ("equipItem", {"itemId": "no_such_thing"}),
            ("unequipItem", {"slot": 7}),
            ("dropItem", {"itemId": "bronze_sword", "quantity": -1}),
            ("dropItem", {"itemId": "bronze_sword", "quantity": 2**32 + 1}),
            ("resourceGather", {"resourceId": 1e30}),
            ("chat", {"text": "é" * 5000}),
            ("move", {"position": [NAN, 0, 0]}),
            ("move", {"position": [1e300, 0, math.inf]}),
            ("move", {"yaw": NAN}),
        ]:
            ada.send(kind, **fields)
            ada.expect("requestRefused", request=kind)
            if kind == "move":
                ada.expect("placed", cause="correction")

    def test_poses_arrive_and_each_fault_reaches_its_check(self):
        ada, bob = self.join(self.server, "Ada"), self.join(self.server, "Bob")
        bob.expect("playerEntered", playerId=ada.id)
        turn = [0, 0.6, 0, 0.8]
        ada.send("RequestBodyPose", sequence=10, bones={"leftHand": turn})
        pose = bob.expect("NotifyBodyPose", playerId=ada.id, sequence=10, lost=False)
        for got, sent in zip(pose["bones"]["leftHand"], turn):
            self.assertAlmostEqual(got, sent, 2)

        ada.send("RequestBodyPose", sequence=9)
        ada.send("RequestBodyPose", playerId=bob.id)
        ada.send("RequestBodyPose", bones={"leftHand": [NAN, 0, 0, 1]})
        ada.send("RequestBodyPose", bones={"tail": turn})
        ada.send("RequestBodyPose", timeMs=self.server.ask("/Status")["timeMs"] + 600_000)
        ada.send("RequestBodyPose", lost=True)
        bob.expect("NotifyBodyPose", playerId=ada.id, sequence=15, lost=True)
        expected = {"legacy": 0, "notOwner": 1, "malformed": 2, "clock": 1, "order": 1, "rate": 0}
        self.assertEqual(self.refusals(), expected)

        ada.send("RequestHandPose", drawn=True)
        bob.expect("NotifyHandPose", playerId=ada.id, drawn=True, handsActive=True)
        for _ in range(200):
            ada.send("RequestBodyPose")
        wait_until(lambda: self.refusals()["rate"], "the rate check")

    def test_the_key_is_the_account_and_a_changed_server_key_is_refused(self):
        first = self.script("", "--linger", "0")[1][0]
        self.assertEqual(self.key.stat().st_mode & 0o777, 0o600)
        key = self.key.read_text().replace("\n", "\r\n")
        self.key.write_bytes(key.encode("utf-16"))
        self.assertIn("save it as UTF-8", self.script("")[0].stderr)
        self.assertEqual(self.key.read_bytes(), key.encode("utf-16"))
        self.key.write_bytes(key.encode("utf-8-sig"))
        self.assertEqual(self.script("", "--linger", "0")[1][0]["playerId"], first["playerId"])

        self.server.stop()
        self.start_server(f"GameServer:uPort={self.server.port}", folder="impostor")
        result, heard = self.script("")
        self.assertEqual(result.returncode, 1)
        self.assertEqual([(m["type"], m["reason"]) for m in heard], [("disconnected", "serverKey")])
        self.assertIn("Ada.key.pins", result.stderr)

    def test_a_file_that_is_no_key_is_named_and_left_alone(self):
        self.key.write_text("my shopping list\n")
        result, _ = self.script("")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"{self.key} is not a key", result.stderr)
        self.assertEqual(self.key.read_text(), "my shopping list\n")

    def test_a_password_is_asked_for(self):
        self.server.ask("/Set", "GameServer:sPassword", "open sesame")
        self.connect(self.server, "Ada").expect("disconnected", reason="password")
        self.join(self.server, "Bob", "--password", "open sesame")

    def test_a_signal_is_a_clean_leave_and_a_dead_server_is_noticed(self):
        ada, bob = self.join(self.server, "Ada"), self.join(self.server, "Bob")
        bob.expect("playerEntered", playerId=ada.id)
        ada.process.terminate()
        bob.expect("playerLeft", playerId=ada.id)
        self.server.stop(signal.SIGKILL)
        bob.expect("disconnected", reason="closed")
        self.assertEqual(bob.leave(), 1)
