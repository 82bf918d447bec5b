"""Writes the raw layer: the headers' constants, enums, structs and functions, as they are in C."""

import os
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

import faces
from headers import Api, Function, Member, Type

SCALARS = {
    "void": "void", "_Bool": "byte", "char": "byte", "float": "float", "double": "double",
    "uint8_t": "byte", "uint16_t": "ushort", "int16_t": "short", "uint32_t": "uint",
    "int32_t": "int", "uint64_t": "ulong", "int64_t": "long", "size_t": "UIntPtr",
    "intptr_t": "IntPtr",
}
SHAPES = {
    ("float", "3"): "Vector3", ("float", "4"): "Quaternion", ("float", "16"): "Matrix4x4",
    ("double", "3"): "GatherPosition",
}
KEYWORDS = {"base", "default", "event", "fixed", "in", "lock", "object", "out", "params", "string"}
SPELLINGS = {"Directx": "DirectX"}


def pascal(name: str) -> str:
    name = "".join(word.capitalize() for word in name.split("_"))
    return SPELLINGS.get(name, name)


def identifier(name: str) -> str:
    return "@" + name if name in KEYWORDS else name


def constant_name(name: str) -> str:
    return pascal(re.sub("^GATHER", "", name))


def enumerator_names(api: Api, enum: str) -> dict[str, str]:
    names = list(api.enums[enum].members)
    prefix = os.path.commonprefix(names).rpartition("_")[0]
    return {name: pascal(name.removeprefix(prefix)) for name in names}


def summary(comment: str) -> Iterator[str]:
    if comment:
        yield f"/// <summary>{escape(comment)}</summary>"


def block(head: str, lines: Iterator[str] | list[str]) -> list[str]:
    return [head, "{", *(f"    {line}".rstrip() for line in lines), "}"]


def element(api: Api, of: Type) -> tuple[str, tuple[str, ...]]:
    """A type's C# element, and the lengths that are left once a vector has taken its own."""
    if of.lengths and (shape := SHAPES.get((of.base, of.lengths[-1]))):
        return shape, of.lengths[:-1]
    if of.base in api.handles | api.callbacks:
        return "IntPtr" + "*" * (of.pointers - 1), of.lengths
    return SCALARS.get(of.base, of.base) + "*" * of.pointers, of.lengths


def _fields(api: Api, member: Member) -> Iterator[str]:
    name = identifier(member.name)
    kind, lengths = element(api, member.type)
    if not lengths:
        yield f"public {kind} {name};"
    elif kind in SCALARS.values():
        yield f"public fixed {kind} {name}[{api.evaluate(lengths[0])}];"
    else:
        # C# 9 has no arrays of structs in place. The first has the name, and the rest follow it.
        rest = "".join(f", {member.name}_{i}" for i in range(1, api.evaluate(lengths[0])))
        yield f"public {kind} {name}{rest};"


def _passing(api: Api, function: str, parameter: Member) -> tuple[str, str, str]:
    """A parameter's type for C, its type for C#, and how the one is had from the other."""
    name = identifier(parameter.name)
    kind = element(api, parameter.type)[0] + "*" * bool(parameter.type.lengths)
    if parameter.type == Type("_Bool"):
        return "byte", "bool", f"(byte)({name} ? 1 : 0)"
    if parameter.type.is_text:
        return kind, "string?", f"{parameter.name}8.Bytes"
    if parameter.type.base not in api.handles or kind != "IntPtr" or function.endswith("_destroy"):
        return kind, kind, name
    if parameter.type.base in faces.ON_ONE_THREAD:
        return "IntPtr", faces.ON_ONE_THREAD[parameter.type.base], f"{name}.Pointer"
    return "NativeHandle", "NativeHandle", name


def _import(api: Api, name: str, function: Function) -> Iterator[str]:
    signature = ", ".join(f"{_passing(api, name, one)[0]} {identifier(one.name)}" for one in function.parameters)
    yield f'[DllImport("{name.partition("_")[0]}", CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]'
    yield f"public static extern {element(api, function.result)[0]} {name}({signature});"


def _function(api: Api, name: str, function: Function) -> Iterator[str]:
    passings = {identifier(one.name): _passing(api, name, one) for one in function.parameters}
    result = element(api, function.result)[0]
    call = f"Imports.{name}({', '.join(argument for _, _, argument in passings.values())})"
    if function.result == Type("_Bool"):
        result, call = "bool", f"{call} != 0"
    texts = [f"using var {one.name}8 = new Utf8({identifier(one.name)});"
             for one in function.parameters if one.type.is_text]
    kept = [f"GC.KeepAlive({one});" for one, (_, _, argument) in passings.items() if argument.endswith(".Pointer")]
    body = [f"{call};", *kept] if result == "void" else [f"{result} returned = {call};", *kept, "return returned;"]
    signature = ", ".join(f"{kind} {one}" for one, (_, kind, _) in passings.items())
    yield from block(f"public static {result} {name}({signature})", texts + body)


def _native(api: Api) -> Iterator[str]:
    for name, struct in api.structs.items():
        yield "[StructLayout(LayoutKind.Sequential)]"
        yield from block(f"public struct {name}",
                         [line for one in struct.members.values() for line in _fields(api, one)])
    for name, function in api.functions.items():
        yield from _function(api, name, function)
    yield from block("private static class Imports",
                     [line for name, one in api.functions.items() for line in _import(api, name, one)])


def write(api: Api) -> Iterator[str]:
    yield from summary("The limits and special values of the C headers.")
    yield from block("public static class GatherConstants", [
        line for one in api.constants for line in
        (*summary(one.comment), f"public const int {constant_name(one.name)} = {api.values[one.name]};")
    ])
    for name, enum in api.enums.items():
        yield from summary(enum.comment)
        yield from block(f"{'internal' if name in faces.INTERNAL_ENUMS else 'public'} enum {name}", [
            line for c_name, own in enumerator_names(api, name).items() for line in
            (*summary(enum.members[c_name].comment), f"{own} = {api.values[c_name]},")
        ])
    yield from block("internal static unsafe class Native", _native(api))


def write_layout_program(api: Api) -> Iterator[str]:
    """A C program that prints each value, size and offset, for the tests to hold C# to."""
    def show(words: str, number: str) -> str:
        return f'printf("{words} %lld\\n", (long long){number});'

    lines = [show(f"value GatherConstants {constant_name(one.name)}", one.name) for one in api.constants]
    for name in api.enums:
        lines += [show(f"value {name} {own}", c_name)
                  for c_name, own in enumerator_names(api, name).items()]
    for name, struct in api.structs.items():
        lines.append(show(f"size {name} -", f"sizeof({name})"))
        lines += [show(f"offset {name} {one}", f"offsetof({name}, {one})") for one in struct.members]
    yield from (f'#include "{header}"' for header in api.headers)
    yield "#include <stdio.h>"
    yield from block("int main(void)", lines)
