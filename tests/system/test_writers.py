"""emit.h and siteplay.py, each through the same small model."""
import errno
import io
import os
import runpy
import socket
import subprocess
import sys
from types import SimpleNamespace

from harness import ROOT, Case

NAMES = ["a b", 'say "hi"', "it's", "back\\slash\\", "x;y", "(1,2,3)", "# no", "// no", "T1:bed",
         "Grúa 挖掘机", "17", "1e3", "AT", "$x ${1}", "{}", "%s%n", "a.SetRate", "two\nlines", "\t"]
NUMBERS = [0.1, 1 / 3, -1.5e-07, 123456.78901234567, 5e-324]

# The model creates an object for each argument, waits for a line of input, and moves the first.
PYTHON_MODEL = f"""
import locale, sys
from siteplay import Trace
locale.setlocale(locale.LC_ALL, "")
now = 0.5
trace = Trace(lambda: now, "UNITS TIME min")
trace("CLASS B box;")
for name in sys.argv[1:]:
    trace("CREATE {{}} B; LABEL {{}} {{}}", name, name, name)
sys.stdin.readline()
for now, x in enumerate({NUMBERS}, 1):
    trace("PLACE {{}} AT {{}}", sys.argv[1], [x, 0, now])
print("finished", locale.str(0.5), file=sys.stderr)
"""

C_MODEL = """
#include "siteplay/emit.h"
#include <locale.h>
int main(int count, char **names) {
    const double numbers[] = {%s};
    setlocale(LC_ALL, "");
    sp_emitter trace = sp_emit_start(stdout, "UNITS TIME min");
    sp_emit(&trace, 0.5, "CLASS B box");
    for (int i = 1; i < count; i++)
        sp_emit(&trace, 0.5, "CREATE %%s B; LABEL %%s %%s", names[i], names[i], names[i]);
    getchar();
    for (int i = 0; i < 5; i++)
        sp_emit(&trace, i + 1, "PLACE %%s AT (%%g,0,%%d)", names[1], numbers[i], i + 1);
    fprintf(stderr, "finished %%.1f\\n", 0.5);
}
""" % ", ".join(map(repr, NUMBERS))


# A pit that is said to hold 30 m³. Of that, 4 m³ goes by truck to a bank, and 5 m³ directly.
CORNERS = [(5.0, -1.0, -2.0), (11.0, -1.0, -2.0), (11.0, -1.0, 2.0), (5.0, -1.0, 2.0)]
FLEET = ("CLASS E excavator; CREATE E E; PLACE E AT (0,0,0); CLASS T dump-truck; CREATE T T; "
         "PLACE T AT (0,0,7); CLASS D dozer; CREATE D D; SEA -2")
PYTHON_EARTHWORKS = f"""
from siteplay import Trace
now = 0
trace = Trace(lambda: now, "{FLEET}")
trace("CUT {{}} POLYGON {{}} SLOPE {{}} VOLUME {{}}", "the pit", {CORNERS}, 60, 30)
trace("EMBANK {{}} BOX {{}} LIFT {{}}", "1 bank", [(-30, 0, 0), (-10, 1, 9)], 0.25)
trace("DIG E {{}} T 20 VOLUME {{}}", "the pit", 4)
now = 20
trace("TIP T 9 INTO {{}}; WORK D {{}} 9", "1 bank", "1 bank")
trace("TRANSFER {{}} 9 FROM {{}} INTO {{}}", 5, "the pit", "1 bank")
"""
C_EARTHWORKS = f"""
#include "siteplay/emit.h"
int main(void) {{
    const double corners[] = {{{", ".join(str(x) for corner in CORNERS for x in corner)}}};
    sp_emitter trace = sp_emit_start(stdout, "{FLEET}");
    sp_emit_points(&trace, 0, corners, 4, "CUT %s POLYGON {{}} SLOPE %d VOLUME %g", "the pit", 60,
                   30.0);
    sp_emit(&trace, 0, "EMBANK %s BOX (-30,0,0) (-10,1,9) LIFT %g", "1 bank", 0.25);
    sp_emit(&trace, 0, "DIG E %s T 20 VOLUME %g", "the pit", 4.0);
    sp_emit(&trace, 20, "TIP T 9 INTO %s; WORK D %s 9", "1 bank", "1 bank");
    sp_emit(&trace, 20, "TRANSFER %g 9 FROM %s INTO %s", 5.0, "the pit", "1 bank");
}}
"""

# A truck is loaded with 7 m³ in the second bay, after a trip of 2 minutes and a wait of 1.
BENDS = [(50.0, 0.0, 40.0), (150.0, 0.0, 40.0)]
PYTHON_STATIONS = f"""
from siteplay import Trace
now = 0
trace = Trace(lambda: now, "UNITS TIME min; CLASS T dump-truck; CREATE T T")
trace("NODE {{}} {{}}; NODE {{}}", "north pit", (0, 0, 0), "7")
trace("ROAD {{}} {{}} VIA {{}} LENGTH {{}}", "north pit", "7", {BENDS}, 900)
trace("STATION {{}} LOAD SERVERS {{}}; GO T {{}} 0", "north pit", 2, "7")
trace("GO T {{}} {{}}", "north pit", 2)
now = 3
trace("SERVE T {{}} {{}} SERVER {{}} VOLUME {{}}", "north pit", 1.5, 2, 7)
now = 6
trace("END NOW")
"""
C_STATIONS = f"""
#include "siteplay/emit.h"
int main(void) {{
    const double bends[] = {{{", ".join(str(x) for bend in BENDS for x in bend)}}};
    const char *pit = "north pit";
    sp_emitter trace = sp_emit_start(stdout, "UNITS TIME min; CLASS T dump-truck; CREATE T T");
    sp_emit(&trace, 0, "NODE %s (0,0,0); NODE %s", pit, "7");
    sp_emit_points(&trace, 0, bends, 2, "ROAD %s %s VIA {{}} LENGTH %d", pit, "7", 900);
    sp_emit(&trace, 0, "STATION %s LOAD SERVERS %d; GO T %s 0", pit, 2, "7");
    sp_emit(&trace, 0, "GO T %s %g", pit, 2.0);
    sp_emit(&trace, 3, "SERVE T %s %g SERVER %d VOLUME %g", pit, 1.5, 2, 7.0);
    sp_emit(&trace, 6, "END NOW");
}}
"""

# A call's format, its arguments in C, and what it must write.
CONVERSIONS = [
    ("%u %i %lu %lld", "4000000000u, -1, 7ul, -9000000000ll", "4000000000 -1 7 -9000000000"),
    ("%hhu %hd %zu %td %ju %llx", "257, -2, (size_t)3, (ptrdiff_t)-4, (uintmax_t)5, ~0ull",
     "1 -2 3 -4 5 ffffffffffffffff"),
    ("T%03d %#X %o %+d %-3d| %0*d %.*u", "7, 255u, 8u, 1, 2, 4, 5, 2, 6u",
     "T007 0XFF 10 +1 2  | 0005 06"),
    ("%e %lf %Lg %a %G", "0.1, 1.0 / 3, 2.5L, 0.75, 1e-7", "0.1 0.3333333333333333 2.5 0.75 1e-07"),
    ("%.2f %.1e %07.*f %#.0f %s", '2.126, 1250.1, 1, -1.5, 3.0, "s"',
     '2.13 1.3e+03 -0001.5 3. "s"'),
    ("Bay%c %c %.*s %-9s 5%%", "'A', ';', 2, \"abc\", \"d\"", 'BayA ";" "ab" "d" 5%'),
]

Trace = runpy.run_path(str(ROOT / "traces/siteplay.py"))["Trace"]


class Array:
    """What the writer sees of a NumPy array. With no dimensions, iterating fails."""

    def __init__(self, values):
        self.values = values

    def __iter__(self):
        return iter(self.values)

    def tolist(self):
        return self.values


class WindowsPipe(io.FileIO):
    def seekable(self):
        return True

    def tell(self):
        return 0

    def write(self, data):
        try:
            return super().write(data)
        except BrokenPipeError:
            raise OSError(errno.EINVAL, "Invalid argument") from None


class EitherWriter:
    def start_model(self, *names, env=None):
        return self.enterContext(subprocess.Popen(
            [*self.command, *names], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": ROOT / "traces", **(env or {})}))

    def test_roads_and_stations(self):
        self.use_model(PYTHON_STATIONS, C_STATIONS)
        trace, _ = self.start_model().communicate()
        serving, end = self.states("-", "--at", 4, "--at", 6, stdin=trace)
        self.assertEqual(serving["objects"]["north pit.2"]["state"], "busy")
        self.assertEqual(end["nodes"]["north pit"]["meanWait"], 1)
        self.assertAlmostEqual(end["nodes"]["north pit"]["utilisation"], 1.5 / 2 / 6)
        self.assertAlmostEqual(end["containers"]["T.load"]["volume"], 7)

    def test_awkward_names_come_back(self):
        trace, _ = self.start_model(*NAMES).communicate()
        state, = self.states("-", "--at", 9, stdin=trace)
        self.assertEqual({name: each["label"] for name, each in state["objects"].items()},
                         {name: name for name in NAMES})
        self.assertEqual(trace.count(b"\nTIME "), 1 + len(NUMBERS))

    def test_earthworks_are_planned_and_worked(self):
        self.use_model(PYTHON_EARTHWORKS, C_EARTHWORKS)
        trace, _ = self.start_model().communicate()
        self.assertRegex(trace, rb"POLYGON \(5[.0]*,-1[.0]*,-2[.0]*\) \(11")
        works = self.states("-", "--at", 29, stdin=trace)[0]["earthworks"]
        self.assertEqual(works["the pit"]["planned"], 30)
        for name in "the pit", "1 bank":
            self.assertAlmostEqual(works[name]["done"], 9)

    def test_numbers_are_exact_in_a_decimal_comma_locale(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "comma"],
                       check=True)
        german = {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        trace, log = self.start_model("A", env=german).communicate()
        self.assertEqual(log, b"finished 0,5\n")
        states = self.states("-", "--from", 1, "--every", 1, stdin=trace, env=german)
        self.assertEqual([state["objects"]["A"]["position"][0] for state in states], NUMBERS)

    def test_a_pipe_gets_each_statement_at_once_and_may_close(self):
        model = self.start_model("A")
        self.assertEqual([model.stdout.readline() for _ in range(4)],
                         [b"UNITS TIME min;\n", b"TIME 0.5;\n", b"CLASS B box;\n",
                          b'CREATE "A" B; LABEL "A" "A";\n'])
        model.stdout.close()
        model.stdin.close()
        self.assertRegex(model.stderr.read(), rb"\Afinished 0.5\n\Z")
        self.assertEqual(model.wait(), 0)


class PythonWriter(EitherWriter, Case):
    command = [sys.executable, "-B", "-c", PYTHON_MODEL]

    def use_model(self, python, c):
        self.command = [sys.executable, "-B", "-c", python]

    def test_clocks_and_arrays(self):
        for clock in (SimpleNamespace(now=1.5), SimpleNamespace(now=lambda: 1.5),
                      lambda: Array(1.5)):
            file = io.StringIO()
            Trace(clock, file=file)("X {} {}", Array(2), Array([1.0, 2.0, 3.0]))
            self.assertEqual(file.getvalue(), "TIME 1.5;\nX 2 (1.0,2.0,3.0);\n")
        for now in (None, "5", [1], Array([1])):
            self.assertRaises(TypeError, Trace(lambda: now, file=io.StringIO()).tick)

    def connect(self, kind):
        """The model's end, and the viewer's."""
        if kind in ("w", "rw"):
            ours, theirs = socket.socketpair()
            with ours, theirs:
                return ours.makefile(kind), theirs.makefile("rb", buffering=0)
        theirs, ours = os.pipe()
        return io.TextIOWrapper(io.BufferedWriter(kind(ours, "w"))), io.FileIO(theirs)

    def test_a_closed_viewer_stops_neither_the_trace_nor_the_model(self):
        for kind in ("w", "rw", io.FileIO, WindowsPipe):
            for first in range(3):
                file, viewer = self.connect(kind)
                traces = [Trace(lambda: 0, "SEED 1", file) for _ in range(2)]
                self.assertEqual(viewer.read(8), b"SEED 1;\n")
                viewer.close()
                acts = [traces[1].tick, lambda: print("# own", file=file, flush=True)]
                with file:
                    file.write("# pending\n")
                    for act in acts[first:] * 2:
                        act()
                self.assertEqual([file.closed, traces[0].watched, traces[1].watched],
                                 [True, False, False])

    def test_a_full_disk_raises(self):
        with self.assertRaises(OSError) as caught, open("/dev/full", "w") as file:
            Trace(lambda: 0, file=file).tick()
        self.assertEqual(caught.exception.errno, errno.ENOSPC)


class CWriter(EitherWriter, Case):
    def setUp(self):
        super().setUp()
        self.command = [self.folder / "model"]
        self.compile("cc", "-std=c99", "-o", *self.command)

    def compile(self, *words, source=C_MODEL):
        subprocess.run([*words, "-Wall", "-Wextra", "-pedantic", "-Werror", "-I", ROOT / "include",
                        self.write("model.c", source)], check=True)

    def use_model(self, python, c):
        self.compile("cc", "-std=c99", "-o", *self.command, source=c)

    def test_every_conversion_takes_its_argument(self):
        calls = "".join(f'sp_emit(&trace, 0, "{text}", {values});\n'
                        for text, values, _ in CONVERSIONS)
        self.compile("cc", "-std=c99", "-O2", "-o", *self.command, source=f"""
            #include "siteplay/emit.h"
            int main(void) {{ sp_emitter trace = sp_emit_start(stdout, NULL); {calls} }}""")
        self.assertEqual(self.start_model().communicate()[0].decode().split(";\n")[1:-1],
                         [written for _, _, written in CONVERSIONS])

    def test_it_is_c_plus_plus_too(self):
        self.compile("c++", "-fsyntax-only")
