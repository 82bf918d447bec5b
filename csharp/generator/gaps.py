"""Finds what the C headers have and C# lacks, and says what to add."""

import re
from collections.abc import Iterator

import faces
import public
from headers import Api
from raw import constant_name, pascal

FACES = "csharp/generator/faces.py"
STRUCTS = [*public.VIEWS, *faces.PARTS, *faces.RECORDS, *faces.BY_HAND, *faces.LISTS, "GatherEvent"]


def in_tables(api: Api) -> Iterator[str]:
    """Nothing can be generated until these are mended."""
    events = [name.removeprefix("GATHER_EVENT_") for name in api.enums["GatherEventType"].members]
    for event in events:
        if event not in faces.EVENTS:
            yield (f'GATHER_EVENT_{event} has no C# event. Add "{event}": "{pascal(event)} FIELD..." '
                   f"to EVENTS in {FACES}.")
    for struct in api.structs:
        if struct not in STRUCTS:
            yield (f"{struct} has no C# type. In {FACES}, add it to RECORDS if the library fills it in, "
                   "to AT_TIMES or its neighbours if the library owns it, or else to BY_HAND.")
    fields = [word.rpartition("=")[2] for row in faces.EVENTS.values() for word in row.split()[1:]]
    known = {*events, *api.structs, *api.structs["GatherEvent"].members, *api.functions}
    for name in [*faces.EVENTS, *fields, *STRUCTS, *faces.UNUSED]:
        if name not in known:
            yield f"{FACES} names {name}, which the headers do not have."
    for name in api.structs["GatherEvent"].members:
        if name not in [*fields, "size", "type", "request_id"]:
            yield f"No C# event carries GatherEvent.{name}. Add it to a row of EVENTS in {FACES}."


def in_code(api: Api, written: list[str], generated: str) -> Iterator[str]:
    """`written` has the text of each file in csharp/src."""
    files = [set(re.findall(r"(?:Native\.)?\w+", re.sub("//.*", "", text))) for text in written]
    used = set(re.findall(r"Native\.\w+", generated)).union(*files)
    for function in api.functions:
        if f"Native.{function}" not in used and function not in faces.UNUSED:
            yield (f"{function} has no C# method. Add one that calls Native.{function} to csharp/src; "
                   "Requests.cs and Tracking.cs have one of each kind.")
    for struct in faces.BY_HAND:
        words = set().union(*(file for file in files if f"Native.{struct}" in file))
        for name in api.structs[struct].members:
            if name not in words:
                yield (f"{struct}.{name} has no C# property. Add one to the file of csharp/src that "
                       f"has Native.{struct}.")
    for flag in api.constants:
        if flag.name.startswith("GATHER_NO_") and constant_name(flag.name) not in used:
            yield f"{flag.name} has no C# option. Add one to csharp/src/GatherClientOptions.cs."
