"""The real window, driven as a user would drive it."""
import signal
import subprocess

from PIL import ImageChops

from desktop import HEIGHT, PIN_Y, SCENE, WIDTH, DesktopCase, on_track
from harness import PATIENCE, difference, wait_for

# From this camera a metre at z = 0 is 200 / (20 tan 20°) = 27.5 pixels, and (0,1,0) is mid-window.
OPENING = """CLASS Crate box SIZE (2,2,2) COLOR red;
CAMERA (0,1,20) (0,1,0);
TIME 0; CREATE Left Crate; PLACE Left AT (-8,0,0);
"""
SITE = OPENING + """CREATE Mover Crate; PLACE Mover AT (-4,0,-4); SLIDE Mover (12,0,0) 39;
FUZZYOBJECT Spray; ATTACH Spray Mover (0,2,0); SETVELOCITY Spray SPHERE (0,4,0) 1;
SETSIZE Spray 0.2; SETLIFE Spray 1; SETRATE Spray 100;
TIME 20; CREATE Late Crate; PLACE Late AT (-3,0,0);
TIME 39;
"""
LEFT, LATE, SKY = (100, 200), (238, 200), (150, 60)
INSPECTOR = (WIDTH - 280, 125, WIDTH - 16, 165)


class DefaultQuality(DesktopCase):
    quality = ()

    def test_after_playing_and_dragging_the_picture_is_what_render_gives(self):
        trace = self.write("site.vtf", SITE)
        window = self.play(trace, "--at", 20, "--speed", 0.25)
        window.expect(r"0:(2[1-9]|3\d) playing")
        window.press("space")
        self.expect_scene(window, trace, window.seconds("paused"))
        moves = [word for step in range(90, 29, -1) for word in window.to(*on_track(step / 100))]
        window.xdotool(*window.to(*on_track(0.9)), "mousedown", 1, *moves, "mouseup", 1,
                       *window.to(1, 1))
        window.expect("0:11.700 paused")
        self.expect_scene(window, trace, 11.7)


class Files(DesktopCase):
    def test_dragging_the_timeline_shows_what_render_gives(self):
        trace = self.write("site.vtf", SITE)
        window = self.open_whole(trace)
        window.drag(on_track(0.9), on_track(0.3))
        window.expect("0:11.700 paused")
        self.expect_scene(window, trace, 11.7)

    def test_keys_that_come_faster_than_pictures_all_count(self):
        window = self.open_whole(self.write("site.vtf", SITE))
        window.press("Right", "Right", "shift+Left", "period", "period", "period", "period",
                     "comma", "bracketright", "bracketright", "bracketleft")
        window.expect("0:09.100 paused 2×")
        window.press("ctrl+Right")
        window.expect("0:20.000 paused")
        window.enter("j0:31.5")
        window.expect("0:31.500 paused")
        window.press("End")
        window.expect("0:39.000 ended")
        window.press(*["bracketleft"] * 10, "space")
        window.expect("0:00 playing 1/64×")

    def test_keys_work_on_other_layouts(self):
        self.addCleanup(subprocess.run, ["setxkbmap", "-display", self.display, "us"])
        window = self.open_whole(self.write("site.vtf", SITE))
        window.press("Right")  # the virtual keyboard takes a layout only once it has been used
        for layout, keys, title in [("de", ["ISO_Level3_Shift+18"], "0:05.000 paused 2×"),
                                    ("fr", ["shift+59"] * 3, "0:05.200 paused 2×"),
                                    ("ru", ["35"], "0:05.200 paused 4×")]:
            subprocess.run(["setxkbmap", "-display", self.display, layout], check=True)
            window.press(*keys)
            window.expect(title)

    def test_it_takes_keys_while_it_simulates_and_then_shows_what_a_seek_shows(self):
        trace = self.write("paste.vtf", OPENING + """FUZZYOBJECT Grout; PLACE Grout AT (0,3,0);
            PASTE Grout; SETSIZE Grout 0.3; SETLIFE Grout 2; SETRATE Grout 50; TIME 1e7;""")
        window = self.play(trace, "--paused", "--at", 1e6)
        window.expect("simulating")
        window.enter("j3")
        window.expect(r"0:03.000 paused(?!.*simulating)")
        self.expect_scene(window, trace, 3)

    def test_pausing_a_fast_forward_shows_what_a_seek_shows(self):
        trace = self.write("long.vtf", SITE + "ROTATE Mover HOR 1e7 1e8; TIME 1e8;")
        window = self.play(trace, "--speed", 100000)
        window.expect(r"\dd .* playing 100 000×")
        window.press("space")
        days = int(window.expect(r"(\d+)d [\d:.]+ paused")[1])
        hours, minutes, seconds = window.expect(r"d (\d+):(\d+):([\d.]+)").groups()
        at = ((days * 24 + int(hours)) * 60 + int(minutes)) * 60 + float(seconds)
        self.expect_scene(window, trace, f"{at:.3f}")

    def test_the_scene_is_not_drawn_again_for_the_interface(self):
        window = self.play(self.write("site.vtf", SITE), "--paused", "--at", 39, "--stats",
                           stderr=subprocess.PIPE)
        window.expect("ended")
        window.press("t", "g", "bracketright")
        window.expect("2×")
        window.press("ctrl+q")
        report = window.process.communicate(timeout=PATIENCE)[1].decode()
        self.assertRegex(report, r"scene .* [123] times")
        self.assertRegex(report, r"renderer: \w.*, OpenGL \d")

    def test_a_narrow_window_has_a_menu_for_what_its_bars_leave_out(self):
        window = self.open_whole(self.write("site.vtf", SITE), "--size", "360x480")
        window.click(12 + 336 * 2 / 3, 480 - 62)  # the timeline has the whole width
        window.expect("0:26.000 paused")
        window.click(340, 19)
        window.click(200, 46 + 6.5 * 28)  # the menu's seventh row
        window.expect("measuring")

    def test_picking_and_the_inspector_after_a_rewind_past_creation(self):
        window = self.play(self.write("site.vtf", SITE), "--paused", "--at", 30)
        window.expect("0:30.000 paused")
        window.click(*LEFT)
        window.expect(r"\| Left \|")
        window.click(*SKY)
        window.expect(r"paused \| siteplay")
        window.click(*LATE)
        window.expect(r"\| Late \|")
        present = window.region(INSPECTOR)
        window.click(*on_track(0.1))
        window.expect(r"0:03.900 paused \| Late \(absent\)")
        wait_for(lambda: difference(window.region(INSPECTOR), present) > 1, "it to empty")
        window.enter("j30")
        window.expect(r"0:30.000 paused \| Late \|")
        wait_for(lambda: difference(window.region(INSPECTOR), present) == 0, "it to fill again")

    def test_water_is_found_in_the_tree_and_its_rows_follow_the_playhead(self):
        trace = self.write("site.vtf", SITE + "CONTAINER Pit POND (0,0,9); FILL Pit 2 20; TIME 60;")
        window = self.play(trace, "--paused", "--at", 45)
        window.expect("0:45.000 paused")
        window.enter("/water")
        window.expect(r"\| water \|")
        filling = window.region(INSPECTOR)
        window.enter("j55")
        window.expect(r"0:55.000 paused \| water \|")
        wait_for(lambda: difference(window.region(INSPECTOR), filling) > 0, "the rows to change")
        window.enter("j5")
        window.expect(r"water \(absent\)")

    def test_the_tree_is_searched_and_names_stay_text(self):
        trace = self.write("site.vtf", SITE + 'CREATE "Grúa ##%s" Crate;')
        window = self.play(trace, "--paused", "--at", 39)
        window.expect("ended")
        window.enter("/##%S")
        window.expect(r"\| Grúa ##%s \|")

    def test_a_click_on_the_red_sign_selects_the_node_with_the_queue(self):
        trucks = "".join(f"CREATE T{i} Truck; GO T{i} Pit 0;" for i in range(12))
        trace = self.write("mine.vtf", "CLASS Truck dump-truck; NODE Pit (0,0,0); STATION Pit;"
                                       "NODE Dump (9000,0,0); ROAD Pit Dump; TIME 0;"
                                       f"{trucks} TIME 60;")
        red, green, _ = self.rendered(trace, 30).split()
        left, top, right, bottom = ImageChops.subtract(red, green, offset=-190).getbbox()
        window = self.play(trace, "--paused", "--at", 30)
        window.expect("0:30.000 paused")
        window.click((left + right) / 2, (top + bottom) / 2)
        window.expect(r"\| Pit \|")

    def test_a_loop_dragged_on_the_timeline_repeats(self):
        window = self.open_whole(self.write("site.vtf", SITE), "--speed", 8)
        window.xdotool("keydown", "shift")
        window.drag(on_track(20 / 39), on_track(26 / 39))
        window.xdotool("keyup", "shift")
        window.press("space")
        seen = []

        def wrapped():
            seen.append(window.seconds("playing"))
            return len(seen) > 1 and seen[-1] < seen[-2]
        wait_for(wrapped, "the loop to wrap")
        self.assertTrue(all(20 <= time <= 26 for time in seen if time > 0), seen)

    def test_a_click_on_a_gantt_bar_goes_to_that_moment_and_object(self):
        states = "STATE Left idle; CREATE Other Crate; STATE Other busy; TIME 39;"
        window = self.open_whole(self.write("states.vtf", OPENING + states), "--speed", 0.02)
        window.press("space", "g")
        window.click(*on_track(0.5, SCENE[3] - 16))
        window.expect(r"0:19.500 paused .*\| Other \|")
        window.click(*on_track(0.1, SCENE[3] - 36))
        window.expect(r"0:03.900 paused .*\| Left \|")

    def test_a_tried_rate_shows_what_the_statement_would(self):
        window = self.play(self.write("site.vtf", SITE), "--paused", "--at", 25)
        window.expect("0:25.000 paused")
        window.press("u")
        window.click(14 + 254 * 0.4, 143)  # the slider runs from 10 to 10⁶, so this is 1000
        window.press("F12")
        tried = self.snapshot(1)
        written = self.write("written.vtf", SITE.replace("SETRATE Spray 100", "SETRATE Spray 1000"))
        self.assertEqual(difference(tried, self.rendered(written, 25)), 0)

    def test_a_finding_on_the_timeline_leads_to_its_moment_and_object(self):
        trace = self.write("jump.vtf", OPENING + "PATH Far (90,0,0) (99,0,0);"
                           "TIME 13.02; MOVE Left Far 5; TIME 39;")
        window = self.open_whole(trace, stderr=subprocess.DEVNULL)
        window.click(*on_track(1 / 3 + 0.005, PIN_Y))
        window.expect(r"0:13.020 paused \| Left \|")

    def test_a_changed_file_reloads_with_the_time_and_camera_kept(self):
        trace = self.write("site.vtf", SITE)
        window = self.play(trace, "--paused", "--at", 25)
        window.expect("0:25.000 paused")
        window.click(*LEFT)
        window.drag((250, 100), (330, 130))
        window.click(*on_track(0.7))
        window.press("F12")
        before = self.snapshot(1)
        self.assertGreater(difference(before, self.rendered(trace, 27.3)), 1)
        trace.write_text(SITE.replace("Left", "Renamed"))
        window.expect(r"0:27.300 paused \| Left \(absent\)")
        window.press("F12")
        after = self.snapshot(2)
        self.assertEqual(difference(before, after), 0)

    def test_f12_saves_what_render_draws_whatever_text_came_before(self):
        trace = self.write("text.vtf", OPENING + 'STATE Left работа; STAT Hauled 3 UNIT "m³";'
                           'LABEL Left "挖掘机 Grúa"; TIME 5; LABEL Left "Кран"; CAPTION "掘"; TIME 9;')
        window = self.open_whole(trace)
        window.press("F12", "Right", "F12")
        saved = self.snapshot(2)
        wanted = self.rendered(trace, 5, "--overlay", "labels,legend,stats,caption")
        self.assertEqual(difference(saved, wanted), 0)

    def test_the_exit_status_tells_of_errors(self):
        for text, status in [(OPENING + "TIME 0.1;", 0), (OPENING + "WOBBLE; TIME 0.1;", 1)]:
            self.siteplay(self.write("short.vtf", text), "--quit-at-end", "--size", "200x150",
                          env={"DISPLAY": self.display}, status=status)

    def test_no_display_and_too_old_a_gl_get_one_message(self):
        trace = self.write("site.vtf", SITE)
        for env, words in [({"DISPLAY": ""}, "no display"),
                           ({"DISPLAY": self.display, "MESA_GL_VERSION_OVERRIDE": "2.1"}, "3.3")]:
            lines = self.siteplay(trace, env=env, status=1).stderr.splitlines()
            self.assertEqual(len(lines), 1, lines)
            self.assertIn(words, lines[0])


class Pipes(DesktopCase):
    def pipe(self, *arguments):
        window = self.play("-", *arguments, stdin=subprocess.PIPE, bufsize=0)
        return window, lambda text: window.process.stdin.write(text.encode())

    def test_it_waits_scrubs_and_returns_to_the_live_edge(self):
        window, send = self.pipe("--speed", 600)
        window.expect("waiting")
        send(SITE + "TIME 10")
        window.expect("0:39.000 waiting")
        window.press("space")
        window.drag(on_track(0.9), on_track(0.3))
        window.expect("0:11.700 paused")
        send("0; TIME 200;")
        self.expect_scene(window, self.write("site.vtf", SITE), 11.7)
        window.press("End")
        window.expect("3:20.000 live")
        send("TIME 3000;")
        window.expect("50:00.000 live")
        window.process.stdin.close()
        window.expect("50:00.000 ended")

    def test_a_time_past_what_has_come_is_waited_for(self):
        window, send = self.pipe("--paused", "--at", 2)
        send("UNITS TIME min; TIME 0; TIME 1;")
        window.expect("1:00.000 waiting")
        send("TIME 5;")
        window.expect("2:00.000 paused")

    def test_a_recording_survives_a_kill_and_replays_the_same(self):
        window, send = self.pipe("--record", "kept.vtf", "--paused", "--at", 25)
        send(SITE + "TIME 4")
        window.expect("0:25.000 paused")
        window.press("F12")
        live = self.snapshot(1)
        window.process.kill()
        self.assertEqual((self.folder / "kept.vtf").read_text(), SITE + "TIME 4")
        replay = self.still("kept.vtf", 25, "--quality", "low", size=f"{WIDTH}x{HEIGHT}", status=1)
        self.assertEqual(difference(live, replay), 0)

    def test_it_exits_while_the_pipe_is_open_in_mid_statement(self):
        for way in [signal.SIGINT, signal.SIGTERM, "ctrl+q"]:
            window, send = self.pipe()
            send("TIME 7; CLASS Cra")
            window.expect("0:07.000 waiting")
            (window.press if way == "ctrl+q" else window.process.send_signal)(way)
            self.assertEqual(window.process.wait(PATIENCE), 0)


class DoubleDensity(DesktopCase):
    scale = 2

    def test_the_pointer_falls_rightly_on_the_timeline_and_the_scene(self):
        trace = self.write("site.vtf", SITE)
        window = self.open_whole(trace)
        window.drag(on_track(0.1), on_track(0.8))
        window.expect("0:31.200 paused")
        self.expect_scene(window, trace, 31.2)
        window.click(*LATE)
        window.expect(r"\| Late \|")
