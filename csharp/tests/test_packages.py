"""The built packages, in fresh projects outside the checkout, against a real server."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import fixtures
from harness import PATIENCE_S, ROOT, EndToEnd, wait_until
from projects import PACKAGES, Dotnet, Mono, tool

EXAMPLE = ROOT / "examples/csharp/Program.cs"
RAISED_HAND = {"bones": {"rightUpperArm": [0, 0, -0.707, 0.707]}, "hands": {"right": [-0.2, 1.4, 0.1]}}


class OnARuntime:
    """What holds on each. ONLY=WORD in the environment picks among the tests of the C# suite."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="gatherd-")
        cls.addClassCleanup(folder.cleanup)
        cls.fixtures = Path(folder.name)
        fixtures.write(cls.fixtures)
        cls.project = cls.runtime(folder.name)

    def test_the_suite_passes(self):
        suite = self.project.build("Suite", (ROOT / "csharp/tests/suite").glob("*.cs"))
        report = tool(*suite, *os.environ.get("ONLY", "").split(),
                      env={**os.environ, "GATHER_FIXTURES": str(self.fixtures)})
        self.assertRegex(report, r"\d+ passed, 0 failed")

    def test_the_example_gathers_talks_and_poses_another_player(self):
        example = self.project.build("Example", [EXAMPLE])
        server = self.start_server("Gameplay:uTickMs=20")
        server.ask("/Spawn", "tree_birch", 1, 0, 0)
        bob = self.join(server, "Bob", "--record", self.scratch / "heard.wav")
        ann = subprocess.Popen([*example, server.address, "Ann", self.fixtures / "avatar.vrm"],
                               stdout=subprocess.PIPE, text=True)
        self.addCleanup(ann.stdout.close)
        self._end_later(ann)
        bob.expect("voiceStarted", playerId=bob.expect("playerEntered", name="Ann")["playerId"])
        wait_until(lambda: bob.send("RequestBodyPose", **RAISED_HAND) or ann.poll() is not None, "Ann to leave")
        self.assertRegex(ann.communicate(timeout=PATIENCE_S)[0],
                         r"^Got 1 .*[Ll]og.*\nBob's right hand is 1\.4 m up\.\n$")
        self.assertEqual(ann.returncode, 0)
        bob.expect("chat", text="Goodbye.")


class OnDotnet(OnARuntime, EndToEnd):
    runtime = Dotnet

    def test_the_package_has_the_three_libraries_for_each_platform(self):
        names = zipfile.ZipFile(next(PACKAGES.glob("*.nupkg"))).namelist()
        self.assertIn("lib/netstandard2.1/Gatherd.Client.xml", names)
        for platform in (ROOT / "build/csharp/runtimes").iterdir():
            self.assertEqual(sum(name.startswith(f"runtimes/{platform.name}/native/") for name in names), 3)

    def test_the_benchmark_builds(self):
        self.project.build("Bench", (ROOT / "bench/csharp").glob("*.cs"))


@unittest.skipUnless(shutil.which("mono"), "Mono is not installed")
class OnMono(OnARuntime, EndToEnd):
    runtime = Mono

    def test_each_asset_has_a_meta_file_with_a_guid_of_its_own(self):
        package = self.project.package
        assets = [path for path in package.rglob("*") if path.suffix != ".meta" and "~" not in str(path)]
        guids = {re.search(r"^guid: ([0-9a-f]{32})$", Path(f"{path}.meta").read_text(), re.M)[1] for path in assets}
        self.assertEqual(len(guids), len(assets))
        # Projects refer to the assembly by this, so it may never change.
        self.assertIn("2291b3320e603a7c6c4815823830cc74", (package / "Runtime/Gatherd.Client.asmdef.meta").read_text())
        for sample in json.loads((package / "package.json").read_text())["samples"]:
            self.assertTrue((package / sample["path"]).is_dir())

    def test_each_plug_in_is_on_for_its_own_platform_alone(self):
        wanted = {"linux-x64": ["Editor", "Linux64"], "win-x64": ["Editor", "Win64"], "android-arm64": ["Android"]}
        metas = list(self.project.package.glob("Plugins/*/*.meta"))
        self.assertTrue(metas)
        for meta in metas:
            enabled = re.findall(r": (\w*)\n +second:\n +enabled: 1", meta.read_text())
            self.assertEqual(enabled, wanted[meta.parent.name])

    def test_it_uses_nothing_that_il2cpp_lacks(self):
        names = self.project.library.read_bytes()
        for namespace in b"System.Reflection.Emit", b"System.Linq.Expressions", b"Microsoft.CSharp", b"Activator":
            self.assertNotIn(namespace, names)

    def test_the_samples_compile(self):
        samples = {"unity": self.project.package / "Samples~/JoinWorld", "godot": ROOT / "csharp/samples/godot"}
        for engine, folder in samples.items():
            # An engine assigns the fields that its inspector shows.
            self.project.compile(f"{engine}.dll", [folder / "JoinWorld.cs", ROOT / f"csharp/tests/engines/{engine}.cs"],
                                 "-target:library", "-nowarn:CS0649")


class Sources(EndToEnd):
    def test_the_example_is_under_60_lines(self):
        self.assertLess(len(EXAMPLE.read_text().splitlines()), 60)

    def test_what_the_headers_gain_is_named_with_what_to_add(self):
        for header, old, new, advice in [
            ("events.h", "GATHER_EVENT_SYNCED", "GATHER_EVENT_RAIN = 999, GATHER_EVENT_SYNCED", '"RAIN": "Rain'),
            ("events.h", "double xp;", "double xp; float wind;", "carries GatherEvent.wind"),
            ("requests.h", "GATHER_API", "void gather_dance(void); GATHER_API", "calls Native.gather_dance"),
            ("requests.h", "GATHER_API", "typedef struct GatherPet { int32_t age; } GatherPet; GATHER_API", "GatherPet has"),
            ("client.h", "bool left_handed;", "bool left_handed, shy;", "GatherClientDef.shy has"),
            ("client.h", "GATHER_NO_LANE", "GATHER_NO_FUN = 64, GATHER_NO_LANE", "GATHER_NO_FUN has"),
        ]:
            for folder in "include", "csharp/src":
                shutil.copytree(ROOT / folder, self.scratch / folder, dirs_exist_ok=True)
            path = self.scratch / "include/gather" / header
            path.write_text(path.read_text().replace(old, new, 1))
            done = subprocess.run([sys.executable, "-B", ROOT / "csharp/generator", "out"], cwd=self.scratch,
                                  capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 1)
            self.assertIn(advice, done.stderr)
