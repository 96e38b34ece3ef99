"""The example models and the tutorial."""
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import ROOT, SITEPLAY, Case, needs_simpy

EARTHMOVING = [sys.executable, "-B", ROOT / "traces/earthmoving.py"]
READYMIX = [Path(SITEPLAY).parent / "readymix"]


def run_model(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True)


class ReadyMix(Case):
    model, crowded = READYMIX, ["--every", "1"]

    def test_its_motion_is_sound_and_depends_on_the_seed(self):
        traces = {run_model(*self.model, *options).stdout
                  for options in [[], ["--seed", "2"], ["--seed", "3", *self.crowded]]}
        self.assertEqual(len(traces), 3)
        for trace in traces:
            self.assertEqual(self.siteplay("check", "-", "--motion", stdin=trace).stderr, "")

    def test_a_live_model_finishes_when_its_viewer_closes(self):
        with subprocess.Popen([*self.model, "--live"], stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.PIPE) as process:
            next(line for line in process.stdout if re.match(r"TIME 0\.\d", line))
            process.stdout.close()
            self.assertEqual(process.stderr.read(), run_model(*self.model).stderr)
        self.assertEqual(process.returncode, 0)


@needs_simpy
class Earthmoving(ReadyMix):
    model, crowded = EARTHMOVING, ["--trucks", "7"]

    def test_time_in_state_is_the_model_s_own_utilisation(self):
        done = run_model(*EARTHMOVING)
        end = float(re.search(r"in (\S+) min", done.stderr)[1])
        state, = self.states("-", "--at", end, stdin=done.stdout)
        figures = re.findall(r"(\w+): loading (\S+)%, broken (\S+)%", done.stderr)
        self.assertEqual(len(figures), 2)
        for name, loading, broken in figures:
            spent = state["objects"][name]["timeInState"]
            self.assertAlmostEqual(100 * spent["loading"] / end, float(loading), delta=0.002)
            self.assertAlmostEqual(100 * spent["broken"] / end, float(broken), delta=0.002)


@needs_simpy
class Tutorial(Case):
    text = (ROOT / "docs/tutorial.md").read_text()

    def setUp(self):
        super().setUp()
        self.write("siteplay.py", (ROOT / "traces/siteplay.py").read_text())
        self.haul = self.write("haul.py", self.model(["", " ", "+"]))

    def model(self, marks):
        """The tutorial's one listing, as a file of the lines that start with these marks."""
        lines = re.search(r"```diff\n(.*?)```", self.text, re.S)[1].splitlines()
        return "".join(line[1:] + "\n" for line in lines if line[:1] in marks)

    def test_a_few_added_lines_leave_the_results_alone(self):
        plain = re.search(r"```python\n(.*?)```", self.text, re.S)[1]
        self.assertEqual(self.model(["", " "]), plain)
        self.assertLessEqual(len(self.model(["+"]).splitlines()), 8)
        before = run_model(sys.executable, self.write("plain.py", plain))
        after = run_model(sys.executable, self.haul)
        self.assertEqual(before.stderr, after.stderr)
        self.assertIn(after.stderr.strip(), self.text)

    def test_the_planted_fault_is_found(self):
        faulty = self.write("faulty.py", self.haul.read_text().replace("Pit 0.8", "Pit 48"))
        trace = run_model(sys.executable, faulty).stdout
        found = self.siteplay("check", "-", "--motion", stdin=trace).stderr
        self.assertRegex(found, r"warning: .*served before it has arrived.*\n.*SERVE .T1. Pit")

    def test_the_pit_is_dug_and_the_loads_pile_up(self):
        model = run_model(sys.executable, self.haul)
        loads = int(model.stderr.split()[0])
        first, last = self.states("-", "--at", 0, "--at", 120, stdin=model.stdout)
        self.assertEqual(first["earthworks"]["Hole"]["done"], 0)
        self.assertAlmostEqual(last["earthworks"]["Hole"]["done"], 10 * loads, delta=20)
        self.assertAlmostEqual(last["heaps"]["volume"], 10 * loads, delta=10)
        self.assertAlmostEqual(last["nodes"]["Pit"]["utilisation"], 1)
        self.assertGreater(last["nodes"]["Pit"]["meanWait"], 4)

    def test_end_now_gives_the_models_own_count(self):
        ending = re.search(r'`(trace\("END NOW"\))`', self.text)[1]
        for added, served in ("", 47), (ending, 46):
            model = run_model(sys.executable, self.write("m.py", self.haul.read_text() + added))
            self.assertEqual(model.stderr, "46 loads\n")
            self.assertRegex(self.siteplay("report", "-", stdin=model.stdout).stdout,
                             rf"Dump: served +{served}\n")

    def test_its_commands_make_videos(self):
        self.write("shift.csv", re.search(r"```csv\n(.*?)```", self.text, re.S)[1])
        commands = re.findall(
            r"^(python3 haul.py > .*|sed .*|siteplay (?:check|report|render|import) .*)$",
            self.text, re.M)
        script = "\n".join(command + " --size 96x54 --fps 0.2 --quality low" * ("render" in command)
                           for command in commands)
        path = os.pathsep.join([os.path.dirname(SITEPLAY), os.path.dirname(sys.executable),
                                os.environ["PATH"]])
        done = subprocess.run(["sh", "-ec", script], cwd=self.folder, capture_output=True,
                              text=True, env={**os.environ, "PATH": path}, check=True)
        self.assertEqual(done.stdout.count("0 errors, 0 warnings"), 2)
        for video in "haul.mp4", "shift.mp4":
            self.assertGreater((self.folder / video).stat().st_size, 1000)
        end, = self.states(self.folder / "shift.vtf", "--at", 10)
        self.assertGreater(end["heaps"]["volume"], 0)
