"""Laying out by hand in the real window: coordinates, measuring, copying, plans and videos."""
import math
import os
import re
import subprocess

from PIL import Image, ImageChops

from desktop import HEIGHT, WIDTH, DesktopCase
from harness import PATIENCE, difference, wait_for

FOCAL = HEIGHT / 2 / math.tan(math.radians(20))  # pixels, for a 40 degree lens
EAST, NORTH = 1640000, 14760000

# From 200 ft straight above a block that is 20 ft high.
SURVEY = f"""UNITS LENGTH ft;  UP Z;
CLASS Block box SIZE (40,40,20);  CREATE B Block;  PLACE B AT ({EAST},{NORTH},0);
PATH Path1 ({EAST},{NORTH},0) ({EAST + 9},{NORTH},0);
CAMERA ({EAST},{NORTH},200) ({EAST},{NORTH},0);
"""
MOVING = """CLASS Crate box SIZE (2,2,2) COLOR red;  CAMERA (0,4,20) (0,1,0);
TIME 0;  CREATE C Crate;  PLACE C AT (-9,0,0);  SLIDE C (18,0,0) 15;  LABEL C Crate;
TIME 10000;
"""
COORDINATES = (0, HEIGHT - 120, 300, HEIGHT - 88)


def points_in(text):
    return [tuple(map(float, found.split(","))) for found in re.findall(r"\((.*?)\)", text)]


def surveyed(x, y, height):
    """The point of SURVEY at this height that shows at a pixel."""
    feet = (200 - height) / FOCAL
    return EAST + (x - WIDTH / 2) * feet, NORTH - (y - HEIGHT / 2) * feet, height


class LayingOut(DesktopCase):
    def assert_points(self, text, *expected):
        self.assertEqual(len(points_in(text)), len(expected), text)
        for found, wanted in zip(points_in(text), expected):
            self.assertLess(math.dist(found, wanted), 0.01, (text, wanted))

    def test_the_pointer_gives_survey_coordinates_on_the_ground_and_on_an_object(self):
        window = self.play(self.write("site.vtf", SURVEY))
        window.expect("ended")
        bare = window.region(COORDINATES)
        for x, y, height in (500, 90, 0), (335, 221, 20):
            window.xdotool(*window.to(x, y))
            self.assert_points(window.copied("ctrl+c"), surveyed(x, y, height))
        wait_for(lambda: difference(window.region(COORDINATES), bare) > 5, "the coordinates")

    def test_a_clicked_line_is_measured_and_pastes_as_a_path(self):
        window = self.play(self.write("site.vtf", SURVEY))
        window.expect("ended")
        clicks = (500, 90, 0), (335, 221, 20), (450, 280, 0)
        points = [surveyed(*click) for click in clicks]
        window.press("x")
        window.click(*clicks[0][:2], times=2)
        self.assert_points(window.copied("ctrl+c"), points[0])
        window.click(*clicks[1][:2])
        length = float(window.expect(r"measuring (\d\d+\.\d\d) ft")[1])
        self.assertAlmostEqual(length, math.dist(*points[:2]), delta=0.02)
        window.click(600, 100)
        window.press("ctrl+z")
        window.drag((400, 100), (400, 140), button=3)  # a drag adds no point
        window.press("0")
        window.click(*clicks[2][:2])
        path = window.copied("ctrl+c")
        self.assert_points(path, *points)
        self.assertRegex(path, "^PATH Path2 ")
        pasted = SURVEY + path + window.copied("ctrl+c") + "MOVE B Path2 10;"
        state, = self.states(self.write("pasted.vtf", pasted), "--at", 10)
        self.assertLess(math.dist(state["objects"]["B"]["position"], points[2]), 0.01)
        window.press("Escape")
        window.expect(r"ended \| siteplay")

    def test_a_road_on_a_bank_and_the_floor_of_a_pit_have_their_own_heights(self):
        for site, height in (("PATH R (-50,2,0) (50,12,0);  SET PATH R WIDTH 8;", 7),
                             ("EXCAVATE BOX (-20,-6,-20) (20,0,20);", -6)):
            window = self.play(self.write("site.vtf", f"{site} CAMERA (0,60,30) (0,{height},0);"))
            window.expect("ended")
            window.xdotool(*window.to(WIDTH / 2, HEIGHT / 2))
            self.assertEqual(window.copied("ctrl+c"), f"(0,{height},0)")

    def test_a_copied_camera_gives_the_same_picture(self):
        trace = self.write("site.vtf", SURVEY)
        window = self.play(trace)
        window.expect("ended")
        window.drag((400, 250), (470, 90))
        window.click(500, 200, button=4, times=2)
        camera = window.copied("ctrl+shift+c")
        window.press("F12")
        seen = self.snapshot(1)
        self.assertGreater(difference(seen, self.rendered(trace, 0)), 2)
        pasted = self.write("pasted.vtf", SURVEY + camera)
        self.assertLess(difference(seen, self.rendered(pasted, 0)), 0.1)

    def test_a_plan_s_scale_bar_is_a_round_length_of_the_trace_s_unit(self):
        for units in "", "UNITS LENGTH ft;":
            trace = self.write("slab.vtf", f"""{units} CLASS Slab box SIZE (300,0.1,30) COLOR red;
                                               CREATE S Slab;  PLACE S AT (0,0,0);""")
            bare = self.rendered(trace, 0, "--view", "plan", "--overlay", "none")
            plan = self.rendered(trace, 0, "--view", "plan")
            row = (bare.getpixel((x, HEIGHT // 2)) for x in range(WIDTH))
            slab = sum(red > 2 * green for red, green, _ in row)
            card = plan.crop(ImageChops.difference(plan, bare).getbbox())
            bar = max(len(run) for y in range(card.height) for run in "".join(
                "#" if min(card.getpixel((x, y))) > 220 else " " for x in range(card.width)
            ).split(" "))
            self.assertAlmostEqual(300 * bar / slab, 50, delta=1)


class Videos(DesktopCase):
    def encoder(self, script):
        """An environment in which ffmpeg is a shell script."""
        self.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def videos(self):
        return sorted(path.name for path in self.folder.glob("*.mp4"))

    def frames(self, name):
        pixels = subprocess.run(["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt",
                                 "rgb24", "-"], cwd=self.folder, capture_output=True).stdout
        size = 3 * WIDTH * HEIGHT
        return [Image.frombytes("RGB", (WIDTH, HEIGHT), pixels[at:at + size])
                for at in range(0, len(pixels), size)]

    def test_a_loop_is_saved_as_render_makes_it_and_replaces_no_file(self):
        trace = self.write("site.vtf", MOVING)
        self.write("site-0001.mp4", "older")
        window = self.open_whole(trace, "--speed", 8)
        window.press("j")
        window.enter("5")
        window.press("i", "j")
        window.enter("9")
        window.press("o", "shift+F12")
        saved = self.folder / "site-0002.mp4"
        wait_for(lambda: saved.exists() and saved.stat().st_size, "the video")
        window.expect(r"0:09.000 paused 8× \| siteplay")
        self.assertEqual(self.videos(), ["site-0001.mp4", "site-0002.mp4"])
        self.assertEqual((self.folder / "site-0001.mp4").read_text(), "older")
        self.siteplay("render", trace, "-o", "wanted.mp4", "--from", 5, "--to", 9, "--speed", 8,
                      "--size", f"{WIDTH}x{HEIGHT}", "--quality", "low")
        frames = self.frames(saved.name)
        self.assertEqual(len(frames), 15)
        self.assertEqual(list(map(difference, frames, self.frames("wanted.mp4"))), [0] * 15)
        window.press("F12")
        self.assertEqual(difference(self.snapshot(1), self.rendered(trace, 9)), 0)

    def test_cancelling_or_quitting_leaves_nothing_even_if_the_encoder_hangs(self):
        trace = self.write("site.vtf", MOVING)
        for speed, env, title in ((1, None, "0%"), (1, "exec sleep 999", "0%"),
                                  (100000, "cat >/dev/null; exec sleep 999", "100%")):
            window = self.open_whole(trace, "--speed", speed, env=env and self.encoder(env))
            for key in "Escape", "ctrl+q":
                window.press("shift+F12")
                window.expect(f"saving a video, {title}")
                window.press("Right", key)
                if key == "Escape":
                    window.expect(r"0:00.000 paused[^|]* \| siteplay")
                else:
                    self.assertEqual(window.process.wait(PATIENCE), 0)
                self.assertEqual(self.videos(), [])

    def test_a_missing_or_failing_encoder_is_named_and_the_window_goes_on(self):
        trace = self.write("site.vtf", MOVING)
        for env, words in (({"PATH": str(self.folder)}, "needs ffmpeg"),
                           (self.encoder("exit 3"), "ffmpeg failed with status 3")):
            window = self.open_whole(trace, env=env, stderr=subprocess.PIPE, text=True)
            window.press("shift+F12")
            self.assertIn(words, next(line for line in window.process.stderr if "video" in line))
            window.press("Right")
            window.expect(r"0:05.000 paused \| siteplay")
            self.assertEqual(self.videos(), [])
