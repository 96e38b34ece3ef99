"""The colours of cut and fill and the card of progress, in `render` and in the real window."""
from desktop import HEIGHT, WIDTH, DesktopCase
from harness import difference, wait_for

SITE = """CAMERA (0,30,1) (0,0,0);
CUT Pit BOX (-4,-2,-4) (4,0,4);  EMBANK Pad BOX (40,0,0) (50,1,9);
TIME 0;  TRANSFER 1000 10 FROM Pit;  TIME 20;
"""
MIDDLE = (WIDTH // 2, HEIGHT // 2 - 10)
CARD, SCALE = (12, 12, 150, 70), (WIDTH - 180, HEIGHT - 50, WIDTH - 12, HEIGHT - 12)


class EarthworkViews(DesktopCase):
    def test_render_colours_the_ground_and_each_overlay_can_be_left_out(self):
        trace = self.write("site.vtf", SITE)
        usual = self.rendered(trace, 20, "--cut-fill")
        bare = self.rendered(trace, 20, "--cut-fill", "--overlay", "none")
        wide = self.rendered(trace, 20, "--cut-fill-range", 50, "--overlay", "progress")
        for picture, colour in (usual, (140, 10, 33)), (wide, (255, 214, 92)):
            for got, wanted in zip(picture.getpixel(MIDDLE), colour):
                self.assertAlmostEqual(got, wanted, delta=6)
        for box in CARD, SCALE:
            self.assertGreater(difference(usual.crop(box), bare.crop(box)), 20)
        self.assertEqual(difference(wide.crop(SCALE), bare.crop(SCALE)), 0)
        self.assertEqual(difference(wide.crop(CARD), usual.crop(CARD)), 0)

    def test_a_key_colours_the_window_and_a_click_on_a_row_inspects_it(self):
        trace = self.write("site.vtf", SITE)
        window = self.play(trace, "--at", 20, "--paused", "--size", "760x400")
        window.expect("0:20.000 (paused|ended)")
        window.press("y")
        window.expect("cut and fill")
        wait_for(lambda: window.region((378, 188, 382, 192)).getpixel((0, 0))[1] < 20, "dark red")
        window.click(60, 38 + 12 + 29 + 26 + 10)
        window.expect(r"\| Pad \| siteplay")
        window.press("y")
        window.expect(r"(paused|ended) \| Pad")
