"""What `make install` leaves, used as it would be with the checkout gone."""

import os
import re
import subprocess

from harness import BIN, ROOT, EndToEnd

PROGRAMS = ["gatherd", "gatherctl", "gatherbot", "gatherrig"]


class Install(EndToEnd):
    def output_of(self, *command, **variables):
        environment = {**os.environ, "MAKEFLAGS": "", **variables}
        result = subprocess.run(
            command, capture_output=True, text=True, check=False, cwd=self.scratch, env=environment
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def make(self, *arguments):
        self.output_of("make", "-C", ROOT, "LDCONFIG=true", *arguments)

    def test_a_staged_install_is_whole_and_uninstall_leaves_only_the_settings(self):
        stage = self.scratch / "a stage"
        settings = stage / "opt/g/etc/gatherd/gatherd.ini"
        self.make("install", f"DESTDIR={stage}", "PREFIX=/opt/g")
        prefix = stage / "opt/g"
        for program in PROGRAMS:
            self.assertIn(program, self.output_of(prefix / "bin" / program, "--version"))
            self.assertTrue((prefix / f"share/man/man1/{program}.1").is_file(), program)
            self.output_of("bash", "-e", prefix / "share/bash-completion/completions" / program)
        world = prefix / "share/gatherd/world"
        self.output_of(prefix / "bin/gatherd", "--config", settings, "--content", world, "--check")
        self.assertIn(
            "ExecStart=/opt/g/bin/gatherd --config /opt/g/etc/gatherd/gatherd.ini",
            (prefix / "lib/systemd/system/gatherd.service").read_text(),
        )

        settings.write_text("; mine\n")
        self.make("install", f"DESTDIR={stage}", "PREFIX=/opt/g")
        self.make("uninstall", f"DESTDIR={stage}", "PREFIX=/opt/g")
        self.assertEqual([path for path in stage.rglob("*") if not path.is_dir()], [settings])
        self.assertEqual(settings.read_text(), "; mine\n")

    def test_a_game_links_either_form_of_each_library_by_pkg_config(self):
        prefix = self.scratch / "prefix"
        self.make("install", f"PREFIX={prefix}")
        for name in ["gather", "gatherrig", "gathervoice"]:
            headers = sorted((prefix / "include" / name).iterdir())
            symbols = self.output_of("nm", "-Dj", "--defined-only", prefix / f"lib/lib{name}.so")
            (self.scratch / "game.c").write_text(
                "".join(f"#include <{name}/{header.name}>\n" for header in headers)
                + f"void *volatile used = (void *){symbols.split()[0]};\n"
                + "int main(void) { return !used; }\n"
            )
            for form in [[], ["--static"]]:
                flags = self.output_of(
                    *["pkg-config", *form, "--cflags", "--libs", f"lib{name}"],
                    PKG_CONFIG_PATH=prefix / "lib/pkgconfig",
                ).split()
                if form:
                    flags = [f"-l:lib{f[2:]}.a" if f.startswith("-lgather") else f for f in flags]
                self.output_of("cc", "game.c", "-o", "game", *flags)
                self.output_of("./game", LD_LIBRARY_PATH="" if form else prefix / "lib")

    def test_both_units_are_confined_alike_and_well(self):
        units = [ROOT / "systemd" / name for name in ["gatherd.service", "gatherd@.service"]]
        for unit in units:
            self.output_of("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)
        single, template = [unit.read_text().partition("[Service]")[2] for unit in units]
        self.assertEqual(template.replace("-%i", "").replace("%i", "gatherd"), single)

    def test_the_package_has_the_release_s_version(self):
        version = re.match(r"gatherd \((.*?)\)", (ROOT / "debian/changelog").read_text())[1]
        self.assertEqual(self.output_of(BIN / "gatherd", "--version"), f"gatherd {version}\n")
