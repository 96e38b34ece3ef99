"""The installed wheel in Chromium: a live model, a saved page, and a notebook's cells."""
import json
import os
import re
import subprocess
from pathlib import Path

import nbclient
import nbformat

from browser import Browser
from harness import PATIENCE, ROOT, difference, needs_simpy, wait_for
from page_user import PageUser
from python_wheel import WheelCase, environment
from test_python_package import CLASH, WEDGE

# Debian's SimPy and ipykernel come after the environment's own packages.
WITH_DEBIAN = f"import sys; sys.path.append({str(Path(nbclient.__file__).parents[1])!r})\n"
LISTING = re.search(r"```diff\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)[1]
TUTORIAL = "".join(line[1:] + "\n" for line in LISTING.splitlines())
MARKUP = "</script></iframe><img src=x onerror=\"top.hacked=1\"> &amp; '"


class InBrowser(WheelCase):
    def setUp(self):
        super().setUp()
        self.browser = self.enterContext(Browser(size=(800, 450), offline=False))
        self.user = PageUser(self.browser)

    def look(self, name):
        """A screenshot, which is also kept if SITEPLAY_SCREENSHOTS names a folder."""
        picture = self.user.look()
        if folder := os.environ.get("SITEPLAY_SCREENSHOTS"):
            picture.save(Path(folder, f"{name}.png"))
        return picture

    def assert_native_states(self, trace, times, page="siteplay"):
        expected = self.states("-", "--hash", *(f"--at={time}" for time in times), stdin=trace)
        self.assertEqual([self.browser.run(f"{page}.state({time})") for time in times], expected)

    def await_state(self, time, trace, **how):
        expected, = self.states("-", "--hash", "--at", time, stdin=trace, **how)
        wait_for(lambda: self.browser.run(f"siteplay.state({time})") == expected, f"time {time}")

    def await_problem(self):
        """A square button grows wide when it has errors or warnings to count."""
        def is_counted():
            _, _, width, height = self.user.controls()["Errors, warnings and marks"]
            return width > 2 * height
        wait_for(is_counted, "the page to show a problem")

    @needs_simpy
    def test_the_tutorial_plays_live_and_scrubs_back_while_it_streams(self):
        trace = self.python("-c", WITH_DEBIAN + TUTORIAL).stdout
        halting = TUTORIAL.replace("env.run(", "env.run(until=60)\ninput()\nenv.run(")
        model = self.enterContext(subprocess.Popen(
            [environment() / "bin/python", "-c", WITH_DEBIAN + halting], cwd=self.folder,
            env=self.variables(), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL))
        server = self.serve(stdin=model.stdout)
        self.browser.open(server.url, "#quality=low")
        self.await_state(55, trace)
        self.browser.run("siteplay.seek(55)")
        late = self.look("live-55")
        self.user.drag(self.user.find("Timeline", 0.9), self.user.find("Timeline", 0.2))
        self.assertAlmostEqual(self.user.seconds() / 60, 12, delta=2)
        self.assertGreater(difference(self.look("live-scrubbed"), late), 0.1)
        self.assert_native_states(trace, [3, 12.5, 40])
        self.assertIsNone(model.poll())
        model.stdin.write(b"\n")
        model.stdin.close()
        self.assertEqual(model.wait(PATIENCE), 0)
        self.await_state(125, trace)
        self.assertEqual(self.browser.complaints, [])
        self.browser.open(server.url, "#quality=low")
        self.assert_native_states(trace, [1, 59, 61, 119])
        self.assertEqual([url for url in self.browser.requests
                          if not url.startswith((server.url, "data:"))], [])

    def test_the_program_gives_a_live_page_its_files_and_findings(self):
        self.write("wedge.obj", WEDGE)
        more = "CLASS W wedge.obj; CREATE W W; PLACE W AT (30,0,4); MOVE A Nowhere 1; TIME 30;\n"
        server = self.serve(native=True)
        self.browser.open(server.url, "#quality=low")
        server.stdin.write((CLASH + more).encode())
        self.await_state(25, CLASH + more, status=1)
        self.browser.run("siteplay.seek(25)")
        self.look("live-native")
        self.await_problem()

    def test_without_the_program_the_page_shows_errors(self):
        server = self.serve()
        server.stdin.write(b"CLASS B box; CREATE A B;\n# why\nMOVE A Nowhere 1; TIME 1;")
        self.browser.open(server.url, "#quality=low")
        self.await_problem()
        self.look("live-error")

    @needs_simpy
    def test_a_notebook_shows_two_traces_and_saves_one(self):
        launch = WITH_DEBIAN + "from ipykernel import kernelapp; kernelapp.launch_new_instance()"
        self.write("kernels/clean/kernel.json", json.dumps({
            "argv": [str(environment() / "bin/python"), "-c", launch, "-f", "{connection_file}"],
            "display_name": "clean", "language": "python",
            "env": {"PYDEVD_DISABLE_FILE_VALIDATION": "1", "PATH": self.variables()["PATH"]}}))
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in [
            TUTORIAL, "trace", "trace.save('site.html'); trace.save('site.vtf')",
            "other = Trace(float); other('CLASS B dozer; CREATE {} B; PLACE {} AT (0,0,0); "
            f"LABEL {{}} {{}}', *[{MARKUP!r}] * 4); other"]])
        os.environ.update(JUPYTER_PATH=str(self.folder), IPYTHONDIR=str(self.folder / "ipython"),
                          JUPYTER_RUNTIME_DIR=str(self.folder / "runtime"))
        nbclient.NotebookClient(notebook, kernel_name="clean", timeout=PATIENCE,
                                startup_timeout=PATIENCE).execute(cwd=str(self.folder))
        model, first, _, second = (cell.outputs for cell in notebook.cells)
        self.assertEqual([output.text for output in model], ["46 loads\n"])
        self.assertIn("not on the PATH", first[0].text)
        frames = [outputs[-1].data["text/html"] for outputs in (first, second)]
        self.browser.resize(700, 1110)
        self.browser.visit(self.write("cells.html", "<meta charset=utf-8>" + "".join(frames)))
        trace = self.python("-c", WITH_DEBIAN + TUTORIAL).stdout
        self.assertEqual((self.folder / "site.vtf").read_text(), trace)
        self.browser.run("frames[0].siteplay.seek(80)")
        self.assert_native_states(trace, [30, 80], page="frames[0].siteplay")
        objects = self.browser.run("frames[1].siteplay.state(0)")["objects"]
        self.assertEqual(objects[MARKUP]["label"], MARKUP)
        self.assertIsNone(self.browser.run("window.hacked"))
        self.look("notebook")
        self.assertEqual(self.browser.complaints, [])
        self.browser.resize(320, 240)
        self.browser.open(self.folder / "site.html", "#quality=low")
        self.assert_native_states(trace, [100])
