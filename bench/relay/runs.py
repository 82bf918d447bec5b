"""One run of one server under load: gatherd, the baseline, the floor or Colyseus.

The server has one core and its bots another. The bots say on standard error when their window
opens and closes, and the server's processor time and counters are read at those two moments.
"""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build/bin"
BENCH = ROOT / "build/bench"
COLYSEUS = ROOT / "bench/colyseus"

START_TIMEOUT_S = 30
RUN_OVERTIME_S = 240  # joining, walking to places and leaving


class Failure(Exception):
    """A run gave no figures."""


@dataclass(frozen=True)
class Variant:
    """How poses travel."""

    name: str = "AES, offloads"
    cipher: str = "aes"
    send_offload: bool = True
    receive_offload: bool = True
    lane: bool = True
    websocket: bool = False

    def server_settings(self):
        web = ["Web:uPort=0", "Access:uMaxPerAddress=0", "Access:uMaxHalfOpenPerAddress=0"]
        return [f"Network:bSegmentationOffload={self.send_offload}", *(web if self.websocket else [])]

    def bot_flags(self):
        return (
            (["--cipher", "chacha"] if self.cipher == "chacha" else [])
            + ([] if self.receive_offload else ["--no-gro"])
            + ([] if self.lane else ["--no-lane"])
        )


@dataclass(frozen=True)
class Link:
    """What the proxy does to datagrams, each way."""

    name: str
    loss_percent: int = 0
    delay_ms: int = 0
    jitter_ms: int = 0
    kbit_per_s: int = 0


def cpu_seconds(pid):
    """User and system time of every thread, to the nanosecond."""
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def stolen_seconds(core):
    """Time for which the hypervisor gave this core to someone else."""
    line = re.search(rf"^cpu{core} .*", Path("/proc/stat").read_text(), re.M)[0]
    return int(line.split()[8]) / os.sysconf("SC_CLK_TCK")


def read_metrics(address):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(address, timeout=START_TIMEOUT_S) as page:
        lines = re.findall(r"^gatherd_(\w+) (\S+)$", page.read().decode(), re.M)
    return {name: float(value) for name, value in lines}


@contextmanager
def running(core, command, **options):
    process = subprocess.Popen(
        ["taskset", "-c", str(core), *map(str, command)],
        stdin=subprocess.DEVNULL,
        text=True,
        **options,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


class Gatherd:
    """A server that has started."""

    def __init__(self, process, folder, programs):
        self.programs = programs
        self.pid = process.pid
        self.folder = folder
        deadline = time.monotonic() + START_TIMEOUT_S
        log = folder / "log"
        while not (found := re.search(r"http://\S+/metrics", log.read_text())):
            if process.poll() is not None or time.monotonic() > deadline:
                raise Failure(f"gatherd did not start:\n{log.read_text()}")
            time.sleep(0.02)
        self.metrics_address = found[0]
        self.port = self.status()["port"]

    def status(self):
        command = [self.programs / "gatherctl", "--data-dir", self.folder / "data"]
        command += ["--json", "/Status"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def console_ms(self):
        start = time.monotonic()
        self.status()
        return (time.monotonic() - start) * 1000


class Runner:
    """Starts servers and bots on their cores. `release` is another built tree to take them from."""

    def __init__(self, cores, seconds, motion, release=None):
        if len(cores) < 2:
            raise Failure("the benchmark needs two cores")
        self.server_core, self.bot_core = cores[0], cores[-1]
        os.sched_setaffinity(0, {self.bot_core})
        self.seconds = seconds
        self.motion = motion
        self.release = release
        self.programs = release / "build/bin" if release else BIN

    def _sample(self, pid, metrics_address):
        return {
            "time": time.monotonic(),
            "cpu": cpu_seconds(pid),
            "steal": stolen_seconds(self.server_core) + stolen_seconds(self.bot_core),
            **(read_metrics(metrics_address) if metrics_address else {}),
        }

    def _measure(self, pid, command, seconds, metrics_address=None, watch=None):
        """The bots' report, and the server's figures for each second of the window."""
        samples, said, watched = [], [], []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with running(self.bot_core, command, **pipes) as bots:
            overtime = threading.Timer(seconds + RUN_OVERTIME_S, bots.kill)
            overtime.daemon = True
            overtime.start()
            for line in bots.stderr:
                said.append(line)
                if line.strip() in ("measuring", "measured"):
                    samples.append(self._sample(pid, metrics_address))
                    resident = resident_bytes(pid)
                while watch and len(samples) == 1 and len(watched) < seconds - 1:
                    time.sleep(max(0, samples[0]["time"] + len(watched) + 1 - time.monotonic()))
                    watched.append(watch())
            report = bots.stdout.read()
            overtime.cancel()
        if len(samples) != 2 or not report:
            raise Failure(f"{Path(command[0]).name} gave no figures:\n{''.join(said[-10:])}")
        first, last = samples
        elapsed = last["time"] - first["time"]
        result = json.loads(report)
        result.update({name: (last[name] - first[name]) / elapsed for name in first})
        result.update(resident=resident, watched=watched, window=elapsed)
        result["botCpu"] = result["cpuSeconds"] / result["seconds"]
        if result.get("posesReceived"):
            result["posesPerS"] = result["posesReceived"] / result["seconds"]
            result["usPerPose"] = result["cpu"] * 1e6 / result["posesPerS"]
            result.update(result.pop("nearestAgeMs"))
        if "errorMm" in result:
            result.update(errorP50=result["errorMm"]["p50"], errorP99=result["errorMm"]["p99"])
        return result

    @contextmanager
    def gatherd(self, settings=(), content=None):
        settings = [
            "GameServer:uPort=0",
            "Metrics:uPort=0",
            "GameServer:uMaxPlayerCount=4000",
            *settings,
        ]
        # Not in /tmp, which may be memory: commits must reach a disk.
        with tempfile.TemporaryDirectory(dir=BENCH) as name, ExitStack() as stack:
            folder = Path(name)
            command = [self.programs / "gatherd", "--data-dir", folder / "data"]
            command += ["--content", content] if content else []
            command += [word for setting in settings for word in ("--set", setting)]
            log = stack.enter_context(open(folder / "log", "w", encoding="utf-8"))
            process = stack.enter_context(
                running(self.server_core, command, stdout=log, stderr=log)
            )
            yield Gatherd(process, folder, self.programs)

    def load(
        self,
        count,
        scenario="crowd",
        variant=Variant(),
        *,
        link=None,
        flags=(),
        settings=(),
        content=None,
        seconds=None,
        watch=None,
    ):
        """gatherd under `gatherbot load`. `watch` is called with the server each second."""
        seconds = seconds or self.seconds
        with self.gatherd(
            [*variant.server_settings(), *settings], content
        ) as server, ExitStack() as stack:
            port = server.port
            if link:
                command = [
                    BENCH / "proxy",
                    port,
                    link.loss_percent,
                    link.delay_ms,
                    link.jitter_ms,
                    link.kbit_per_s,
                ]
                proxy = stack.enter_context(running(self.bot_core, command, stdout=subprocess.PIPE))
                port = int(proxy.stdout.readline())
            address = f"127.0.0.1:{port}"
            if variant.websocket:
                address = f"ws://127.0.0.1:{server.status()['webPort']}"
            command = [self.programs / "gatherbot", "load", "--server", address, "--json"]
            command += ["--bots", count, "--scenario", scenario, "--seconds", seconds]
            command += ["--motion", self.motion] if self.motion else []
            command += ["--key", server.folder / "bots.key", *variant.bot_flags(), *flags]
            result = self._measure(
                server.pid,
                command,
                seconds,
                server.metrics_address,
                watch and (lambda: watch(server)),
            )
            result["mebibytes"] = result["resident"] / 2**20
            return result

    def _picture_program(self):
        """Ours is built by make. The release's is the same source, linked with its libgather."""
        if not self.release:
            return BENCH / "picture"
        program = BENCH / "picture-release"
        packages = ["pkg-config", "--libs", "libenet", "libsodium", "libcjson", "libutf8proc"]
        command = ["cc", "-O2", "-D_GNU_SOURCE", f"-I{self.release}", f"-I{self.release}/include"]
        command += [Path(__file__).with_name("picture.c"), "-o", program, "-Wl,--start-group"]
        command += [*self.release.glob("build/parts/*.a"), "-Wl,--end-group", "-lm", "-pthread"]
        command += subprocess.check_output(packages, text=True).split()
        if subprocess.run(command, check=False).returncode != 0:
            raise Failure(f"picture.c does not build with {self.release}")
        return program

    def picture(self, count, budgets):
        """For each budget, the traffic of a viewer among `count` performers, and its errors."""
        if not self.motion:
            raise Failure("the picture needs motion capture; pass --motion")
        program = self._picture_program()
        settings = ["Gameplay:fMaxSpeed=100", f"Network:uClientKbps={max(budgets)}"]
        with self.gatherd(settings) as server:
            command = [program, server.port, count, self.seconds, ",".join(map(str, budgets))]
            command += sorted(self.motion.glob("*.bvh"))
            with running(self.bot_core, command, stdout=subprocess.PIPE) as process:
                lines = process.communicate(timeout=self.seconds + RUN_OVERTIME_S)[0].splitlines()
        if len(lines) != len(budgets):
            raise Failure("picture gave no figures")
        return [json.loads(line) for line in lines]

    def baseline(self, count):
        clips = sorted(self.motion.glob("*.bvh")) if self.motion else []
        with running(
            self.server_core, [BENCH / "baseline_server", count], stdout=subprocess.PIPE
        ) as server:
            port = int(server.stdout.readline())
            return self._measure(
                server.pid,
                [BENCH / "baseline_bots", port, count, self.seconds, *clips],
                self.seconds,
            )

    def colyseus(self, count):
        if not self.motion:
            raise Failure("Colyseus needs motion capture; pass --motion")
        install = ["npm", "ci", "--engine-strict", "--loglevel=error"]
        if not (COLYSEUS / "node_modules").is_dir() and subprocess.call(install, cwd=COLYSEUS):
            raise Failure("Colyseus could not be installed; it needs Node.js 22")
        poses = BENCH / "poses.txt"
        poses.write_bytes(subprocess.check_output([BENCH / "motion", *sorted(self.motion.glob("*.bvh"))]))
        production = {**os.environ, "NODE_ENV": "production"}
        command = ["node", COLYSEUS / "server.js"]
        with running(self.server_core, command, stdout=subprocess.PIPE, env=production) as server:
            command = ["node", COLYSEUS / "bots.js", int(server.stdout.readline()), count]
            return self._measure(server.pid, [*command, self.seconds, poses], self.seconds)

    def floor(self, like, variant=Variant(), receives=False):
        """Sends as many batches, of the same mean size, as gatherd did in the run `like`."""
        count = round(like["bots"])
        batches = like["pose_batches_total"]
        command = [
            BENCH / "floor_server",
            count,
            round(like["sent_bytes_total"] / batches),
            round(batches),
        ]
        command += [variant.cipher, "offload" if variant.send_offload else "plain"]
        pose_size = round(like["received_bytes_total"] / like["poses_accepted_total"])
        with running(self.server_core, command, stdout=subprocess.PIPE) as server:
            command = [BENCH / "floor_bots", int(server.stdout.readline()), count, self.seconds]
            command += [pose_size if receives else 0, variant.cipher]
            command += ["offload" if variant.receive_offload else "plain"]
            result = self._measure(server.pid, command, self.seconds)
        result["usPerPose"] = result["cpu"] * 1e6 / like["posesPerS"]
        return result
