"""What the shipped libraries export, and what they ask of the system."""

import re
import subprocess
import unittest
from pathlib import Path

from harness import ROOT

NATIVE = ROOT / "build/native"
LIBRARIES = ["gather", "gathervoice", "gatherrig"]
ELF_PLATFORMS = [name for name in ("linux-x64", "linux-arm64", "android-arm64")
                 if name.startswith("linux") or (NATIVE / name).is_dir()]

# What Android 10's C library has, of all that the libraries might call. Before you add a name, find
# it in Bionic's libc.map.txt or libm.map.txt.
BIONIC = re.compile("|".join([
    "(m|c|re|aligned_)alloc|free|abort|qsort|bsearch|time|gettimeofday|clock_gettime",
    "mem(cpy|move|set|cmp|chr)|str(n?len|n?cmp|r?chr|c?spn|str|n?cpy|to(f|d|d_l|u?ll?))",
    "v?(f|s|sn)printf|stderr|localeconv|newlocale|freelocale",
    "(a?(sin|cos|tan)h?|sincos|atan2|sqrt|hypot|pow|exp2?|log(2|10)?|fmod|modf|remainder)f?",
    "open|read|close|fstat|fcntl|poll|syscall|sigfillset",
    "socket|bind|connect|[gs]etsockopt|getsockname|(send|recv)(msg|to|from)?|inet_(ntop|pton)",
    "getaddrinfo|freeaddrinfo",
    "pthread_(create|detach|sigmask|mutex_lock|mutex_unlock)",
    # glibc's own spellings of assert, errno, tolower, sscanf and the like.
    "__(assert_fail|errno_location|ctype_[a-z_]+|isoc99_sscanf|getauxval|stack_chk_[a-z]+)",
]))


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def declared(library: str) -> set[str]:
    headers = "".join(path.read_text() for path in (ROOT / "include" / library).glob("*.h"))
    return set(re.findall(r"^GATHER_API[^(;]*?(\w+)\(", headers, re.M))


def symbols(platform: str, library: str, which: str) -> set[str]:
    """Weak names that are not defined are left out, since they need not exist."""
    lines = output("nm", "-D", which, NATIVE / platform / f"lib{library}.so")
    return set(re.findall(r" [A-Za-vx-z] (\w+)", lines))


class Files(unittest.TestCase):
    def test_each_dll_exports_its_headers_and_needs_only_windows(self):
        for library in LIBRARIES:
            tables = output("x86_64-w64-mingw32-objdump", "-p", NATIVE / f"win-x64/{library}.dll")
            names = tables.partition("[Ordinal/Name Pointer] Table\n")[2].partition("\n\n")[0]
            self.assertEqual(set(re.findall(r"\] (\S+)", names)), declared(library))
            self.assertLessEqual(set(re.findall(r"DLL Name: (\w+)", tables)),
                                 {"gather", "msvcrt", "KERNEL32", "ADVAPI32", "WS2_32", "WINMM"})

    def test_each_so_exports_its_headers_and_needs_only_the_c_library(self):
        for platform in ELF_PLATFORMS:
            for library in LIBRARIES:
                self.assertEqual(symbols(platform, library, "--defined-only"), declared(library))
                dynamic = output("readelf", "-d", NATIVE / platform / f"lib{library}.so")
                self.assertLessEqual(
                    set(re.findall(r"NEEDED.*\[([\w-]+)\.so", dynamic)),
                    {"libgather", "libc", "libm", "libdl", "ld-linux-aarch64"})

    def test_each_so_can_be_mapped_in_pages_of_16_kb(self):
        for platform in ELF_PLATFORMS:
            for library in LIBRARIES:
                segments = output("readelf", "-lW", NATIVE / platform / f"lib{library}.so")
                self.assertEqual(set(re.findall(r"LOAD.* (\w+)\n", segments)), {"0x4000"})

    def test_the_arm64_libraries_call_nothing_that_android_lacks(self):
        for library in LIBRARIES:
            calls = symbols("linux-arm64", library, "--undefined-only") - declared("gather")
            self.assertIn("memcpy", calls)
            self.assertEqual([name for name in calls if not BIONIC.fullmatch(name)], [])

    def test_all_that_is_compiled_in_has_its_licence(self):
        archives = {path.stem for path in NATIVE.glob("work/*/dependencies/*.a")} - {"check"}
        self.assertIn("libsodium", archives)
        for name in archives | {"gatherd", "cglm", "mingw-w64"}:
            self.assertIn("Copyright", (NATIVE / f"licenses/{name}.txt").read_text(), name)
