"""An install tree, moved and used from outside the checkout."""
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PATIENCE, ROOT, SITEPLAY, Case, difference, picture
from test_ifc import column

BUILD = Path(SITEPLAY).parent
SANITIZERS = re.search(r"^SITEPLAY_SANITIZE:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M)
FLAGS = f"-fsanitize={SANITIZERS[1]}" if SANITIZERS[1] else ""
CUBE = "#VRML V2.0 utf8\nShape { geometry Box {} }"


def page_example(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.S)[1]


class Installed(Case):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="siteplay-")))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", scratch / "first"], check=True,
                       stdout=subprocess.DEVNULL)
        cls.tree = (scratch / "first").rename(scratch / "moved here")
        cls.program = cls.tree / "bin/siteplay"

    def call(self, *words, status=0, **env):
        done = subprocess.run(words, cwd=self.folder, env={**os.environ, **env}, text=True,
                              capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def options(self):
        """Each command's options, as its help gives them."""
        commands = re.findall(r"^  siteplay (\w+)", self.call(self.program, "--help"), re.M)
        self.assertIn("demo", commands)
        return {command: re.findall(r"^  (--\S+)", self.call(self.program, command, "-h"), re.M)
                for command in commands}

    def complete(self, *words):
        script = self.tree / "share/bash-completion/completions/siteplay"
        return self.call("bash", "-c", """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                         _siteplay "$1" "${@: -1}" "${@: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}"
                         """, script, self.program, *words).splitlines()

    def test_demos_come_from_the_tree_even_through_a_link(self):
        link = self.folder / "link"
        link.symlink_to(self.program)
        listing = self.call(link, "demo", "--list")
        names = re.findall(r"^([a-z-]+) +[A-Z].*\.$", listing, re.M)
        self.assertEqual(names, sorted(path.stem for path in ROOT.glob("traces/*.vtf")))
        self.assertIn(re.search(r"it plays (\S+)\.", listing)[1], names)
        self.assertIn(str(self.tree / "share/siteplay"), listing)
        self.assertIn("no demo 'nothing'", self.call(link, "demo", "nothing", status=2))
        self.call(link, "demo", "sandblasting", "-o", "demo.png", "--at", "1", "--size", "96x54")
        expected = self.still(ROOT / "traces/sandblasting.vtf", 1, size="96x54")
        self.assertEqual(difference(picture(self.folder / "demo.png"), expected), 0)

    def test_models_and_the_importer_are_in_the_tree(self):
        self.write("cube.wrl", CUBE)
        self.assertIn("2.00 x 2.00 x 2.00 m", self.call(self.program, "models", "cube.wrl"))
        self.assertIn("1.00 x 3.00 x 1.00 m",
                      self.call(self.program, "models", self.write("a.ifc", column().text()),
                                XDG_CACHE_HOME=str(self.folder)))
        self.assertEqual(sorted(path.name for path in self.tree.glob("share/siteplay/models/*")),
                         sorted(path.name for path in ROOT.glob("models/*.glb")))

    def test_the_python_writer_can_be_imported(self):
        self.assertIn("END;", self.call(
            sys.executable, "-B", "-c", "import siteplay; siteplay.Trace(float)('END')",
            PYTHONPATH=self.tree / "lib/python3/dist-packages"))

    def test_the_man_page_and_completion_have_every_option(self):
        page = self.tree / "share/man/man1/siteplay.1"
        self.assertEqual(self.call("groff", "-man", "-ww", "-z", page), "")
        text = self.call("groff", "-man", "-Tascii", "-P-cbou", page)
        for command, options in self.options().items():
            section = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\w", text, re.M | re.S)[1]
            self.assertEqual(re.findall(r"^ {7}(--\S+)", section, re.M), options)
            self.assertEqual(self.complete(command, "--"), options)

    def test_completion_knows_names_and_files(self):
        self.write("my site.vtf", "")
        self.assertEqual(self.complete("ren"), ["render"])
        self.assertEqual(self.complete("render", "my"), ["my site.vtf"])
        self.assertEqual(self.complete("render", "--quality", "h"), ["high"])
        self.assertEqual(self.complete("demo", "sandb"), ["sandblasting"])
        self.assertEqual(self.complete("models", "tower"), ["tower-crane"])
        self.assertIn("TGTROTATE", self.complete("help", "tgtr"))

    def test_a_c_program_builds_with_pkg_config(self):
        self.write("where.c", page_example("c"))
        found = self.call("pkg-config", "--cflags", "--libs", "siteplay",
                          PKG_CONFIG_PATH=next(self.tree.rglob("pkgconfig")))
        self.call("cc", "where.c", "-o", "where", *shlex.split(f"{found} {FLAGS}"))
        self.assertEqual(self.call("./where"), "T1 is at x = 25\n")

    def test_a_c_program_builds_with_the_cmake_package(self):
        self.write("where.c", page_example("c"))
        self.write("CMakeLists.txt", page_example("cmake"))
        self.call("cmake", "-G", "Ninja", ".", f"-DCMAKE_PREFIX_PATH={self.tree}", CFLAGS=FLAGS)
        self.call("cmake", "--build", ".")
        self.assertEqual(self.call("./where"), "T1 is at x = 25\n")
