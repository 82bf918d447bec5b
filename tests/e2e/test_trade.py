"""Trade, and the game's own numbers, through the real programs."""

import json
import signal
import subprocess

from harness import BIN, EndToEnd, wait_until


def bag(server, name):
    return sorted(stack["itemId"] for stack in server.ask("/Inspect", name)["inventory"])


class Trade(EndToEnd):
    def write_world(self, **files):
        folder = self.scratch / "world"
        folder.mkdir(exist_ok=True)
        for name, document in files.items():
            (folder / f"{name}.json").write_text(json.dumps(document), encoding="utf-8")
        return ["--content", folder]

    def test_a_trade_that_was_told_outlasts_a_kill_and_history_names_the_other(self):
        world = self.write_world(items=[{"id": "logs"}, {"id": "gem"}])
        server = self.start_server(arguments=world)
        ann, bob = self.join(server, "Ann"), self.join(server, "Bob")
        server.ask("/Give", "Ann", "logs", 2)
        server.ask("/Give", "Bob", "gem", 1)
        ann.send("tradeRequest", playerId=bob.id)
        bob.expect("tradeRequested", playerId=ann.id)
        bob.send("tradeRequest", playerId=ann.id)
        ann.expect("tradeOpened", playerId=bob.id)
        logs, gem = [{"itemId": "logs", "quantity": 2}], [{"itemId": "gem", "quantity": 1}]
        ann.send("tradeOffer", items=[{"itemId": "logs"}, {"itemId": "logs"}])
        bob.send("tradeOffer", items=gem)
        for player, mine, theirs in (ann, logs, gem), (bob, gem, logs):
            seen = player.expect("tradeUpdated", mine=mine, theirs=theirs)
            player.send("tradeAccept", revision=seen["revision"])
        ann.expect("tradeClosed", reason="done")
        server.stop(signal.SIGKILL)

        server = self.start_server(arguments=world)
        self.assertEqual((bag(server, "Ann"), bag(server, "Bob")), (["gem"], ["logs", "logs"]))
        self.assertIn("Ann: trade 2 logs from bag to player, with Bob", server.ctl("/History", "Ann").stdout)

    def test_a_player_trades_with_a_bot_in_the_built_in_world(self):
        server = self.start_server()
        ann = self.join(server, "Ann")
        command = [BIN / "gatherbot", "load", "--server", server.address, "--scenario", "market"]
        command += ["--bots", "1", "--forever", "--quiet"]
        self._end_later(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        bot = ann.expect("playerEntered")["playerId"]

        def has_opened():
            server.ask("/Teleport", "Ann", *server.ask("/Inspect", f"#{bot}")["position"])
            ann.send("tradeRequest", playerId=bot)
            ann.send("wait", ms=200)
            ann.send("getStats")
            ann.expect("stats")
            return any(message["type"] == "tradeOpened" for message in ann.heard)

        wait_until(has_opened, "the bot to answer")
        self.assertTrue(ann.expect("tradeUpdated")["theirs"])
        ann.send("tradeOffer", items=[{"itemId": "wooden_shield"}])
        ann.send("tradeAccept", revision=ann.expect("tradeAccepted", playerId=bot)["revision"])
        ann.expect("tradeClosed", reason="done")
        self.assertIn("wooden_shield", bag(server, f"#{bot}"))

    def test_the_games_numbers_and_a_makers_fields_reach_a_client_and_follow_a_reload(self):
        game = {"bagSize": 3, "experience": [0, 10.5], "cosmeticSlots": ["Tail"], "skills": ["mining"]}
        item = {"id": "gem", "tradeable": False, "glow": {"colour": "blå"}, "_note": "secret"}
        kind = {"id": "vein", "type": "ore", "sound": "clink", "harvestYield": [{"itemId": "gem"}]}
        server = self.start_server(arguments=self.write_world(game=game, items=[item], resources=[kind]))
        ann = self.join(server, "Ann")
        ann.expect("synced")
        ann.send("getGame")
        ann.expect("game", bagSize=3, levels=[0, 10.5], cosmeticSlots=["Tail"])
        ann.send("getItem", itemId="gem")
        ann.expect("item", tradeable=False, fields={"glow": {"colour": "blå"}})
        ann.send("getKind", kindId="vein")
        ann.expect("kind", kindId="vein", fields={"sound": "clink"})

        self.write_world(game={**game, "bagSize": 40})
        server.ask("/Reload")
        server.ask("/Give", "Ann", "gem", 40)
        ann.expect("bagUpdated", index=39)
        ann.send("getGame")
        ann.expect("game", bagSize=40)
