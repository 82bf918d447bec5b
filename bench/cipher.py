"""ChaCha20-Poly1305 on arm64, under qemu: the instructions and the time to open one datagram.

`make bench-cipher` runs it. The instructions are exact, and the time is only the emulator's.
"""

import subprocess
import sys

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def instructions(program: str, size: int, count: int) -> int:
    """One step at a time, qemu logs a line for each instruction."""
    command = [*QEMU, "-singlestep", "-d", "exec,nochain", program, str(size), str(count)]
    return subprocess.run(command, capture_output=True, check=True).stderr.count(b"\n")


def main(program: str) -> None:
    print("bytes  instructions  emulated µs")
    for size in (100, 1200):
        each = (instructions(program, size, 21) - instructions(program, size, 1)) / 20
        emulated_us = float(subprocess.check_output([*QEMU, program, str(size), "50000"]))
        print(f"{size:5}  {each:12.0f}  {emulated_us:11.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
