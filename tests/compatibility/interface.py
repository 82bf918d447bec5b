"""Lists what a build promises to programs and scripts, one fact to a line.

A later build keeps every line, and may add others.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from harness import BIN, ROOT, run
from watching import fetch

PROGRAMS = "gatherd", "gatherctl", "gatherbot", "gatherrig"
LIBRARIES = "gather", "gatherrig"
INCLUDES = "".join(f"#include <{name}/{name}.h>\n" for name in LIBRARIES)
ROUTES = "/metrics", "/healthz"


def output_of(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def compile_c(source, *arguments):
    return output_of("gcc", "-I", ROOT / "include", *arguments, "-xc", "-", input=source)


def symbols():
    for name in LIBRARIES:
        library = BIN.parent / f"lib/lib{name}.so"
        yield "soname " + re.search(r"SONAME +(\S+)", output_of("objdump", "-p", library))[1]
        for symbol in output_of("nm", "-D", "--defined-only", "-j", library).split():
            if not symbol.startswith("_"):
                yield f"symbol lib{name} {symbol}"


def prototypes(scratch):
    """As the compiler spells them, without the names of their parameters."""
    compile_c(INCLUDES, "-fsyntax-only", "-aux-info", scratch / "prototypes")
    for found in re.findall(
        r"extern (.*\bgather\w+ \(.*\));", (scratch / "prototypes").read_text()
    ):
        yield f"function {found}"


def structs():
    """Yields the name and the members of each."""
    code = compile_c(INCLUDES, "-E", "-P")
    for name, body in re.findall(r"typedef struct (Gather\w+) \{(.*?)\}", code, re.S):
        yield name, re.findall(r"(\w+)(?:\[[^;,]*\])*[;,]", body)


def layout_expressions():
    """Yields a label and a C expression for each number that a game is compiled with."""
    for name, members in structs():
        if members[0] != "size":  # one that carries its size may grow
            yield f"struct {name} size", f"sizeof({name})"
        for member in members:
            yield f"member {name}.{member} offset", f"offsetof({name}, {member})"
            yield f"member {name}.{member} size", f"sizeof((({name} *)0)->{member})"
    code = compile_c(INCLUDES, "-E", "-P")
    enumerators = ",".join(re.findall(r"enum \w* ?\{(.*?)\}", code, re.S))
    names = re.findall(r"(?:^|,)\s*(GATHER\w+)", enumerators)
    names += re.findall(r"#define (GATHER\w+) [\d(]", compile_c(INCLUDES, "-E", "-dM"))
    for name in names:
        yield f"constant {name}", name


def evaluate(expressions):
    """A line for each label, with the value of its expression."""
    prints = (f'printf("{label} %ld\\n", (long)({value}));' for label, value in expressions)
    main = f"int main(void) {{{''.join(prints)}}}"
    source = f"{INCLUDES}#include <stddef.h>\n#include <stdio.h>\n{main}"
    with tempfile.TemporaryDirectory() as scratch:
        compile_c(source, "-o", f"{scratch}/values")
        return output_of(f"{scratch}/values").splitlines()


def of_libraries():
    with tempfile.TemporaryDirectory() as scratch:
        return {*symbols(), *prototypes(Path(scratch)), *evaluate(layout_expressions())}


def sizes():
    """Of the structs that may grow. A later build need not keep these, but must accept them."""
    return evaluate((name, f"sizeof({name})") for name, members in structs() if members[0] == "size")


def fields_of(value, path):
    """The path of each field in a JSON value."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield f"{path}.{name}"
            yield from fields_of(inner, f"{path}.{name}")


def of_programs(server):
    """`server` must serve metrics."""
    lines = {
        f"flag {program} {flag}"
        for program in PROGRAMS
        for flag in re.findall(r"--[a-z][a-z-]+", run(program, "--help").stdout)
    }
    lines |= {f"setting {row['name']}" for row in server.ask("/Settings")["settings"]}
    lines |= {f"command /{row['name']}" for row in server.ask("/Help")["commands"]}
    lines |= set(fields_of(server.ask("/Status"), "field Status"))
    lines |= {f"route {route}" for route in ROUTES if fetch(server, route).status == 200}
    page = fetch(server, "/metrics").text
    lines |= {f"metric {found}" for found in re.findall(r"^# TYPE (.*)", page, re.M)}
    series = re.findall(r"^(?!gatherd_build_info)(\w+\{.*\}) ", page, re.M)
    return lines | {f"series {found}" for found in series}
