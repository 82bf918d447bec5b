"""Reads the public C headers: their constants, enums, structs and functions, with the comments."""

import re
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pycparser import c_ast, c_generator, c_parser  # type: ignore[import]

PREPROCESS = ["cc", "-E", "-std=c99", "-D__attribute__(x)=", "-x", "c", "-"]


@dataclass(frozen=True)
class Type:
    base: str  # such as "uint32_t" or "GatherPlayer"
    pointers: int = 0
    lengths: tuple[str, ...] = ()  # of an array, each as an expression

    @property
    def is_text(self) -> bool:
        return self == Type("char", 1)


@dataclass(frozen=True)
class Member:
    """A field, a parameter or a constant."""

    name: str
    type: Type
    comment: str = ""


@dataclass(frozen=True)
class Compound:
    """An enum or a struct."""

    members: dict[str, Member]
    comment: str


@dataclass(frozen=True)
class Function:
    result: Type
    parameters: list[Member]


@dataclass
class Api:
    headers: list[Path]
    values: dict[str, int] = field(default_factory=dict)  # of every constant, also those of enums
    constants: list[Member] = field(default_factory=list)  # macros, and enums with no name
    enums: dict[str, Compound] = field(default_factory=dict)
    structs: dict[str, Compound] = field(default_factory=dict)
    handles: set[str] = field(default_factory=set)  # structs that are only declared
    callbacks: set[str] = field(default_factory=set)
    functions: dict[str, Function] = field(default_factory=dict)

    def evaluate(self, expression: str) -> int:
        """Python's arithmetic is near enough C's, and the tests compare the results."""
        return int(eval(expression, {"__builtins__": {}}, self.values))


@cache
def _lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


def _comment_above(node: c_ast.Node) -> str:
    found: list[str] = []
    for line in reversed(_lines(node.coord.file)[:node.coord.line - 1]):
        if not line.lstrip().startswith("//"):
            break
        found.insert(0, line.strip(" /"))
    return " ".join(found)


def _comment(node: c_ast.Node) -> str:
    beside = _lines(node.coord.file)[node.coord.line - 1].partition("// ")[2]
    return beside or _comment_above(node)


def _text(node: c_ast.Node) -> str:
    return str(c_generator.CGenerator().visit(node))


def _type(node: c_ast.Node) -> Type:
    if isinstance(node, c_ast.ArrayDecl):
        inner = _type(node.type)
        return Type(inner.base, inner.pointers, (_text(node.dim), *inner.lengths))
    if isinstance(node, c_ast.PtrDecl):
        inner = _type(node.type)
        return Type(inner.base, inner.pointers + 1)
    return Type(" ".join(node.type.names))


def _enumerators(api: Api, enum: c_ast.Enum) -> dict[str, Member]:
    members, value = {}, -1
    for item in enum.values.enumerators:
        value = api.evaluate(_text(item.value)) if item.value else value + 1
        api.values[item.name] = value
        members[item.name] = Member(item.name, Type("int"), _comment(item))
    return members


def _add_typedef(api: Api, node: c_ast.Typedef) -> None:
    inner = node.type.type
    if isinstance(node.type, c_ast.FuncDecl):
        api.callbacks.add(node.name)
    elif isinstance(inner, c_ast.Enum):
        api.enums[node.name] = Compound(_enumerators(api, inner), _comment_above(inner))
    elif inner.decls is None:
        api.handles.add(node.name)
    else:
        fields = {one.name: Member(one.name, _type(one.type), _comment(one)) for one in inner.decls}
        api.structs[node.name] = Compound(fields, _comment_above(inner))


def read(include: Path) -> Api:
    api = Api(sorted(include.glob("*/*.h")))
    text = "".join(f'#include "{header}"\n' for header in api.headers)
    code = subprocess.run([*PREPROCESS, f"-I{include}"], input=text, stdout=subprocess.PIPE,
                          text=True, check=True).stdout
    for header in api.headers:
        for name, value in re.findall(r"^#define (GATHER\w+) ([\d(][^/\n]*)",
                                      header.read_text(encoding="utf-8"), re.MULTILINE):
            api.values[name] = api.evaluate(value)
            api.constants.append(Member(name, Type("int")))
    for node in c_parser.CParser().parse(code).ext:
        if include not in Path(node.coord.file).parents:
            continue
        if isinstance(node, c_ast.Typedef):
            _add_typedef(api, node)
        elif isinstance(node.type, c_ast.Enum):
            api.constants += _enumerators(api, node.type).values()
        else:
            parameters = [Member(one.name, _type(one.type)) for one in node.type.args.params if one.name]
            api.functions[node.name] = Function(_type(node.type.type), parameters)
    return api
