"""No output destroys an input, and a picture of a time outside the trace says so."""
import os
import subprocess

from PIL import Image

from desktop import DesktopCase
from harness import PATIENCE, Case, wait_for

BOX = "CLASS B box; CREATE A B; PLACE A AT (0,0,0);"
PLATE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
SMALL = "--size", "32x18", "--quality", "low"


class Inputs(Case):
    def setUp(self):
        super().setUp()
        Image.new("L", (4, 4), 90).save(self.folder / "hills.png")
        self.write("plate.obj", "mtllib paint.mtl\nusemtl m\n" + PLATE)
        self.write("paint.mtl", "newmtl m\nmap_Kd hills.png\n")

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refuses(self, trace, command, output, *options):
        self.write("site.vtf", BOX + trace)
        before = self.contents()
        said = self.siteplay(command, "site.vtf", "-o", output, *options, status=1).stderr
        self.assertRegex(said, "cannot write .*: (the trace reads that|it is the trace itself)")
        self.assertEqual(self.contents(), before)

    def test_a_picture_replaces_nothing_that_the_trace_names(self):
        self.write("more/part.vtf", "TERRAIN ../hills.png;")
        for trace in ["TERRAIN hills.png;", "TERRAIN HILLS.PNG;", "INCLUDE more/part.vtf;",
                      "SITEPLAN hills.png (0,0,0) (9,0,9);", "CLASS P plate.obj;",
                      "TERRAIN hills.png SIZE (1,2);", "AFTER 9 TERRAIN hills.png;",
                      "DEFINE LAND name { TERRAIN $name.png; } LAND hills;",
                      "TIME 0;" + "TIME 1; # padding\n" * 300_000 + "TERRAIN hills.png;"]:
            self.refuses(trace, "render", "hills.png", "--at", 0, *SMALL)

    def test_links_and_numbered_pictures(self):
        os.symlink("hills.png", self.folder / "soft.png")
        os.link(self.folder / "hills.png", self.folder / "frame002.png")
        os.symlink(".", self.folder / "here")
        os.symlink("site.vtf", self.folder / "trace.mp4")
        for read, written in [("hills", "soft"), ("soft", "hills"), ("hills", "here/frame002")]:
            self.refuses(f"TERRAIN {read}.png;", "render", f"{written}.png", "--at", 0, *SMALL)
        trace = "TERRAIN hills.png; TIME 0; TIME 1;"
        self.refuses(trace, "render", "trace.mp4", *SMALL)
        self.refuses(trace, "render", "./frame%03d.png", "--fps", 3, *SMALL)
        self.siteplay("render", "site.vtf", "-o", "frame%03d.png", "--fps", 2, *SMALL)

    def test_export_spares_models_and_their_materials(self):
        for output in ["plate.obj", "paint.obj"]:
            self.refuses("CLASS P plate.obj;", "export", output, "--at", 0)

    def test_an_old_output_is_replaced(self):
        self.siteplay("render", "-", "-o", "hills.png", "--at", 0, *SMALL, stdin=BOX)
        self.assertEqual(Image.open(self.folder / "hills.png").size, (32, 18))


class Times(Case):
    def test_a_time_outside_the_trace_is_named(self):
        self.write("site.vtf", f"UNITS TIME min; TIME 5; {BOX} TIME 7;")
        for at, said in [(4, "starts at 5 min; the world is empty"), (8, "ends at 7 min"),
                         ("1h", "ends at 7 min"), (5, None), (7, None)]:
            done = self.siteplay("render", "site.vtf", "-o", "a.png", "--at", at, *SMALL)
            self.assertRegex(done.stderr, f"--at {at} is outside the trace, which {said}" if said
                             else r"\A\Z")


class Recording(DesktopCase):
    OLD = "".join(f"TIME {time}; # {'x' * 80}\n" for time in range(5000))

    def setUp(self):
        super().setUp()
        self.old = self.write("run.vtf", self.OLD)

    def record(self, stdin, output="run.vtf", status=0):
        process = self.start("-", "--record", output, "--quit-at-end", "--speed", 1e6, *SMALL,
                             env={"DISPLAY": self.display}, stdin=subprocess.PIPE,
                             stderr=subprocess.PIPE)
        said = process.communicate(stdin.encode(), timeout=PATIENCE)[1].decode()
        self.assertEqual(process.returncode, status, said)
        return said

    def partial(self):
        return "".join(path.read_text() for path in self.folder.glob("run.partial-*.vtf"))

    def test_a_file_piped_into_its_own_recording_stays_whole(self):
        with subprocess.Popen(["cat", self.old], stdout=subprocess.PIPE) as cat:
            process = self.start("-", "--record", "run.vtf", "--quit-at-end", "--speed", 1e6,
                                 *SMALL, env={"DISPLAY": self.display}, stdin=cat.stdout)
            self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual((self.old.read_text(), self.partial()), (self.OLD, ""))

    def test_a_whole_trace_replaces_the_old_one_through_a_link(self):
        self.old.chmod(0o600)
        os.symlink("run.vtf", self.folder / "latest.vtf")
        self.record("TIME 1;", "latest.vtf")
        self.assertEqual((self.old.read_text(), self.partial()), ("TIME 1;", ""))
        self.assertEqual(self.old.stat().st_mode & 0o777, 0o600)

    def test_an_included_file_stays(self):
        said = self.record("INCLUDE run.vtf;", status=1)
        self.assertRegex(said, r"the trace reads that file.*\n.*received is in .*run\.partial-")
        self.assertEqual((self.old.read_text(), self.partial()), (self.OLD, "INCLUDE run.vtf;"))

    def test_a_trace_that_is_cut_short_replaces_nothing(self):
        self.record("TIME 1; TIM", status=1)
        self.assertEqual((self.old.read_text(), self.partial()), (self.OLD, "TIME 1; TIM"))

    def test_a_kill_loses_neither_the_old_nor_the_new(self):
        window = self.play("-", "--record", "run.vtf", stdin=subprocess.PIPE, bufsize=0)
        window.process.stdin.write(b"TIME 3;")
        wait_for(self.partial, "the partial file")
        window.process.kill()
        self.assertEqual((self.old.read_text(), self.partial()), (self.OLD, "TIME 3;"))
