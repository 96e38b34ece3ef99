"""The view that a picture is taken from, and what is written over it."""
from PIL import ImageChops

from harness import Case, difference

CRATE = "CLASS Crate box SIZE (2,2,2) COLOR red; TIME 0; CREATE A Crate; PLACE A AT (0,0,0);"
FRONT = "CAMERA (0,1,20) (0,1,0);"


class Stage(Case):
    def draw(self, statements, *arguments, at=1):
        return self.still(self.write("stage.vtf", CRATE + statements), at, "--quality", "low",
                          *arguments)

    def overlay(self, statements, name):
        """The box that an overlay covers."""
        plain = self.draw(statements, "--overlay", "none")
        return ImageChops.difference(plain, self.draw(statements, "--overlay", name)).getbbox()

    def test_each_script_has_glyphs_of_its_own(self):
        """Were they missing, each would be the same replacement character."""
        pictures = {self.draw(f'LABEL A "{text}";').tobytes() for text in "úКЖ挖掘³\U0010FFFD"}
        self.assertEqual(len(pictures), 7)

    def test_a_label_stands_over_its_object(self):
        left, _, right, bottom = self.overlay(FRONT + 'LABEL A "Crate"; STATE A idle;', "labels")
        self.assertAlmostEqual((left + right) / 2, 160, delta=2)
        self.assertAlmostEqual(bottom, 90 - 90 / (20 * 0.364), delta=2)  # 1 m up; tan 20° = 0.364

    def test_charts_and_the_legend_know_nothing_of_the_future(self):
        past = "STAT Hauled 1; STATE A idle; TIME 2; STAT Hauled 3; STATE A busy; TIME 4;"
        future = "TIME 4.001; STAT Hauled 900; STAT Late 1; STATE A broken; TIME 60;"
        self.assertEqual(difference(self.draw(past, "--overlay", "all", at=4),
                                    self.draw(past + future, "--overlay", "all", at=4)), 0)

    def test_no_class_state_or_stat_is_dropped_in_silence(self):
        """One more changes the picture, be it shown in full, compactly or only counted."""
        entries = {"legend": ["CLASS K{0} box; CREATE O{0} K{0}; STATE O{0} idle;",
                              "STATE A s{0};"],
                   "stats": ["STAT S{0} 1;"]}
        for overlay, entry in [(name, each) for name in entries for each in entries[name]]:
            for count in 6, 40:
                fewer, more = (self.draw(FRONT + "".join(map(entry.format, range(n))),
                                         "--overlay", overlay) for n in (count, count + 1))
                self.assertGreater(difference(fewer, more), 0, (entry, count))

    def test_a_model_far_from_its_origin_is_in_the_middle_of_the_first_view(self):
        corners = "".join(f"v {x + 9000} {y} {z - 7000}\n"
                          for x in (0, 30) for y in (0, 20) for z in (0, 30))
        self.write("far.obj", corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\n"
                                        "f 1 3 7 5\nf 2 6 8 4\n")
        trace = self.write("far.vtf", "CLASS Far far.obj COLOR red; CREATE F Far;"
                                      "PLACE F AT (0,0,0);")
        red, green, _ = self.still(trace, 0, "--quality", "low").split()
        left, top, right, bottom = ImageChops.subtract(red, green, offset=-60).getbbox()
        self.assertAlmostEqual((left + right) / 2, 160, delta=2)
        self.assertAlmostEqual((top + bottom) / 2, 90, delta=2)
        self.assertGreater(bottom - top, 60)

    def test_a_named_view_overrides_the_camera(self):
        named = self.draw("VIEWPOINT Gate (0,1,20) (0,1,0); CAMERA (9,9,9) (0,0,0);",
                          "--view", "Gate")
        self.assertEqual(difference(named, self.draw(FRONT)), 0)

    def test_a_followed_object_stays_in_the_middle(self):
        away = "SLIDE A (900,0,0) 2;"
        asked = self.draw(FRONT + away, "--follow", "A")
        red, green, _ = asked.getpixel((160, 90))
        self.assertGreater(red, 2 * green)
        self.assertEqual(difference(asked, self.draw(away + "FOLLOW A;")), 0)
