"""gatherrig as its users run it, and against three.js, three-vrm and the Khronos validator."""

import csv
import json
import subprocess

import rig_conventions
from harness import BIN, DATA, PATIENCE_S, ROOT, EndToEnd, needs_data, run

ORACLE = ROOT / "tests/libgatherrig/oracle"
SPINE = rig_conventions.SPINE


def node(*arguments):
    done = subprocess.run(["node", *map(str, arguments)], cwd=ORACLE, capture_output=True,
                          text=True, timeout=4 * PATIENCE_S, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_rig(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file, delimiter="\t")][1:]


class Gatherrig(EndToEnd):
    def ask(self, *arguments):
        done = run("gatherrig", *arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def write(self, name, text):
        (self.scratch / name).write_text(text, encoding="utf-8")
        return self.scratch / name


class Matching(Gatherrig):
    def mistakes(self, path):
        """The bones that are mapped otherwise than labelled. Any ordered spine counts."""
        rows = read_rig(path)
        mapped = self.ask("map", path, "vrm")
        self.assertEqual([row["bone"] for row in mapped], [bone for bone, _, _ in rows])
        backwards = {row["bone"]: row["target"] for row in self.ask("map", "vrm", path)}
        wrong, spine = [], []
        for (bone, _, label), row in zip(rows, mapped):
            target = row["target"] or ""
            self.assertEqual(backwards.get(target, bone), bone)
            if target in SPINE:
                spine.append(target)
            if target != label and not {target, label} <= {"", *SPINE}:
                wrong.append(bone)
        labelled = sum(label in SPINE for _, _, label in rows)
        self.assertEqual(spine, SPINE[:max(labelled, len(spine))], path)
        return wrong

    def conventions(self):
        for name, rows in rig_conventions.load().items():
            yield name, self.write(f"{name}.tsv", rig_conventions.as_table(rows))

    def test_the_conventions_of_other_tools_are_recognised(self):
        wrong = {name: self.mistakes(path) for name, path in self.conventions()}
        # Its leg has five bones, and their names say only "leg".
        self.assertEqual([name for name in wrong if wrong[name]], ["Final Fantasy XIV"], wrong)

    @needs_data
    def test_real_rigs_are_recognised(self):
        wrong = [bone for path in sorted(DATA.glob("rigs/*.tsv")) for bone in self.mistakes(path)]
        self.assertEqual(wrong, ["CC_Base_JawRoot"])  # a jaw, which that rig's labels leave out

    @needs_data
    def test_real_rigs_are_recognised_in_disguise(self):
        disguises = [str.lower, str.upper, "Hero_R2_{}".format, "{}_JNT".format, "{}.001".format]
        for path in sorted(DATA.glob("rigs/*.tsv")):
            wrong = self.mistakes(path)
            for disguise in disguises:
                rows = [(disguise(bone), parent and disguise(parent), part)
                        for bone, parent, part in read_rig(path)]
                table = self.write(path.name, rig_conventions.as_table(rows))
                self.assertEqual(self.mistakes(table), list(map(disguise, wrong)), rows[0])

    def test_between_two_rigs_limbs_go_to_the_same_limbs(self):
        paths = [path for name, path in self.conventions() if name != "Final Fantasy XIV"]
        paths += sorted(DATA.glob("rigs/*.tsv"))
        for source, target in zip(paths, paths[7:] + paths[:7]):
            parts = {bone: part for bone, _, part in read_rig(target)}
            for (bone, _, part), row in zip(read_rig(source), self.ask("map", source, target)):
                found = parts.get(row["target"], "")
                if not {part, found} <= {"", "jaw", *SPINE} and (part or found) in parts.values():
                    self.assertEqual(found, part, f"{bone} of {source.name} in {target.name}")

    def test_a_rig_matches_itself_exactly(self):
        for _, path in self.conventions():
            for row in self.ask("map", path, path):
                self.assertEqual((row["target"], row["pass"]), (row["bone"], "exact"), path.name)

    def test_a_populated_map_can_be_edited_and_used(self):
        glove = self.write("glove.tsv", "bone\tparent\nhand.L\nbell\thand.L\nlace\tbell\n")
        table = run("gatherrig", "map", glove, "vrm", "--populate").stdout
        edited = table.replace("bell\t-", "bell\tleftLowerArm").replace("lace\t-\tnone\n", "")
        rows = self.ask("map", glove, "vrm", "--custom", self.write("map.tsv", edited),
                        "--mismatch", "parent")
        self.assertEqual([row["target"] for row in rows], ["leftHand"] + ["leftLowerArm"] * 2)


class Calls(Gatherrig):
    def test_a_wrong_call_exits_2_and_says_why(self):
        fit = ["fit", "thing.glb", "--avatar", "vrm", "-o", "out.glb"]
        for arguments, cause in [
            ([], "name a command"),
            (["inspct", "vrm"], "did you mean inspect"),
            (["map", "vrm"], "SOURCE and TARGET"),
            (["inspect", "vrm", "--slot", "body"], "does not take --slot"),
            (fit, "needs --slot"),
            (fit + ["--position", "1,2"], "three numbers"),
            (fit + ["--rotation", "1,2,nan"], "three numbers"),
            (fit + ["--scale", "0"], "--scale takes a number"),
            (fit + ["--postion", "1,2,3"], "did you mean --position"),
        ]:
            done = run("gatherrig", *arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""), arguments)
            self.assertIn(cause, done.stderr)

    def test_a_bad_file_exits_1_and_spares_the_output(self):
        kept = self.write("kept.glb", "precious")
        for item, cause in [(self.scratch / "no.glb", "No such file"), (kept, "malformed")]:
            done = run("gatherrig", "fit", item, "--avatar", "vrm", "--slot", "body", "-o", kept)
            self.assertEqual(done.returncode, 1)
            self.assertIn(item.name, done.stderr)
            self.assertIn(cause, done.stderr)
        self.assertEqual(kept.read_text(), "precious")

    def test_options_may_stand_anywhere(self):
        done = run("gatherrig", "--json", "map", "vrm", "--mismatch=auto", "--", "vrm")
        self.assertEqual(json.loads(done.stdout), self.ask("map", "vrm", "vrm"))

    def test_names_stay_text(self):
        nodes = [{"name": "a\x1b[2J\nb"}]
        model = self.write("model.gltf", json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
        self.assertIn(r"a\x1b[2J\nb", run("gatherrig", "inspect", model).stdout)
        self.assertEqual(self.ask("inspect", model)["bones"][0]["name"], nodes[0]["name"])

    def test_a_fit_takes_its_slot_from_the_name_and_reads_back(self):
        item = self.write("IronHelm.gltf", '{"asset":{"version":"2.0"},"nodes":[{}]}')
        out = self.scratch / "out.glb"
        self.ask("fit", item, "--avatar", "vrm", "--position", "-0.1, 0.2,0", "-o", out)
        fitting = self.ask("inspect", out)["fitting"]
        self.assertEqual((fitting["version"], fitting["vrmBoneName"]), (2, "head"))
        self.assertEqual(fitting["relativeMatrix"][12:], [-0.1, 0.2, 0, 1])


class Oracle(Gatherrig):
    @classmethod
    def setUpClass(cls):
        if not (ORACLE / "node_modules").is_dir():
            subprocess.run(["npm", "ci", "--silent"], cwd=ORACLE, check=True)

    def assert_agrees(self, clip, items, avatars):
        items = ",".join(map(str, items))
        program = (BIN / "gatherrig").resolve()
        report = json.loads(node("compare.js", program, self.scratch, clip, items, *avatars))
        self.assertEqual(len(report), len(avatars) + 1)
        for name, gaps in report.items():
            self.assertEqual(gaps.pop("validatorErrors", 0), 0, name)
            self.assertLess(max(gaps.values()), 1.0, f"{name}, in mm: {gaps}")

    def test_made_up_avatars_agree_within_a_millimetre(self):
        node("samples.js", self.scratch)
        avatars = [self.scratch / name for name in ("old.vrm", "new.vrm", "plain.glb")]
        self.assert_agrees(self.scratch / "sway.bvh", [self.scratch / "blade.glb"], avatars)

    @needs_data
    def test_real_avatars_agree_within_a_millimetre(self):
        self.assert_agrees(DATA / "motion/cmu_18_01_handshake_asf_skeleton.bvh",
                           [DATA / f"props/{name}.glb" for name in ("sword", "bow", "pickaxe")],
                           sorted(DATA.glob("avatars/*")))

    def test_its_scripts_are_lint_free(self):
        self.assertEqual(node("node_modules/eslint/bin/eslint.js", "."), "")
