"""Scripts, --new and --test, through the real programs."""

import re
import shutil
import signal
from pathlib import Path

from harness import EndToEnd, run

ROOT = Path(__file__).resolve().parents[2]
TEMPLATE = ROOT / "config/template"


class Scripts(EndToEnd):
    def new_game(self):
        game = self.scratch / "my game"
        self.assertEqual(run("gatherd", "--new", game).returncode, 0)
        return game

    def scripted_world(self):
        world = self.scratch / "world"
        shutil.copytree(ROOT / "config/world", world)
        shutil.copytree(Path(__file__).parent / "scripted", world, dirs_exist_ok=True)
        return world

    def assert_passes(self, game):
        self.assertNotIn("warning:", run("gatherd", "--content", game, "--check").stdout)
        tested = run("gatherd", "--content", game, "--test")
        self.assertEqual(tested.returncode, 0, tested.stdout + tested.stderr)
        self.assertRegex(tested.stdout, r"\n[1-9]\d* passed, 0 failed\n$")

    def test_the_api_passes_its_tests(self):
        self.assert_passes(self.scripted_world())

    def test_the_example_game_passes_its_tests(self):
        self.assert_passes(ROOT / "examples/lighthouse")

    def test_the_tutorial_works_as_written(self):
        game = self.new_game()
        self.assert_passes(game)
        tutorial = (ROOT / "docs/first-game.md").read_text()
        files = re.findall(r"```\w+\n(?:--|//) (\S+)\n(.*?)```", tutorial, re.S)
        self.assertGreater(len(files), 2)
        for name, text in files:
            (game / name).write_text(text)
        self.assert_passes(game)

    def test_new_leaves_a_folder_with_files_alone(self):
        game = self.new_game()
        (game / "scripts/main.lua").write_text("-- mine")
        self.assertIn("not empty", run("gatherd", "--new", game).stderr)
        self.assertEqual((game / "scripts/main.lua").read_text(), "-- mine")

    def test_a_failing_test_and_a_failing_script_are_named(self):
        game = self.new_game()
        (game / "tests/main.lua").write_text('test("sums", function()\nexpect(1 + 1, 3)\nend)')
        tested = run("gatherd", "--content", game, "--test")
        self.assertEqual(tested.returncode, 1)
        self.assertIn("tests/main.lua:2: expected 3, but got 2", tested.stdout)

        (game / "tests/main.lua").write_text('test("joins", function(w) w:join("Ann") end)')
        (game / "scripts/b.lua").write_text('gather.on("joined", function(e)\nreturn e.a.b\nend)')
        tested = run("gatherd", "--content", game, "--test")
        self.assertEqual(tested.returncode, 1)
        self.assertIn("scripts/b.lua:2: attempt to index a nil value", tested.stdout)

    def test_a_slip_in_a_test_fails_it_and_is_named(self):
        slips = {
            'ann:request("dropitem")': 'there is no request "dropitem"; did you mean "dropItem"?',
            'ann:request("dropItem", {itemId = "coins", quantiy = 2})': 'there is no field "quantiy"',
            'ann:request("tradeOffer", {items = {{itemId = "hat", n = 2}}})': 'there is no field "n"',
            'ann:received("notise")': 'there is no message "notise"; did you mean "notice"?',
            'ann:count("aple")': 'there is no item "aple"; did you mean "apple"?',
            'ann:level("cooking2")': 'there is no skill "cooking2"',
            'ann:find("tree")': 'Ann sees no tree, only { "apple_tree" }',
            'ann.count("apple")': "write :count(), with a colon",
            "expect({a = 1}, {})": "expected {  }, but got { a = 1 }",
        }
        game = self.new_game()
        (game / "tests/main.lua").write_text(
            "".join(f'test("", function(w) local ann = w:join("Ann"); {slip} end)\n' for slip in slips)
        )
        tested = run("gatherd", "--content", game, "--test")
        for line, message in enumerate(slips.values(), 1):
            self.assertIn(f"tests/main.lua:{line}: {message}", tested.stdout)

    def test_a_test_sees_skills_and_stations_and_has_the_defaults_of_the_repl(self):
        game = self.new_game()
        (game / "scripts/b.lua").write_text('gather.on("gameMessage", function(e) e.player:send("echo") end)')
        (game / "tests/b.lua").write_text("""test("", function(world)
            local ann = world:join("Ann")
            expect(ann:received("gameMessage"), {{topic = "panel"}})
            ann:request("gameMessage", {topic = "hello"})
            expect(ann:received("gameMessage"), {{topic = "echo"}})
            expect({ann:level("picking"), ann:xp("picking")}, {1, 0})
            ann:gather("apple_tree")
            expect(ann:xp("picking"), 10)
            world:command("/Spawn kiln 1 0 1")
            world:wait(1)
            expect(ann:find("kiln").name, "Old kiln")
        end)""")
        (game / "stations.json").write_text('[{"type": "kiln", "name": "Old kiln"}]')
        self.assert_passes(game)

    def test_check_counts_scripts_and_says_why_a_recipe_has_no_skill(self):
        game = self.new_game()
        (game / "game.json").write_text('{"skills": ["picking"]}')
        (game / "recipes").mkdir()
        (game / "recipes/hats.json").write_text('[{"output": "hat", "inputs": ["apple"], "xp": 1}]')
        checked = run("gatherd", "--content", game, "--check").stdout
        self.assertIn('recipes/hats.json: ignored: recipes with no "skill"', checked)
        self.assertIn("1 script, 3 items", checked)

    def test_a_kill_does_not_put_the_clock_behind_a_stored_reading(self):
        game = self.new_game()
        (game / "scripts/race.lua").write_text("""
            gather.rpc("start", function(player) player:set("began", gather.clock()) end)
            gather.rpc("finish", function(player) return gather.clock() - player:get("began") end)""")
        server = self.start_server(arguments=["--content", game])
        ann = self.join(server, "Ann")
        ann.send("wait", ms=1500)
        ann.send("call", name="start")
        ann.expect("callResult")
        server.stop(signal.SIGKILL)
        ann = self.join(self.start_server(arguments=["--content", game]), "Ann")
        ann.send("call", name="finish")
        self.assertGreaterEqual(ann.expect("callResult")["result"], 0)

    def test_check_compiles_a_script_as_windows_saves_it(self):
        game = self.new_game()
        (game / "scripts/b.lua").write_bytes(b"\xef\xbb\xbflocal a\r\nlocal b\r\nif a then end end")
        (game / "stray.lua").write_text("")
        checked = run("gatherd", "--content", game, "--check")
        self.assertEqual(checked.returncode, 1)
        self.assertIn("scripts/b.lua:3: <eof> expected", checked.stdout)
        self.assertIn("stray.lua", checked.stdout)

    def test_what_a_call_answered_outlasts_a_kill(self):
        arguments = ["--content", self.new_game()]
        server = self.start_server(arguments=arguments)
        ann = self.join(server, "Ann")
        ann.send("call", name="buyHat", requestId=1)
        ann.expect("requestRefused", requestId=1, reason="notHeld")
        server.ask("/Give", "Ann", "coins", "5")
        ann.send("call", name="buyHat", args={}, requestId=2)
        ann.expect("callResult", requestId=2, result={"hats": 1})
        server.stop(signal.SIGKILL)
        server = self.start_server(arguments=arguments)
        self.assertIn("hat", server.ctl("/Inspect", "Ann").stdout)
        self.assertNotIn("coins", server.ctl("/Inspect", "Ann").stdout)

    def test_the_annotations_name_just_what_there_is(self):
        server = self.start_server(arguments=["--content", self.scripted_world()])
        ann = self.join(server, "Ann")
        ann.send("call", name="names")
        types = (TEMPLATE / "types/gather.lua").read_text()
        self.assertCountEqual(
            re.findall(r"^function (\S+)\(", types, re.M), ann.expect("callResult")["result"]
        )
        program = (ROOT / "server/host/scripts/program.c").read_text()
        events = re.search(r"SCRIPT_EVENTS\[\] = \{(.*?)\}", program, re.S)[1]
        self.assertCountEqual(re.findall(r'^---\| "(\w+)"', types, re.M), re.findall(r'"(\w+)"', events))

        def functions(path):
            return re.findall(r"^function ([\w:.]+)\(", path.read_text().replace("World.", "World:"), re.M)

        self.assertCountEqual(
            functions(TEMPLATE / "types/test.lua"), functions(ROOT / "server/tester/prelude.lua")
        )
