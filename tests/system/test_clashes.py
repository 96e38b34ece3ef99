"""Clashes as scripts and the window get them."""
import json
import subprocess
from itertools import product

from PIL import ImageChops

from desktop import HEIGHT, PIN_Y, WIDTH, DesktopCase, on_track
from harness import Case, wait_for

# The sides pass 1.5 m apart, from when the cart's front is level with the post's back.
PASS = """CLASS Cart box SIZE (2,2,2); CLASS Post box SIZE (1,2,1); CLEARANCE Cart Post 2;
CREATE A Cart; PLACE A AT (0,0,0); CREATE P Post; PLACE P AT (50,0,3);
TIME 0;  SLIDE A (100,0,0) 10;
"""
BOX_FACES = ("f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\n"
             "f -7 -3 -1 -5\n")


class Scripts(Case):
    def report(self, text, status=0):
        return json.loads(self.siteplay("check", "--motion", "--json", self.write("a.vtf", text),
                                        status=status).stdout)

    def test_json_has_every_diagnostic_in_the_traces_units(self):
        report = self.report("""UNITS TIME min; UNITS LENGTH ft; UP Z;
CLASS Cart box SIZE (2,2,2); CLASS Post box SIZE (1,1,2); CLEARANCE Cart Post 2;
CREATE 'A "1"' Cart; PLACE 'A "1"' AT (0,0,0); CREATE P Post; PLACE P AT (50,3,0);
TIME 100;  SLIDE 'A "1"' (100,0,0) 10;
TIME 120; PLACE P AT (50,33,0);
""" + "MOOVE P;\n" * 300, status=1)
        self.assertEqual([report[key] for key in ("errors", "warnings", "lengthUnit")],
                         [300, 2, "ft"])
        jump, error, *_, clash = report["diagnostics"]
        self.assertEqual(len(report["diagnostics"]), 302)
        self.assertEqual((jump["code"], jump["objects"], round(jump["distance"])),
                         ("jump", ["P"], 30))
        self.assertEqual(
            [error[key] for key in ("severity", "finding", "code", "line", "distance")],
            ["error", False, "unknown-statement", 6, None])
        self.assertEqual([clash[key] for key in ("finding", "code", "line", "column", "objects")],
                         [True, "clearance", 4, 12, ['A "1"', "P"]])
        self.assertAlmostEqual(clash["distance"], 1.5, delta=0.01)
        self.assertAlmostEqual(clash["time"], 104.85, delta=0.02)
        self.assertEqual([round(point[1], 2) for point in clash["points"]], [1, 2.5])
        self.assertIn("within 1.5 ft of 'P', and must keep 2 ft, at time 104.8", clash["message"])

    def test_strict_fails_on_a_finding(self):
        self.siteplay("check", "--motion", self.write("a.vtf", PASS))
        self.assertIn("a.vtf:3:10: warning: CLEARANCE",
                      self.siteplay("check", "--strict", "a.vtf", status=1).stderr)
        self.siteplay("check", "--strict", "-", stdin=PASS.replace("Post 2", "Post 1"))

    def test_a_trip_between_stations_is_blamed_for_a_worker_in_the_road(self):
        site = """CLASS Truck dump-truck; CLASS Worker worker; CLEARANCE Truck Worker 1;
NODE Pit (0,0,0); NODE Dump (400,0,0); ROAD Pit Dump; STATION Dump TIP HEAP;
CREATE W Worker; PLACE W AT (200,0,%d); CREATE T Truck; GO T Pit 0;
TIME 10; GO T Dump 60;
TIME 70; SERVE T Dump 30;"""
        self.assertEqual(self.report(site % 30)["diagnostics"], [])
        clash, = self.report(site % 2)["diagnostics"]
        self.assertEqual((clash["line"], clash["objects"]), (4, ["T", "W"]))

    def erect(self, *order):
        """The beam runs 0.4 m into each column, and the roof covers it."""
        parts = {"west": ((0, 0, 0), (0.6, 6, 0.6)), "east": ((8, 0, 0), (8.6, 6, 0.6)),
                 "beam": ((0.2, 4, 0.1), (8.4, 4.5, 0.5)), "roof": ((0, 6, -2), (8.6, 6.3, 3))}
        self.write("frame.obj", "".join(
            f"o {name}\n" + "".join("v %g %g %g\n" % at for at in product(*zip(*box))) + BOX_FACES
            for name, box in parts.items()))
        return self.report("CLASS Crane tower-crane; CLASS Frame frame.obj; CREATE F Frame; "
                           "CREATE K Crane; PLACE F AT (0,0,0); PLACE K AT (4,0,20); HIDE F:*;\n"
                           + "".join(f"TIME {100 * i}; ERECT K F:{part} FROM (24,0,20) 90;\n"
                                     for i, part in enumerate(order)))["diagnostics"]

    def test_a_part_may_take_its_place_but_not_through_the_roof(self):
        self.assertEqual(self.erect("west", "east", "beam", "roof"), [])
        clash, *_ = self.erect("west", "east", "roof", "beam")
        self.assertEqual(clash["line"], 5)
        self.assertIn("'F:beam', the load of 'K', passes through 'F' (part 'roof')",
                      clash["message"])


class Pins(DesktopCase):
    def expect_gap(self, window, share):
        wait_for(lambda: window.click(*on_track(share, PIN_Y)) or "| A |" in window.title(),
                 "a pin")
        self.assertAlmostEqual(window.seconds("paused"), 4.85, delta=0.01)
        middle = (WIDTH / 2 - 12, HEIGHT / 2 - 12, WIDTH / 2 + 12, HEIGHT / 2 + 12)

        def has_red_line():
            red, green, _ = window.region(middle).split()
            return ImageChops.subtract(red, green).getextrema()[1] > 100
        wait_for(has_red_line, "the gap")
        window.press("Right")
        wait_for(lambda: not has_red_line(), "the gap to go")

    def test_a_pin_pauses_at_the_closest_moment_and_draws_the_gap(self):
        self.expect_gap(self.play(self.write("a.vtf", PASS), "--paused"), 0.485)

    def test_a_live_trace_has_its_pins_before_it_ends(self):
        window = self.play("-", "--paused", stdin=subprocess.PIPE, stderr=subprocess.PIPE)
        window.process.stdin.write(f"{PASS}TIME 20;\n".encode())
        window.process.stdin.flush()
        self.assertIn(b"3:10: warning: CLEARANCE", window.process.stderr.readline())
