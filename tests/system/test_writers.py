"""emit.h and siteplay.py, each through the same small model."""
import os
import subprocess
import sys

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


class EitherWriter:
    def start_model(self, *names, env=None):
        return self.enterContext(subprocess.Popen(
            [*self.command, *names], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": ROOT / "traces", **(env or {})}))

    def test_awkward_names_come_back(self):
        trace, _ = self.start_model(*NAMES).communicate()
        state, = self.states("-", "--at", 9, stdin=trace)
        self.assertEqual({name: each["label"] for name, each in state["objects"].items()},
                         {name: name for name in NAMES})
        self.assertEqual(trace.count(b"\nTIME "), 1 + len(NUMBERS))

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


class CWriter(EitherWriter, Case):
    def setUp(self):
        super().setUp()
        self.command = [self.folder / "model"]
        self.compile("cc", "-std=c99", "-o", *self.command)

    def compile(self, *words):
        subprocess.run([*words, "-Wall", "-Wextra", "-pedantic", "-Werror", "-I", ROOT / "include",
                        self.write("model.c", C_MODEL)], check=True)

    def test_it_is_c_plus_plus_too(self):
        self.compile("c++", "-fsyntax-only")
