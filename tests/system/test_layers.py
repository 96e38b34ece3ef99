"""The source keeps to the layers in docs/architecture.md."""
import collections
import re
import unittest

from harness import ROOT

SRC = ROOT / "src"
LAYERS = re.findall(r"^\| `src/(\w+)/`", (ROOT / "docs/architecture.md").read_text(), re.M)
PORTABLE = [layer for layer in LAYERS[:LAYERS.index("ui") + 1] if layer != "importer"]
# Only the commands use these parts of base/os, and they are not in libsiteplay.
FOR_COMMANDS = {"descriptors", "interrupt", "sockets"}


def sources(*layers):
    for layer in layers:
        for path in (SRC / layer).rglob("*"):
            if path.suffix in (".c", ".h", ".cpp"):
                yield path, re.sub(r"//.*", "", path.read_text())


def includes(text):
    return set(re.findall(r'^#include "(\w+/[^"]+)"', text, re.M))


class Layers(unittest.TestCase):
    def test_a_folder_uses_only_those_above_it(self):
        self.assertEqual(sorted(LAYERS), sorted(path.name for path in SRC.iterdir()))
        for rank, layer in enumerate(LAYERS):
            for path, text in sources(layer):
                used = {name.split("/")[0] for name in includes(text)}
                self.assertLessEqual(used, {"siteplay", *LAYERS[:rank + 1]}, path)

    def test_only_one_folder_calls_the_operating_system(self):
        system = r"^#include <(sys/|net|arpa/|(unistd|fcntl|poll|signal|dirent|dlfcn|glib-unix)\.h)"
        callers = {path.parent for path, text in sources(*LAYERS) if re.search(system, text, re.M)}
        self.assertEqual(callers, {SRC / "base/os"})

    def test_the_engine_the_renderer_and_the_interface_need_no_native_library(self):
        for path, text in sources(*PORTABLE):
            for_commands = path.parent == SRC / "base/os" and path.stem in FOR_COMMANDS
            if not for_commands and path.parent != SRC / "ui/native":
                self.assertNotRegex(text, r'<imgui|<fontconfig|<GLFW|"ui/native/', path)
                self.assertNotRegex(text, r'<glib|<assimp|"importer/|\bg_\w+\(|\bG_[A-Z]', path)
                self.assertFalse({f"base/os/{name}.h" for name in FOR_COMMANDS} & includes(text))

    def test_no_processor_mode_is_set(self):
        for path, text in sources(*LAYERS):
            self.assertNotRegex(text, r"(?i)mxcsr|setcsr|fpcr|_MM_SET_\w+_MODE|<fenv\.h>", path)

    def test_the_interface_reaches_the_engine_only_through_accessors(self):
        for path, text in sources("ui"):
            for name in includes(text) - {"engine/inspect.h"}:
                self.assertIn(name.split("/")[0], ("siteplay", "base", "render", "ui"), path)

    def test_only_the_list_names_the_effects(self):
        listed = re.findall(r"^ +EFFECT\((\w+)\)", (SRC / "effects/list.h").read_text(), re.M)
        folders = [path.name for path in (SRC / "effects").iterdir() if path.is_dir()]
        self.assertEqual(sorted(listed), sorted(folders))
        for path, text in sources(*(layer for layer in LAYERS if layer != "effects")):
            if path.parent.name == "clash":  # which knows cranes, and no other effect
                text = text.replace('#include "effects/machines/hoisting.h"', "")
            self.assertNotRegex(text, r'#include "effects/\w+/', path)

    def test_a_type_name_has_one_meaning(self):
        homes = collections.defaultdict(set)
        for path, text in sources(*LAYERS):
            for name in re.findall(r"\b(?:struct|enum|union) (\w+) \{", text):
                # The window and the page each define the types that ui/ leaves to a backend.
                if not (path.parent == SRC / "web" and name in ("sp_fonts", "sp_toolkit")):
                    homes[name].add(str(path.relative_to(SRC)))
        self.assertEqual({name: paths for name, paths in homes.items() if len(paths) > 1}, {})
