"""A designer's tools: --check, --rates, the schemas, and the example in the manual."""

import json
import re
import tempfile
import unittest
from pathlib import Path

import jsonschema
from harness import DATA, ROOT, EndToEnd, needs_data, run

SCHEMAS = ROOT / "config/schema"
HYPERSCAPE = DATA / "hyperscape"


def validate(document, schema_path):
    schema = json.loads(schema_path.read_text())
    jsonschema.Draft201909Validator.check_schema(schema)
    resolver = jsonschema.RefResolver(schema_path.as_uri(), schema)
    jsonschema.Draft201909Validator(schema, resolver=resolver).validate(document)


def validate_world(folder):
    """Validates each file that has a schema named after it or after its folder."""
    count = 0
    for path in folder.rglob("*.json"):
        schema = SCHEMAS / f"{Path(path.relative_to(folder).parts[0]).stem}.schema.json"
        if schema.exists():
            validate(json.loads(path.read_text()), schema)
            count += 1
    return count


def rates(*arguments):
    """The rows of --rates, by resource, tool and level."""
    rows = json.loads(run("gatherd", "--rates", "--json", *arguments).stdout)["rates"]
    return {(row["resource"], row["tool"], row["level"]): row for row in rows}


class Schemas(unittest.TestCase):
    def test_the_default_world_and_the_rates_match_the_schemas_they_name(self):
        for path in [ROOT / "config/rates.json", *(ROOT / "config/world").rglob("*.json")]:
            with self.subTest(path.name):
                document = json.loads(path.read_text())
                validate(document, (path.parent / document["$schema"]).resolve())

    def test_a_schema_catches_a_bad_field(self):
        kind = {"id": "a", "harvestYield": [{"itemId": "b", "chance": 2}]}
        for document in [kind], {"trees": [kind]}:
            with self.assertRaisesRegex(jsonschema.ValidationError, "maximum of 1"):
                validate(document, SCHEMAS / "gathering.schema.json")

    @needs_data
    def test_hyperscape_matches_the_schemas(self):
        self.assertEqual(validate_world(HYPERSCAPE), 24)


class Manual(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.manual = (ROOT / "docs/content.md").read_text()
        for name, text in re.findall(r"^`(\S+)`\n\n```json\n(.*?)```", self.manual, re.M | re.S):
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    def test_its_world_checks_as_it_says(self):
        result = run("gatherd", "--content", self.folder, "--check")
        self.assertEqual(result.returncode, 0)
        self.assertIn(f"--check\n{result.stdout}$", self.manual)
        self.assertEqual(validate_world(self.folder), 4)

    def test_a_check_with_no_folder_says_that_it_is_not_of_this_one(self):
        self.assertIn("--content FOLDER", run("gatherd", "--check", cwd=self.folder).stderr)
        self.assertEqual(run("gatherd", "--check", "--content", self.folder).stderr, "")

    def test_rates_follow_the_rules(self):
        row = rates("--content", self.folder)["tree_larch", "bronze_hatchet", 1]
        logs = 3600 / (4 * 0.6) * 65 / 256
        self.assertAlmostEqual(row["xpPerHour"], logs * 25, 3)
        self.assertAlmostEqual(row["yields"][0]["perHour"], logs, 3)
        self.assertAlmostEqual(row["yields"][1]["perHour"], logs * 0.02, 3)
        standing = 8 * 4 * 256 / 65
        self.assertAlmostEqual(row["xpPerHourWaiting"], logs * 25 * standing / (standing + 20), 3)
        text = run("gatherd", "--content", self.folder, "--rates").stdout
        self.assertRegex(text, r"bronze_hatchet +1 +25.4% +9521 +8217 +380.9 logs +7.6 resin\n")

    def test_a_mistake_fails_the_check_and_names_its_place(self):
        trees = self.folder / "gathering/trees.json"
        trees.write_text(trees.read_text().replace("0.125", "12.5").replace('"resin"', '"rsein"'))
        result = run("gatherd", "--content", self.folder, "--check", "--json")
        report = json.loads(result.stdout)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(report["errors"][0], "^gathering/trees.json: tree_larch: depleteChance: ")
        self.assertIn('did you mean "resin"?', report["warnings"][0])


class Worlds(EndToEnd):
    def gather_every_kind(self, folder, kind_count):
        server = self.start_server("Gameplay:uTickMs=1", arguments=["--content", folder])
        player = self.join(server, "Ada")
        kinds = [
            kind
            for path in (folder / "gathering").iterdir()
            for value in json.loads(path.read_text()).values()
            if isinstance(value, list)
            for kind in value
        ]
        self.assertEqual(len(kinds), kind_count)
        for skill in {kind["harvestSkill"] for kind in kinds}:
            server.ask("/SetLevel", "Ada", skill, 99)
        tools = {kind: tool for kind, tool, _ in rates("--content", folder)}
        for kind in kinds:
            for held in server.ask("/Inspect", "Ada")["inventory"]:
                server.ask("/Take", "Ada", held["itemId"], held["quantity"])
            for item in filter(None, [tools[kind["id"]], kind.get("secondaryRequired")]):
                server.ask("/Give", "Ada", item)
            resource = server.ask("/Spawn", kind["id"], 1, 0, 0)["resourceId"]
            player.send("resourceGather", resourceId=resource)
            player.expect("gatheringStarted", resourceId=resource)
            player.expect("gatheringStopped")
            held = {stack["itemId"] for stack in server.ask("/Inspect", "Ada")["inventory"]}
            self.assertTrue(held & {drop["itemId"] for drop in kind["harvestYield"]}, kind["id"])

    def test_every_kind_of_the_default_world_can_be_gathered(self):
        self.gather_every_kind(ROOT / "config/world", 17)

    @needs_data
    def test_every_kind_of_hyperscape_can_be_gathered(self):
        self.gather_every_kind(HYPERSCAPE, 22)

    @needs_data
    def test_hyperscape_loads_unchanged(self):
        report = json.loads(run("gatherd", "--content", HYPERSCAPE, "--check", "--json").stdout)
        self.assertEqual((report["items"], report["resources"], report["errors"]), (169, 22, []))

    @needs_data
    def test_hyperscapes_tools_have_their_levels_and_cadence(self):
        rows = rates("--content", HYPERSCAPE)
        self.assertNotIn(("ore_copper", "rune_pickaxe", 40), rows)
        self.assertEqual(rows["ore_copper", "rune_pickaxe", 62]["xpPerHour"], 2000 * 17.5)
