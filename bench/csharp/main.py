#!/usr/bin/python3 -B
"""What a frame with 200 bodies costs a C# game, against one in C. First run `make bench-csharp`."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests/e2e"), str(ROOT / "csharp/tests")]

from harness import BIN, Server
from projects import Dotnet, Mono

BUILT = ROOT / "build/bench/csharp"
BODIES = 200


def build():
    shutil.rmtree(BUILT, ignore_errors=True)
    commands = {}
    for name, runtime in ("dotnet", Dotnet), ("Mono", Mono):
        (BUILT / name).mkdir(parents=True)
        command = runtime(BUILT / name).build("Frames", [ROOT / "bench/csharp/Frames.cs"])
        shutil.copy(ROOT / "build/bench/libframe.so", command[1].parent)
        commands[name] = [str(word) for word in command]
    commands["Mono preemptive"] = ["env", "MONO_THREADS_SUSPEND=preemptive", *commands["Mono"]]
    (BUILT / "commands.json").write_text(json.dumps(commands))


def measure(name, command, avatar):
    with tempfile.TemporaryDirectory(prefix="gatherd-") as scratch:
        server = Server(Path(scratch, "data"), [f"GameServer:uMaxPlayerCount={2 * BODIES}"])
        crowd = subprocess.Popen(
            [BIN / "gatherbot", "load", "--server", server.address, "--bots", str(BODIES), "--seconds", "120"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            subprocess.run([*command, server.address, name, str(BODIES), *avatar], check=True, timeout=120)
        finally:
            crowd.kill()
            crowd.wait()
            server.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("avatar", nargs="?", help="a VRM or GLB file, in place of the standard skeleton")
    parser.add_argument("--build", action="store_true", help="only build it, as make does")
    arguments = parser.parse_args()
    if arguments.build:
        build()
        return
    print(f"{'a mean frame':32} C bodies C# bodies    C ms   C# ms  ratio  garbage", flush=True)
    for name, command in json.loads((BUILT / "commands.json").read_text()).items():
        measure(name, command, [arguments.avatar] if arguments.avatar else [])


if __name__ == "__main__":
    main()
