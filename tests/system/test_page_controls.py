"""The web page's controls, driven in Chromium by mouse, keys and touch."""
import json
import unittest

from browser import Browser
from harness import ROOT, Case, difference, wait_for
from page_user import CONTROL, PageUser
from PIL import ImageChops

PLAYER = ROOT / "build-web/player.html"

# The camera looks at (0,1,0), which is therefore in the middle of the picture.
SITE = """CLASS Crate box SIZE (2,2,2) COLOR red;  CLASS Post box SIZE (0.2,0.2,0.2) COLOR blue;
VIEWPOINT Above (0,30,1) (0,0,0);  CAMERA (0,1,20) (0,1,0);
TIME 0; CREATE Left Crate; PLACE Left AT (-5,0,0);  STAT Loads 1;
CREATE Mover Post; PLACE Mover AT (0,0,-30); SLIDE Mover (20,0,0) 100;  STATE Mover hauling;
CREATE "Кран <b>" Post; PLACE "Кран <b>" AT (0,0,90);
""" + "".join(f"CREATE P{n} Post; PLACE P{n} AT (0,0,99);\n" for n in range(40)) + """
TIME 40; MARK "Tea break";  STAT Loads 2;  STATE Mover waiting;
TIME 70; CREATE Oops Nothing;
TIME 100;
"""
GROUT = """TIME 0; FUZZYOBJECT Grout; PLACE Grout AT (0,3,0); PASTE Grout; SETSIZE Grout 0.3;
SETLIFE Grout 2; SETRATE Grout 50; TIME 1e7;
"""
TIMELINE, PLAY, OBJECTS, GANTT = "Timeline", "Play or pause", "Every object", "A Gantt chart"


def crate_in(picture):
    """The middle and the width of the red crate, in pixels, or None."""
    red, green, _ = picture.split()
    box = ImageChops.subtract(red, green, offset=-70).point(lambda level: 255 * (level > 0))
    if not box.getbbox():
        return None
    left, top, right, bottom = box.getbbox()
    return (left + right) / 2, (top + bottom) / 2, right - left


def loader(text, at="0"):
    return f"""(async () => {{
        await siteplay.open({{traces: [{{name: "site.vtf"}}]}});
        await siteplay.feed({json.dumps(text)});
        await siteplay.finish();
        await siteplay.seek("{at}"); }})()"""


class PageCase(unittest.TestCase):
    """The tests of a class share one page, as its shaders take seconds to compile."""
    screen = (640, 400)
    fragment = "#quality=low"

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(Browser())
        cls.user = PageUser(cls.browser)
        cls.user.use_screen(*cls.screen)
        cls.browser.visit(PLAYER, cls.fragment)

    def setUp(self):
        self.browser.run(loader(SITE))
        self.user.press("Escape", "Escape")

    def tearDown(self):
        complaints = [each for each in self.browser.complaints if "CONTEXT_LOST" not in each]
        self.assertEqual(complaints, [])

    def scene(self):
        """The picture in CSS pixels, without the interface."""
        self.user.settle()
        self.browser.run("document.getElementById('interface').style.opacity = 0")
        picture = self.browser.screenshot().resize(self.screen[:2])
        self.browser.run("document.getElementById('interface').style.opacity = 1")
        return picture

    def at(self, seconds, up=0):
        """The point of the timeline for a time."""
        x, y, width, height = self.user.controls()[TIMELINE]
        margin = 12 if self.screen[3:] else 6
        return x + margin + (width - 2 * margin) * seconds / 100, y + height / 2 - up


class MouseAndKeys(PageCase):
    def test_buttons_play_reverse_and_set_the_speed(self):
        user = self.user
        self.assertEqual(user.status(), ["0:00.000 paused"])
        user.click(PLAY)
        wait_for(lambda: user.seconds() >= 1, "the clock to run")
        user.click(PLAY)
        self.assertIn("paused", user.status()[0])
        for name in ("Go to the end", "Slower", "Play backward"):
            user.click(name)
        self.assertRegex(user.status()[0], r"^1:\d\d reversing 1/2×$")
        self.assertTrue(user.is_on("Play backward"))

    def test_the_timeline_scrubs_and_its_pins_go_to_marks_and_problems(self):
        user = self.user
        user.drag(self.at(10), self.at(30), self.at(60))
        self.assertAlmostEqual(user.seconds(), 60, delta=0.5)
        user.click(self.at(40.5, up=18))
        self.assertEqual(user.seconds(), 40)
        user.press("PageDown")
        self.assertEqual(user.seconds(), 70)

    def test_keys_skip_and_a_typed_time_is_gone_to(self):
        user = self.user
        user.press("ArrowRight", "ArrowRight")
        self.assertEqual(user.seconds(), 10)
        user.press("j", *"1:15", "Enter")
        self.assertEqual(user.status(), ["1:15.000 paused"])
        user.press("ArrowLeft", modifiers=CONTROL)
        self.assertEqual(user.seconds(), 70)
        self.browser.run("location.hash = '#t=0.5min'")
        wait_for(lambda: user.seconds() == 30, "the time in the address")

    def test_a_click_selects_and_the_camera_follows_orbits_pans_and_zooms(self):
        user = self.user
        x, y, width = crate_in(self.scene())
        self.assertAlmostEqual(x, 320 - 5 * 27.5, delta=6)  # 200 / (20 tan 20°) pixels a metre
        user.drag((300, 100), (330, 100), (360, 100), button="right")
        self.assertGreater(crate_in(self.scene())[0], x + 5)
        user.press("0")
        user.wheel((x, y), 2)
        self.assertAlmostEqual(crate_in(self.scene())[2], width / 0.82 ** 2, delta=8)
        user.press("0")
        user.drag((20, 100), (320, 100), (620, 100))  # half a turn
        self.assertAlmostEqual(crate_in(self.scene())[0], 640 - x, delta=6)
        user.click((640 - x, y))
        self.assertEqual(user.status()[1:], ["Left"])
        user.click("Follow")
        user.click("Close the inspector")
        self.assertAlmostEqual(crate_in(self.scene())[0], 320, delta=8)

    def test_a_menu_has_the_viewpoints_and_covers_what_is_under_it(self):
        user = self.user
        user.click("Cameras")
        user.click(PLAY)
        self.assertIn("paused", user.status()[0])
        user.click("Cameras")
        user.click("Above")
        self.assertAlmostEqual(crate_in(self.scene())[0], 320 - 5 * 19, delta=8)

    def test_objects_are_listed_scrolled_and_found_in_any_script(self):
        user = self.user
        user.click(OBJECTS)
        user.wheel(user.find("Mover"), -30)
        user.click("P39")
        self.assertEqual(user.status()[1:], ["P39"])
        user.press("/", *"кран", "Enter")
        self.assertEqual(user.status(), ["0:00.000 paused", "Кран <b>"])
        self.assertEqual(self.browser.run("document.querySelector('b')"), None)

    def test_the_gantt_chart_and_the_charts_scrub(self):
        user = self.user
        user.click(GANTT)
        user.click((self.at(55)[0], user.find("Mover")[1]))
        self.assertEqual((round(user.seconds()), user.status()[1]), (55, "Mover"))
        user.press("Escape", "c")
        user.click(self.at(20, up=60))
        self.assertEqual((round(user.seconds()), user.status()[1:]), (20, []))

    def test_tab_reaches_the_controls_and_none_saves_a_file(self):
        user = self.user
        user.click((320, 60))
        user.press("Tab", "Tab", "Enter")
        self.assertTrue(user.is_on(GANTT))
        self.assertEqual([name for name in user.controls() if "Save" in name], [])

    def test_at_rest_nothing_runs_and_playing_starts_from_where_it_was(self):
        self.user.settle()
        count = """new Promise(resolve => {
            const request = requestAnimationFrame, start = performance.now();
            let frames = 0;
            window.requestAnimationFrame = then => (frames++, request(then));
            setTimeout(() => { window.requestAnimationFrame = request; resolve(frames); }, 1500);
        })"""
        wait_for(lambda: self.browser.run(count) == 0, "the page to rest")
        first = self.browser.run("""new Promise(resolve => {
            dispatchEvent(new KeyboardEvent("keydown", {key: " "}));
            requestAnimationFrame(() => resolve(document.getElementById("interface").ariaLabel));
        })""")
        self.assertIn("| 0:00 playing |", first)

    def test_a_lost_context_is_announced_and_the_picture_comes_back(self):
        before = self.scene()
        message = "document.getElementById('message').textContent"
        self.browser.run("""(window.loser = document.getElementById("picture").getContext("webgl2")
            .getExtension("WEBGL_lose_context")).loseContext()""")
        wait_for(lambda: "3D picture" in self.browser.run(message), "the message")
        self.browser.run("loser.restoreContext()")
        wait_for(lambda: not self.browser.run(message), "the context")
        self.assertEqual(difference(self.scene(), before), 0)


class Phone(PageCase):
    screen = (360, 640, 2, True)

    def test_every_control_is_on_the_screen_and_fits_a_finger(self):
        for panel in (None, OBJECTS, GANTT, "Errors", "Cameras"):
            if panel:
                self.user.tap(panel)
            for name, (x, _, width, height) in self.user.controls().items():
                self.assertTrue(0 <= x and x + width <= 360, name)
                self.assertGreaterEqual(min(width, height), 36 if "Name" in name else 44, name)

    def test_a_finger_plays_and_scrubs_and_a_tap_finds_a_pin(self):
        user = self.user
        user.swipe(self.at(40), self.at(50), self.at(85))
        self.assertAlmostEqual(user.seconds(), 85, delta=0.5)
        user.tap(self.at(42))
        self.assertEqual(user.seconds(), 40)
        user.tap("Jump to a time")
        user.press(*"12", "Enter")
        self.assertEqual(user.seconds(), 12)
        user.tap("More")
        user.tap("Next event")
        self.assertEqual(user.seconds(), 40)
        user.tap(PLAY)
        self.assertIn("playing", user.status()[0])

    def test_one_finger_orbits_two_pan_and_zoom_and_a_tap_selects(self):
        user = self.user
        x, y, width = crate_in(self.scene())
        self.assertAlmostEqual(x, 180 - 5 * 24.7, delta=6)  # 180 / (20 tan 20°) pixels a metre
        user.touch([(x - 20, y), (x + 20, y)], [(x + 30, y + 50), (x + 70, y + 50)])
        moved = crate_in(self.scene())
        self.assertAlmostEqual(moved[1], y + 50, delta=8)
        self.assertEqual(user.status()[1:], [])
        user.press("0")
        user.touch(*([(x, y - gap), (x, y + gap)] for gap in (40, 45, 50, 55, 60)))
        self.assertAlmostEqual(crate_in(self.scene())[2], 1.5 * width, delta=8)
        user.press("0")
        for _ in range(2):
            user.swipe((30, 420), (180, 420), (330, 420))
        self.assertAlmostEqual(crate_in(self.scene())[0], 360 - x, delta=6)
        user.tap((360 - x, y))
        self.assertEqual(user.status()[1:], ["Left"])
        self.assertIn("Follow", user.controls())

    def test_a_drag_scrolls_a_list_and_selects_nothing(self):
        user = self.user
        user.tap(OBJECTS)
        x, y = user.find("Left")
        user.swipe((x, y), (x, y - 100), (x, y - 7 * 44))
        self.assertEqual((user.status()[1:], "Left" in user.controls()), ([], False))
        user.tap((x, y))
        self.assertEqual(user.status()[1:], ["P5"])
        self.assertIn("Close the inspector", user.controls())


class Waiting(PageCase):
    screen = (320, 240)

    def test_a_long_seek_shows_its_progress_and_yields_to_a_key(self):
        self.browser.run(loader(GROUT))
        self.user.press("End")
        self.assertEqual(self.user.status()[1:], ["simulating"])
        self.user.press("Home")
        self.assertEqual(self.user.status(), ["0:00.000 paused"])

    def test_a_live_trace_waits_for_its_model_and_scrubs_back_meanwhile(self):
        user = self.user
        self.browser.run("siteplay.open({traces: [{name: 'model'}]})")
        self.browser.run(f"siteplay.feed({json.dumps(SITE)})")
        user.click("Go live")
        self.assertEqual(user.seconds(), 100)
        self.browser.run("siteplay.feed('TIME 130;')")
        self.assertEqual(user.seconds(), 130)
        user.press("PageUp")
        self.browser.run("siteplay.feed('TIME 160;')")
        self.assertEqual(user.status(), ["1:10.000 paused"])


class Notebook(Case):
    def test_in_a_frame_the_wheel_scrolls_the_notebook_until_the_player_is_clicked(self):
        self.siteplay("export", self.write("site.vtf", SITE.replace("Nothing", "Post")),
                      "-o", "site.html")
        notebook = self.write("notebook.html", """<body style="margin: 0; height: 2000px">
            <iframe src="site.html#t=0&quality=low" sandbox="allow-scripts"
                    style="border: 0; width: 640px; height: 400px"></iframe>""")
        browser = self.enterContext(Browser(size=(640, 400)))
        user = PageUser(browser)
        scene = (0, 45, 640, 300)  # under the toolbar, whose count of problems is red too
        browser.visit(notebook)
        x, y, width = wait_for(lambda: crate_in(user.look().crop(scene)), "the picture")
        y += scene[1]
        user.wheel((x, y), -1)
        wait_for(lambda: browser.run("scrollY") > 0, "the notebook to scroll")
        wait_for(lambda: browser.run("scrollTo(0, 0), scrollY") == 0, "the notebook's top")
        self.assertEqual(crate_in(user.look().crop(scene))[2], width)
        user.click((500, 100))
        user.wheel((x, y), 3)
        wait_for(lambda: crate_in(user.look().crop(scene))[2] > 1.5 * width, "the zoom")
        self.assertEqual(browser.run("scrollY"), 0)
