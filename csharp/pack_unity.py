"""Packs the C# sources and the native libraries as a Unity package. `make csharp` runs it.

Usage, from the root of the checkout: python3 csharp/pack_unity.py VERSION FOLDER
"""

import hashlib
import io
import json
import sys
import tarfile
from pathlib import Path, PurePosixPath

NAME = "org.gatherd.client"
ASSEMBLY = {
    "name": "Gatherd.Client",
    "rootNamespace": "Gatherd",
    "allowUnsafeCode": True,
    "noEngineReferences": True,
}

# For each of our platforms that Unity has: its group and target, its CPU, and the editor that loads it.
PLATFORMS = {
    "win-x64": ("Standalone", "Win64", "x86_64", "Windows"),
    "linux-x64": ("Standalone", "Linux64", "x86_64", "Linux"),
    "android-arm64": ("Android", "Android", "ARM64", None),
}
IMPORTERS = {
    ".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter", ".md": "TextScriptImporter",
    ".json": "PackageManifestImporter", ".so": "PluginImporter", ".dll": "PluginImporter",
}


def manifest(version: str) -> dict[str, object]:
    return {
        "name": NAME,
        "version": version,
        "displayName": "gatherd",
        "description": "The client of a gatherd world, with voice and avatars.",
        "unity": "2021.3",
        "license": "MIT",
        "samples": [{
            "displayName": "Join a world",
            "description": "Joins, talks, and poses the avatars of the other players.",
            "path": "Samples~/JoinWorld",
        }],
    }


def platform_entry(group: str, target: str, enabled: bool, **settings: str) -> str:
    lines = "".join(f"\n        {name}: {value}" for name, value in settings.items()) or " {}"
    return (f"  - first:\n      {group}: {target}\n    second:\n      enabled: {enabled:d}\n"
            f"      settings:{lines}\n")


def plugin_settings(platform: str) -> str:
    """Plug-ins share their names, so each is on for its own platform alone."""
    _, own, cpu, editor = PLATFORMS[platform]
    text = "  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 0\n  platformData:\n"
    text += platform_entry("Any", "", False)
    text += platform_entry("Editor", "Editor", editor is not None, CPU="x86_64",
                           DefaultValueInitialized="true", OS=editor or "AnyOS")
    for group, target, _, _ in PLATFORMS.values():
        text += platform_entry(group, target, target == own, CPU=cpu if target == own else "None")
    return text


def meta(path: PurePosixPath, is_folder: bool) -> bytes:
    """The GUID follows from the path, so a project's references outlast an upgrade."""
    guid = hashlib.sha256(f"{NAME}/{path}".encode()).hexdigest()[:32]
    importer = "DefaultImporter" if is_folder else IMPORTERS[path.suffix]
    text = f"fileFormatVersion: 2\nguid: {guid}\n" + "folderAsset: yes\n" * is_folder
    text += f"{importer}:\n  externalObjects: {{}}\n"
    if importer == "PluginImporter":
        text += plugin_settings(path.parent.name)
    return text.encode()


def contents(version: str) -> dict[str, bytes]:
    files = {
        "package.json": json.dumps(manifest(version), indent=2).encode(),
        "Runtime/Gatherd.Client.asmdef": json.dumps(ASSEMBLY, indent=2).encode(),
        "README.md": Path("csharp/README.md").read_bytes(),
        "LICENSE.md": Path("LICENSE").read_bytes(),
        "Third Party Notices.md": b"\n".join(
            b"# %s\n\n%s" % (path.stem.encode(), path.read_bytes())
            for path in sorted(Path("build/native/licenses").glob("*.txt"))),
    }
    folders = {
        "Runtime": ("csharp/src", "**/*.cs"),
        "Runtime/Generated": ("build/csharp/generated", "*.cs"),
        "Samples~/JoinWorld": ("csharp/samples/unity", "*.cs"),
        **{f"Plugins/{one}": (f"build/csharp/runtimes/{one}/native", "*") for one in PLATFORMS},
    }
    for target, (folder, pattern) in folders.items():
        for source in Path(folder).glob(pattern):
            files[f"{target}/{source.relative_to(folder)}"] = source.read_bytes()
    # Unity ignores whatever has no .meta file in a package that it cannot write to.
    for path in map(PurePosixPath, list(files)):
        for one in [path, *path.parents[:-1]]:
            if not one.name.endswith("~") and (one.parent.name != "Samples~"):
                files[f"{one}.meta"] = meta(one, is_folder=one != path)
    return files


def main(version: str, folder: Path) -> None:
    with tarfile.open(folder / f"{NAME}-{version}.tgz", "w:gz", compresslevel=6) as archive:
        for name, data in sorted(contents(version).items()):
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mtime = len(data), int(Path("LICENSE").stat().st_mtime)
            archive.addfile(entry, io.BytesIO(data))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
