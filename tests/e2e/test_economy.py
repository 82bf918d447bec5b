"""Crafting and shops, through the real programs."""

import json
import signal

from harness import DATA, EndToEnd, needs_data, run
from watching import fetch

HYPERSCAPE = DATA / "hyperscape"
QUICK = "Gameplay:uTickMs=20"


class Economy(EndToEnd):
    def craft(self, player, recipe, item, quantity=1):
        player.send("craft", recipeId=recipe)
        player.expect("craftingStarted", recipeId=recipe, count=1)
        player.expect("itemGained", itemId=item, quantity=quantity)
        player.expect("craftingStopped", reason="done")

    def gather(self, player, at, item):
        resource = player.expect("resourceEntered", position=at)
        player.send("resourceGather", resourceId=resource["resourceId"])
        player.expect("itemGained", itemId=item)

    def test_a_new_player_goes_from_a_tree_and_two_rocks_to_a_sword_and_sells_it(self):
        server = self.start_server(QUICK, "Gameplay:fMaxSpeed=100", "Metrics:uPort=0")
        ann = self.join(server, "Ann")
        ann.send("move", position=[-2, 0, -2])
        self.gather(ann, [-5.2, 0, -3.3], "logs")
        ann.send("move", position=[9, 0, -7])
        self.gather(ann, [9.1, 0, -8.2], "copper_ore")
        self.gather(ann, [11, 0, -10.1], "tin_ore")
        ann.send("move", position=[5, 0, -2])
        self.craft(ann, "smelting/bronze_bar", "bronze_bar")
        self.craft(ann, "smithing/bronze_sword", "bronze_sword")
        ann.expect("xpGained", skill="smithing", xp=15)

        stall = ann.expect("fixtureEntered", name="Market stall")["fixtureId"]
        ann.send("shopSell", fixtureId=stall, itemId="bronze_sword")
        ann.expect("itemGained", itemId="coins", quantity=20)
        ann.send("shopOpen", fixtureId=stall)
        ann.expect("shopStock", itemId="hammer", price=8, limited=False)
        ann.send("shopBuy", fixtureId=stall, itemId="hammer")
        ann.expect("itemGained", itemId="hammer")

        self.assertCountEqual(
            server.ask("/Economy", "coins")["flows"],
            [
                {"itemId": "coins", "cause": "sell", "made": 20, "destroyed": 0},
                {"itemId": "coins", "cause": "buy", "made": 0, "destroyed": 8},
            ],
        )
        metrics = fetch(server, "/metrics").text
        self.assertIn('gatherd_items_made_total{item="bronze_bar",cause="craft"} 1\n', metrics)
        self.assertIn('gatherd_items_destroyed_total{item="bronze_sword",cause="sell"} 1\n', metrics)

    def test_stock_and_a_spawned_store_outlast_a_kill(self):
        server = self.start_server()
        stall = server.ask("/Spawn", "green_stall", 0, 0, 1)["fixtureId"]
        ann = self.join(server, "Ann")
        server.ask("/Give", "Ann", "coins", 1000)
        ann.send("shopBuy", fixtureId=stall, itemId="steel_hatchet", quantity=2)
        ann.expect("itemGained", itemId="steel_hatchet", quantity=2)
        server.stop(signal.SIGKILL)

        server = self.start_server()
        bob = self.join(server, "Bob")
        bob.send("shopOpen", fixtureId=stall)
        bob.expect("shopStock", itemId="steel_hatchet", limited=True, stock=1)
        self.assertEqual(server.ask("/Despawn", stall)["fixtureId"], stall)
        bob.expect("shopClosed", reason="noShop")

    def test_inspect_shows_what_a_player_is_making(self):
        server = self.start_server("Gameplay:uTickMs=5000")
        ann = self.join(server, "Ann")
        for item in "logs", "tinderbox":
            server.ask("/Give", "Ann", item)
        ann.send("craft", recipeId="firemaking/fire", count=2)
        ann.expect("craftingStarted")
        self.assertIn("firemaking/fire, 2 to go", server.ctl("/Inspect", "Ann").stdout)

    @needs_data
    def test_hyperscape_plays_by_its_values(self):
        server = self.start_server(QUICK, arguments=["--content", HYPERSCAPE])
        for station in "furnace", "anvil":
            server.ask("/Spawn", station, 1, 0, 0)
        store = server.ask("/Spawn", "central_store", 0, 0, 1)["fixtureId"]
        ann = self.join(server, "Ann")
        ann.expect("fixtureEntered", name="Central General Store", position=[-5, 0, -5])
        server.ask("/Give", "Ann", "coins", 43)
        for item in "copper_ore", "tin_ore", "hammer", "tinderbox", "logs", "raw_shrimp":
            ann.send("shopBuy", fixtureId=store, itemId=item)
            ann.expect("itemGained", itemId=item)
        ann.send("shopBuy", fixtureId=store, itemId="fishing_bait")
        ann.expect("requestRefused", request="shopBuy", reason="cannotAfford")

        self.craft(ann, "smelting/bronze_bar", "bronze_bar")
        ann.expect("xpGained", skill="smithing", xp=6.2)
        ann.send("craft", recipeId="smithing/bronze_sword")
        ann.expect("requestRefused", request="craft", reason="level")
        self.craft(ann, "smithing/bronze_hatchet", "bronze_hatchet")
        ann.expect("gatheringToolShow", itemId="hammer")
        ann.send("shopSell", fixtureId=store, itemId="hammer")
        ann.expect("itemGained", itemId="coins", quantity=6)

        server.ask("/SetLevel", "Ann", "cooking", 34)
        ann.send("craft", recipeId="firemaking/fire/logs")
        ann.expect("craftingStopped", reason="done")
        self.craft(ann, "cooking/shrimp", "shrimp")
        ann.expect("groundItemEntered", itemId="ashes")

    @needs_data
    def test_the_check_of_hyperscape_names_what_is_left_out_and_what_prints_money(self):
        warnings = json.loads(run("gatherd", "--content", HYPERSCAPE, "--check", "--json").stdout)["warnings"]
        self.assertEqual(sum("this recipe is left out" in line for line in warnings), 70)
        loop = "50 coins for every 10 spent: buy copper_ore, buy tin_ore, make smelting/bronze_bar, make smithing/"
        self.assertEqual(sum(loop in line for line in warnings), 1)

    @needs_data
    def test_every_recipe_of_hyperscape_loads_once_its_items_exist(self):
        world = self.scratch / "world"
        (world / "recipes").mkdir(parents=True)
        words = set()
        for path in (HYPERSCAPE / "recipes").glob("*.json"):
            (world / "recipes" / path.name).write_bytes(path.read_bytes())
            words |= {word for word in path.read_text().split('"') if word.isidentifier()}
        items = [{"id": word, "stackable": True} for word in words | {"coins", "hammer", "tinderbox"}]
        (world / "items.json").write_text(json.dumps(items))
        self.assertIn("0 errors, 0 warnings", run("gatherd", "--content", world, "--check").stdout)

        server = self.start_server(QUICK, arguments=["--content", world])
        self.assertEqual(len(server.ask("/Content", "recipes")["recipes"]), 113)
        server.ask("/Spawn", "altar", 1, 0, 0)
        ann = self.join(server, "Ann")
        for item in "logs", "knife", "pure_essence", "cowhide", "coins", "needle", "thread":
            server.ask("/Give", "Ann", item)
        server.ask("/SetLevel", "Ann", "runecrafting", 22)
        self.craft(ann, "fletching/arrow_shaft/logs", "arrow_shaft", 15)
        self.craft(ann, "runecrafting/air_rune", "air_rune", 3)
        self.craft(ann, "tanning/leather", "leather")
        self.craft(ann, "crafting/leather_gloves", "leather_gloves")
        ann.expect("xpGained", skill="crafting", xp=13.8)
        bag = {stack["itemId"] for stack in server.ask("/Inspect", "Ann")["inventory"]}
        self.assertEqual(bag, {"knife", "needle", "thread", "arrow_shaft", "air_rune", "leather_gloves"})
