"""Plays the default world through the real programs."""

import math
import signal

from harness import EndToEnd, wait_until

FAR = 500  # metres east of everything that the default world places


def chop(player, kind):
    """Sends the poses of one chop, raising the right hand slowly and bringing it down fast."""
    for down in [1 - step / 12 for step in range(12)] + [step / 6 for step in range(7)]:
        place = [-0.15, 1.7 - 0.6 * down, -0.05 + 0.55 * down]
        lean = -0.5 + 2.07 * down
        turn = [math.sin(lean / 2), 0, 0, math.cos(lean / 2)]
        grips = {"right": {"holds": "tool", "position": [0, 0, 0], "rotation": [0, 0, 0, 1]}}
        if kind == "RequestBodyPose":
            player.send(kind, hands={"right": place}, bones={"rightHand": turn}, grips=grips)
        else:
            palms = {"right": {"position": place, "rotation": turn}}
            player.send(kind, handsActive=True, palms=palms, grips=grips)
        player.send("wait", ms=35)


class Gameplay(EndToEnd):
    def stand_at(self, server, player, name, kind):
        server.ask("/Teleport", name, FAR, 0, 0)
        resource = server.ask("/Spawn", kind, FAR, 0, 1.2)["resourceId"]
        player.expect("resourceEntered", resourceId=resource)
        return resource

    def test_a_player_chops_by_chopping(self):
        server = self.start_server()
        for name, kind in ("Body", "RequestBodyPose"), ("Hands", "RequestHandPose"):
            player = self.join(server, name)
            self.stand_at(server, player, name, "tree_birch")

            def has_swung(player=player, kind=kind):
                chop(player, kind)
                player.send("equipItem", itemId="logs")  # its refusal marks the end of the chop
                player.expect("requestRefused", request="equipItem")
                return any(message["type"] == "swingLanded" for message in player.heard)

            wait_until(has_swung, f"a swing in a {kind}")
            player.expect("gatheringToolShow", playerId=player.id, itemId="bronze_hatchet")
        player.expect("gatheringStopped", reason="swingsStopped")

    def test_what_was_mined_dropped_and_depleted_survives_a_kill(self):
        server = self.start_server("Gameplay:uTickMs=60")
        ann = self.join(server, "Ann")
        server.ask("/SetLevel", "Ann", "mining", 99)
        server.ask("/Give", "Ann", "mithril_pickaxe")
        rock = self.stand_at(server, ann, "Ann", "rock_mithril")
        ann.send("dropItem", itemId="bait", quantity=7)
        pile = ann.expect("groundItemEntered", itemId="bait")["groundItemId"]
        ann.send("resourceGather", resourceId=rock)
        ann.expect("resourceDepleted", resourceId=rock)
        server.stop(signal.SIGKILL)

        server = self.start_server("Gameplay:uTickMs=60000")
        ann = self.join(server, "Ann")
        ann.expect("resourceEntered", resourceId=rock, depleted=True)
        ann.send("pickUpItem", groundItemId=pile)
        ann.expect("itemGained", itemId="bait", quantity=7)
        bag = server.ask("/Inspect", "Ann")["inventory"]
        self.assertIn("mithril_ore", [stack["itemId"] for stack in bag])
        server.ask("/Set", "Gameplay:uTickMs", 1)
        ann.expect("resourceRespawned", resourceId=rock)
