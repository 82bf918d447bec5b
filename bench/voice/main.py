"""The benchmarks of voice. docs/voice.md says what each needs, and what it measures."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
SPEECH = "/usr/share/pocketsphinx/test/data/librivox/sense_and_sensibility_01_austen_64kb-0870.wav"
RATE = 48000
TALKERS = 8
CORES = sorted(os.sched_getaffinity(0))


def delays_ms(said, heard) -> list[float]:
    """Finds each 100 ms of speech in what was heard, by its waveform."""
    import numpy as np

    window, reach = RATE // 10, RATE // 2
    found = []
    for start in range(0, len(said) - window - reach, window):
        part, around = said[start : start + window], heard[start : start + window + reach]
        if np.mean(part**2) < 1e-4:
            continue
        size = 1 << 15
        products = np.fft.irfft(np.fft.rfft(around, size) * np.conj(np.fft.rfft(part, size)))
        sums = np.concatenate([[0], np.cumsum(around**2)])
        energies = (sums[window:] - sums[:-window])[:reach] * np.sum(part**2)
        likeness = products[:reach] / np.sqrt(energies + 1e-6)
        found.append(np.argmax(likeness) * 1000 / RATE if likeness.max() > 0.6 else np.nan)
    return found


def mean_pesq(said, heard) -> float:
    """Wideband PESQ, over stretches of about 8 s."""
    import numpy as np
    from pesq import pesq

    def at_16_khz(samples):
        return np.fft.irfft(np.fft.rfft(samples)[: len(samples) // 6 + 1])

    step = 8 * RATE
    return np.mean(
        [
            pesq(16000, at_16_khz(said[at : at + step]), at_16_khz(heard[at : at + step]), "wb")
            for at in range(0, len(said) - step, step)
        ]
    )


def calls(folder: Path, _options: argparse.Namespace) -> None:
    import numpy as np

    output = subprocess.check_output([BUILD / "bench/voice_call"], cwd=folder, text=True)
    for call in (json.loads(line) for line in output.splitlines() if line.startswith("{")):
        said, heard = (
            np.fromfile(folder / f"{call['link']}.{what}", np.float32).astype(float)
            for what in ("said", "heard")
        )
        delays = np.array(delays_ms(said, heard)) - call["delayMs"]
        p50, p99 = np.nanpercentile(delays, [50, 99])
        print(
            f"{call['link']:15} over the link's delay: p50 {p50:.0f} ms, p99 {p99:.0f} ms "
            f"({np.isfinite(delays).sum()} of {len(delays)} windows found); "
            f"lost {1 - call['played'] / call['sent']:.2%} of {call['sent']} frames; "
            f"PESQ {mean_pesq(said, heard):.2f}"
        )


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command: list, core: int, **options) -> Iterator[subprocess.Popen]:
    pinned = ["taskset", "-c", str(core), *map(str, command)]
    with subprocess.Popen(pinned, stdin=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def serving(command: list):
    return running(command, CORES[0], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def gatherd(folder: Path, port: int):
    data = ["--data-dir", folder / f"world{port}"]
    return serving([BUILD / "bin/gatherd", *data, "--set", f"GameServer:uPort={port}"])


def cpu_s(process: subprocess.Popen) -> float:
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def us_per_frame(name: str, server: subprocess.Popen, room: list, options) -> float:
    sizes = [options.players, TALKERS, options.seconds]
    with running([*room, *sizes], CORES[-1], stdout=subprocess.PIPE) as clients:
        assert clients.stdout.readline() == "measuring\n", f"{name}'s clients did not get in"
        before = cpu_s(server)
        frames = int(clients.stdout.readline())
        cost = (cpu_s(server) - before) / frames * 1e6
    owed = (options.players - 1) * TALKERS * 50 * options.seconds
    print(f"{name:8} {cost:.2f} us for each of {frames} frames ({frames / owed:.1%} of all)")
    return cost


def wait_for_port(port: int) -> None:
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    sys.exit("mumble-server did not start")


def cpu(folder: Path, options: argparse.Namespace) -> None:
    port = free_port()
    with gatherd(folder, port) as server:
        room = [BUILD / "bench/voice_room", f"127.0.0.1:{port}"]
        ours = us_per_frame("gatherd", server, room, options)
    port = free_port()
    (folder / "mumble.ini").write_text(
        f"host=127.0.0.1\nport={port}\nusers={options.players + 1}\nautobanAttempts=0\n"
        f"database={folder}/mumble.sqlite\nlogfile=\nice=\nbonjour=false\n"
    )
    with serving([options.mumble, "-fg", "-ini", folder / "mumble.ini"]) as server:
        wait_for_port(port)
        theirs = us_per_frame("mumble", server, ["/usr/bin/python3", HERE / "mumble.py", port], options)
    print(f"gatherd takes 1/{theirs / ours:.1f} of mumble-server's CPU time")


def crowd(folder: Path, options: argparse.Namespace) -> None:
    port = free_port()
    load = [BUILD / "bin/gatherbot", "load", "--server", f"127.0.0.1:{port}", "--json", "--quiet"]
    load += ["--bots", 1000, "--talkers", 100, "--speech", SPEECH, "--seconds", options.seconds]
    load += ["--warmup", 3, "--key", folder / "load.key"]
    with gatherd(folder, port), running(load, CORES[-1], stdout=subprocess.PIPE) as bots:
        report = json.load(bots.stdout)
    voice = report["voice"]
    print(
        f"{report['connected']} bots, {report['errors']} errors, {report['lateTurns']} late turns: "
        f"{voice['heard']:.2f} voices each, {voice['bestShare']:.1%} of the 8 nearest's frames, "
        f"nearest bodies {report['nearestHz']:.1f} Hz, "
        f"{report['bytesPerClientPerSecond'] * 8 / 1e6:.2f} Mbit/s"
    )


def main() -> None:
    benchmarks = {"calls": calls, "cpu": cpu, "crowd": crowd}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--seconds", type=int, default=10, choices=range(1, 26), metavar="1..25")
    parser.add_argument("--players", type=int, default=100, help="in the room, for cpu")
    parser.add_argument("--mumble", default="murmurd", help="mumble-server's program, for cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmarks[options.benchmark](Path(folder), options)


if __name__ == "__main__":
    main()
