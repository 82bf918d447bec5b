"""Fresh projects on the built packages: one on .NET as Godot has it, and one on Mono as Unity has it."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

from harness import ROOT

PACKAGES = ROOT / "build/csharp/packages"
DOTNET = ROOT / "csharp/dotnet"


def tool(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          check=False, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


class Dotnet:
    """Installs the NuGet package as its README says, and builds with our analyzers."""

    def __init__(self, folder):
        self.folder = Path(folder)
        # With its own cache, it cannot get an earlier build of this version.
        self.environment = {**os.environ, "NUGET_PACKAGES": str(self.folder / "cache")}
        for name in ".editorconfig", "csharp/global.json", "csharp/nuget.config", "csharp/Directory.Build.props":
            shutil.copy(ROOT / name, self.folder)
        self._dotnet("nuget", "add", "source", PACKAGES, "--name", "gatherd", "--configfile", "nuget.config")

    def _dotnet(self, *arguments):
        return tool(DOTNET, *arguments, cwd=self.folder, env=self.environment)

    def build(self, name, sources):
        """Returns the command that runs the program."""
        project = self.folder / name
        project.mkdir()
        (project / f"{name}.csproj").write_text("""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework></PropertyGroup>
  <ItemGroup><PackageReference Include="Gatherd.Client" Version="*" /></ItemGroup>
</Project>""")
        for source in sources:
            shutil.copy(source, project)
        self._dotnet("build", name, "-c", "Release", "-v", "quiet", "--artifacts-path", "out")
        return [DOTNET, self.folder / "out/bin" / name / "release" / f"{name}.dll"]


class Mono:
    """Compiles the Unity package's sources as Unity does: as C# 9, against Mono's class library."""

    def __init__(self, folder):
        self.folder = Path(folder)
        with tarfile.open(next(PACKAGES.glob("*.tgz"))) as archive:
            archive.extractall(self.folder)
        self.package = self.folder / "package"
        for plugin in self.package.glob("Plugins/linux-x64/*.so"):
            shutil.copy(plugin, self.folder)
        sdks = [line.rstrip("]").split(" [") for line in tool(DOTNET, "--list-sdks").splitlines()]
        sdk = next(Path(path, version) for version, path in sdks if version.startswith("8."))
        references = [f"-reference:/usr/lib/mono/4.5/{name}.dll"
                      for name in ("mscorlib", "System", "System.Core", "System.Numerics")]
        self._csc = [DOTNET, sdk / "Roslyn/bincore/csc.dll", "-nologo", "-nostdlib", "-langversion:9", "-unsafe",
                     "-optimize", "-warnaserror", "-define:UNITY_5_3_OR_NEWER", *references]
        self.library = self.folder / "Gatherd.Client.dll"
        tool(*self._csc, "-target:library", f"-out:{self.library}", *self.package.glob("Runtime/**/*.cs"))

    def compile(self, output, sources, *flags):
        tool(*self._csc, f"-reference:{self.library}", f"-out:{self.folder / output}", *flags, *sources)

    def build(self, name, sources):
        self.compile(f"{name}.exe", sources, "-nullable")
        return ["mono", self.folder / f"{name}.exe"]
