"""Writes the public classes, structs and events that follow from faces.py."""

from collections.abc import Iterator
from dataclasses import dataclass

import faces
from headers import Api, Member, Type
from raw import block, element, identifier, pascal, summary

VIEWS = faces.IN_RANGE | faces.CATALOG | faces.ALWAYS | faces.AT_TIMES
MIRRORED = {"Vector3", "Quaternion", "Matrix4x4", "GatherPosition", "GatherTransform", "GatherRigLocal"}


@dataclass(frozen=True)
class Value:
    """A field's C# type, and the expression that reads it. `mirror` and `client` are in scope."""

    type: str
    read: str
    initial: str = "default"


def _pointed_to(base: str, source: str) -> Value:
    """What an event points to."""
    if base in faces.IN_RANGE:
        return Value(base, f"client.{VIEWS[base][0]}.Adopt({source}->id, {source})")
    if base in VIEWS:
        return Value(base, f"client.{VIEWS[base][0]}")
    return Value(base, f"client.Lend({source})")


def _value(api: Api, name: str, of: Type, source: str, previous: str = "null") -> Value:
    """`previous` is what was read the last time, which is used again if nothing has changed."""
    kind, lengths = element(api, of)
    if of.is_text:
        return Value("string", f"Utf8.Read({source}, {previous})", '""')
    if lengths == ("GATHER_KEY_SIZE",):
        return Value("GatherKey", f"GatherKey.Read({source}, {previous})", "null!")
    if of == Type("_Bool") or name.startswith("is_"):
        return Value("bool", f"{source} != 0")
    if kind == "uint" and name in faces.NUMBERS:
        entry = faces.NUMBERS[name]
        return Value(f"{entry}?", f"client.{faces.CATALOG[entry][0]}.Find({source})")
    if kind == "GatherPosition" and name in ("min", "max"):
        return Value(kind, f"mirror.{pascal(name)}(raw->min, raw->max)")
    if kind in MIRRORED:
        return Value(kind, f"mirror.Of({source})")
    if name == "yaw":
        return Value(kind, f"mirror.Yaw({source})")
    if of.pointers:
        return _pointed_to(of.base, source)
    if kind in faces.RECORDS:
        return Value(kind, f"new {kind}(&{source}, {_context(api, kind)})")
    if kind in faces.PARTS:
        return Value(kind, f"({previous} ?? new {kind}()).Of<{kind}>(client, &{source})", "null!")
    return Value(kind, source)


def _context(api: Api, record: str) -> str:
    """Only the records that name entries of the catalog need a client."""
    return "client" if set(api.structs[record].members) & set(faces.NUMBERS) else "mirror"


def _count(api: Api, struct: str, member: Member) -> str | None:
    """The field that says how long a list is, or None if this is no list."""
    of, name = member.type, member.name
    if of.is_text or of.lengths == ("GATHER_KEY_SIZE",) or not (of.pointers or element(api, of)[1]):
        return None
    names = [faces.COUNTS.get(name), name.removesuffix("s") + "_count", "count"]
    for count in names:
        if count in api.structs[struct].members:
            return count
    raise SystemExit(f"{struct}.{name} is a list of unknown length: add it to COUNTS in {faces.__file__}")


def _list(api: Api, struct: str, member: Member, owner: str, target: str) -> tuple[str, list[str]]:
    """The element of a list, and the statements that refill it."""
    of = member.type
    is_spelt_out = of.lengths and of.base in api.structs
    first = f"(&{owner}{member.name})" if is_spelt_out else f"{owner}{member.name}"
    single = Type(of.base, max(of.pointers - 1, 0))
    value = _value(api, member.name, single, f"{first}[i]", f"{target}[i]")
    return value.type, [
        f"{target}.Resize((int){owner}{_count(api, struct, member)});",
        f"for (int i = 0; i < {target}.Count; i++) {target}.Set(i, {value.read});",
    ]


def _view_property(api: Api, struct: str, member: Member) -> Iterator[str]:
    name, kept, source = pascal(member.name), f"_{member.name}", f"raw->{identifier(member.name)}"
    owner, prefix, array = struct, "raw->", member
    if member.type.base in faces.LISTS:
        owner, prefix = member.type.base, source + "."
        array = api.structs[owner].members[faces.LISTS[owner]]
    if _count(api, owner, array):
        kind, statements = _list(api, owner, array, prefix, kept)
        kind, initial = f"GatherList<{kind}>", "new()"
    else:
        value = _value(api, member.name, member.type, source, kept)
        kind, initial, statements = value.type, value.initial, [f"{kept} = {value.read};"]
    yield from summary(member.comment)
    yield (f"public {kind} {name} {{ get {{ var raw = (Native.{struct}*)Find(); "
           f"if (raw != null) Load{name}(raw); return {kept}; }} }}")
    yield f"private {kind} {kept} = {initial};"
    yield from block(f"private void Load{name}(Native.{struct}* raw)", statements)


def _view(api: Api, struct: str) -> Iterator[str]:
    base, key = ("GatherEntity", ", Id") if struct in faces.IN_RANGE else ("GatherView", "")
    if struct in faces.CATALOG:
        base, key = "GatherEntry", ", Number"
    members = api.structs[struct].members.values()
    hidden = {"size", "id" if key else ""} | {_count(api, struct, one) for one in members}
    shown = [one for one in members if one.name not in hidden - set(faces.COUNTS.values())]
    lines = [f"internal {struct}() {{ }}"]
    if struct in VIEWS:
        lines.append(f"private protected override void* LookUp() => "
                     f"Native.{VIEWS[struct][1]}(client.Handle{key});")
    lines += block("private protected override void Load(void* raw)",
                   [f"Load{pascal(one.name)}((Native.{struct}*)raw);" for one in shown])
    lines += [line for one in shown for line in _view_property(api, struct, one)]
    yield from summary(api.structs[struct].comment)
    yield from block(f"public sealed unsafe class {struct} : {base}", lines)


def _struct(api: Api, name: str, source: str, context: str, fields: dict[str, Member]) -> list[str]:
    values = {pascal(own): _value(api, own, one.type, f"raw->{identifier(one.name)}")
              for own, one in fields.items()}
    parameter = "GatherClient client" if context == "client" else "Mirror mirror"
    assignments = [f"{own} = {value.read};" for own, value in values.items()]
    if context == "client" and any("mirror." in line for line in assignments):
        assignments.insert(0, "Mirror mirror = client.Mirror;")
    lines = block(f"internal {name}(Native.{source}* raw, {parameter})", assignments)
    for own, one in fields.items():
        lines += [*summary(one.comment), f"public {values[pascal(own)].type} {pascal(own)} {{ get; }}"]
    return block(f"public readonly unsafe struct {name}", lines)


def event_row(api: Api, event: str) -> tuple[str, dict[str, Member]]:
    """An event's C# name, and its fields by their C# names."""
    name, *words = faces.EVENTS[event].split()
    members = api.structs["GatherEvent"].members
    return name, {word.partition("=")[0]: members[word.rpartition("=")[2]] for word in words}


def _raise(api: Api, event: str) -> Iterator[str]:
    name, fields = event_row(api, event)
    # With nobody listening, the argument is never made.
    call = f"{name}?.Invoke({f'new {name}Event(raw, this)' if fields else ''});"
    yield f"case GatherEventType.{pascal(event)}:"
    leaving = [one for one in fields.values() if one.type.base in faces.IN_RANGE]
    if event.endswith("_LEFT") and leaving:
        table, source = VIEWS[leaving[0].type.base][0], f"raw->{identifier(leaving[0].name)}"
        call = f"{table}.Leave({source}->id, {source}); try {{ {call} }} finally {{ {table}.Forget(); }}"
    yield f"    {call}"
    yield "    break;"


def _client(api: Api) -> Iterator[str]:
    made = []
    for struct, (name, find) in VIEWS.items():
        yield from summary(api.structs[struct].comment)
        if struct in faces.AT_TIMES:
            yield (f"public {struct}? {name} {{ get {{ void* raw = Native.{find}(Handle); return "
                   f"raw == null ? null : _{name}.Of<{struct}>(this, raw); }} }}")
            yield f"private readonly {struct} _{name} = new();"
            continue
        if struct in faces.IN_RANGE:
            kind = f"GatherTable<{struct}>"
            made.append(f"{name} = new(this, () => new {struct}(), Native.{find}_count, "
                        f"(h, i) => Native.{find}_at(h, i)->id, (h, id) => Native.{find}(h, id));")
        elif struct in faces.CATALOG:
            kind = f"GatherCatalog<{struct}>"
            made.append(f"{name} = new(this, GatherTable.{name}, () => new {struct}());")
        else:
            kind = struct
            made.append(f"{name} = new {struct}().Of<{struct}>(this, Native.{find}(Handle));")
        yield f"public {kind} {name} {{ get; private set; }} = null!;"
    yield from block("private void MakeViews()", made)
    for event in faces.EVENTS:
        name, fields = event_row(api, event)
        yield from summary(f"GATHER_EVENT_{event} of gather/events.h.")
        yield f"public event Action{f'<{name}Event>' if fields else ''}? {name};"
    cases = [line for event in faces.EVENTS for line in _raise(api, event)]
    yield from block("private void Raise(Native.GatherEvent* raw)", block("switch (raw->type)", cases))


def write(api: Api) -> Iterator[str]:
    for struct in [*VIEWS, *faces.PARTS]:
        yield from _view(api, struct)
    for struct in faces.RECORDS:
        fields = {name: one for name, one in api.structs[struct].members.items() if name != "size"}
        yield from summary(api.structs[struct].comment)
        yield from _struct(api, struct, struct, _context(api, struct), fields)
    for event in faces.EVENTS:
        name, fields = event_row(api, event)
        if fields:
            bare = {own: Member(one.name, one.type) for own, one in fields.items()}
            yield from _struct(api, f"{name}Event", "GatherEvent", "client", bare)
    yield from block("public sealed unsafe partial class GatherClient", _client(api))
