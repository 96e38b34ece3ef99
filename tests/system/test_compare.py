"""Several runs at once: the report, and the panes of `render`, the window and the page."""
import csv
import io
import json
import re
import subprocess
import sys

from browser import Browser
from desktop import WIDTH, DesktopCase
from harness import ROOT, Case, difference, needs_simpy, wait_for
from page_user import PageUser

# T2 waits 2 min for the pit, which is then busy for 4 of the 10 min.
SLOW = """UNITS TIME min; CLASS Truck dump-truck;
NODE Pit; NODE Dump; NODE Bend; ROAD Pit Bend; ROAD Bend Dump; STATION Pit LOAD;
TIME 0; CREATE T1 Truck; GO T1 Pit 0; SERVE T1 Pit 2 VOLUME 12; STATE T1 loading;
        CREATE T2 Truck; GO T2 Pit 0; STATE T2 queueing; STAT Cost 100 UNIT "$";
TIME 2; STATE T1 hauling; SERVE T2 Pit 2 VOLUME 12; STATE T2 loading;
TIME 4; STATE T2 hauling;
TIME 5; DESTROY T1;
TIME 10; STAT Cost 250 UNIT "$"; END NOW;
"""
# In seconds and feet: one truck, which waits for nothing, and 6 min in all.
FAST = """UNITS LENGTH ft; CLASS Truck dump-truck; CLASS Van box;
NODE Pit; NODE Wash; ROAD Pit Wash; STATION Pit LOAD; STATION Wash;
TIME 0; CREATE T1 Truck; GO T1 Pit 0; SERVE T1 Pit 90 VOLUME 100; STATE T1 loading;
        CREATE V Van; STATE V parked;
TIME 90; STATE T1 hauling; STAT Cost 200 UNIT "$"; STAT Fuel 7;
TIME 360; END NOW;
"""
CLASH = """CLASS Cart box SIZE (2,2,2); CLASS Post box SIZE (1,2,1); CLEARANCE Cart Post 2;
CREATE A Cart; PLACE A AT (0,0,0); CREATE P Post; PLACE P AT (50,0,3);
TIME 0; SLIDE A (100,0,0) 10;
TIME 20; PLACE P AT (50,0,33);
"""
CRATES = """CLASS Crate box SIZE (2,2,2) COLOR {color}; CAMERA (0,6,20) (0,1,0);
TIME {start}; CREATE Fixed Crate; PLACE Fixed AT (0,0,0); LABEL Fixed "here"; STAT Done 0;
CREATE {name} Crate; PLACE {name} AT (-5,0,-4); SLIDE {name} (10,0,0) {length};
FUZZYOBJECT Spray; ATTACH Spray {name} (0,2,0); SETVELOCITY Spray SPHERE (0,4,0) 1;
SETSIZE Spray 0.2; SETLIFE Spray 1; SETRATE Spray 100;
TIME {middle}; STAT Done {length};
TIME {end};
"""


def crates(name="Mover", color="red", length=10, start=0):
    return CRATES.format(name=name, color=color, length=length, start=start,
                         middle=start + length / 2, end=start + length)


class Report(Case):
    def rows(self, *arguments, **how):
        report = json.loads(self.siteplay("report", "--json", *arguments, **how).stdout)
        return {(row["section"], row["subject"], row["figure"], row["unit"]):
                row["values"] + row["differences"] for row in report["rows"]}

    def test_runs_that_differ_in_units_length_classes_and_nodes(self):
        rows = self.rows(self.write("slow.vtf", SLOW), self.write("fast.vtf", FAST))
        for key, wanted in {
            ("run", "", "duration", "min"): [10, 6, -4],
            ("objects", "Truck", "", ""): [2, 1, -1],
            ("timeInState", "Truck", "hauling", "min"): [3 + 6, 4.5, -4.5],
            ("timeInState", "Truck", "queueing", "min"): [2, 0, -2],
            ("timeInState", "Van", "parked", "min"): [None, 6, None],
            ("shareOfTime", "Truck", "hauling", ""): [9 / 15, 0.75, 0.15],
            ("stations", "Pit", "served", ""): [2, 1, -1],
            ("stations", "Pit", "mean wait", "min"): [1, 0, -1],
            ("stations", "Pit", "utilisation", ""): [0.4, 0.25, -0.15],
            ("stations", "Wash", "served", ""): [None, 0, None],
            ("stats", "Cost", "", "$"): [250, 200, -50],
            ("stats", "Fuel", "", ""): [None, 7, None],
        }.items():
            self.assertEqual([value and round(value, 9) for value in rows[key]], wanted, key)
        self.assertNotIn("Bend", [subject for _, subject, _, _ in rows])

    def test_earthworks_are_in_the_first_runs_unit(self):
        cut = """CUT Pit BOX (0,-2,0) (10,0,10); EMBANK Bank BOX (30,0,0) (40,1,10);
                 TIME 0; TRANSFER 50 10 FROM Pit INTO Bank; TIME 20;"""
        rows = self.rows(self.write("m.vtf", cut), self.write("ft.vtf", "UNITS LENGTH ft;" + cut))
        metric, imperial, _ = rows["earthworks", "Pit", "done", "m³"]
        self.assertAlmostEqual(metric, 50)
        self.assertAlmostEqual(imperial, 50 * 0.3048 ** 3)

    @needs_simpy
    def test_it_gives_a_models_own_figures(self):
        models = [subprocess.run([sys.executable, ROOT / "traces/earthmoving.py", "--minutes", "40",
                                  "--trucks", trucks], capture_output=True, text=True, check=True)
                  for trucks in "25"]
        rows = self.rows(*(self.write(f"{i}.vtf", run.stdout) for i, run in enumerate(models)))
        for i, run in enumerate(models):
            loads, minutes = re.match(r"(\d+) loads in ([\d.]+)", run.stderr).groups()
            shares = [float(share) / 100 for share in re.findall(r"loading ([\d.]+)", run.stderr)]
            self.assertEqual(rows["stats", "Tipped", "", "t"][i], 18 * int(loads))
            self.assertAlmostEqual(rows["timeInState", "Excavator", "loading", "min"][i],
                                   sum(shares) * float(minutes), delta=0.005)

    def test_a_wait_that_rounding_makes_is_none(self):
        trace = ("CLASS Truck dump-truck; NODE A; NODE B; STATION B; CREATE T Truck; TIME 0;"
                 "GO T A 0; TIME 1.0000000004; GO T B 60.0000000004;"
                 "TIME 61.0000000008; SERVE T B 30;")
        rows = self.rows("-", stdin=trace)
        self.assertEqual(rows["stations", "B", "mean wait", "s"], [0])
        self.assertEqual(rows["timeInState", "Truck", "waiting", "s"], [0])

    def test_findings_are_counted_with_clashes(self):
        rows = self.rows(self.write("clash.vtf", CLASH), self.write("clean.vtf", crates()))
        self.assertEqual({key[1:3]: row for key, row in rows.items() if key[0] == "findings"},
                         {("all", ""): [2, 0, -2], ("jump", ""): [1, 0, -1],
                          ("clearance", ""): [1, 0, -1], ("clearance", "A and P"): [1, 0, -1]})

    def test_a_log_is_a_run(self):
        log = "time_min,truck,event,location\n0,T1,load,Pit\n3,T1,haul,Pit\n8,T1,tip,Dump\n"
        rows = self.rows(self.write("slow.vtf", SLOW), self.write("log.csv", log), "-",
                         "--serve", "load=LOAD", stdin=log.replace("\n3,", "\n4,"))
        self.assertEqual(rows["stations", "Pit", "utilisation", ""][:3], [0.4, 3 / 8, 4 / 8])

    def test_text_and_csv_give_the_same(self):
        traces = self.write("a/run.vtf", SLOW), self.write("b/run.vtf", FAST)
        heading, *lines = csv.reader(io.StringIO(self.siteplay("report", "--csv", *traces).stdout))
        self.assertEqual(heading[4:], ["a/run.vtf", "b/run.vtf", "b/run.vtf - a/run.vtf"])
        self.assertEqual({tuple(line[:4]): [float(cell) if cell else None for cell in line[4:]]
                          for line in lines}, self.rows(*traces))
        text = self.siteplay("report", *traces).stdout
        self.assertRegex(text, r"Truck: hauling \(min\) +9 +4.5 +-4.5 \(-50.0%\)\n")
        self.assertRegex(text, r"Pit: utilisation +40.0% +25.0% +-15.0 points\n")

    def test_names_stay_text_in_a_spreadsheet(self):
        names = ["=1+1", "+A1", "-2", "@SUM(A1)", "\t=1", 'a,"b"']
        self.write("=run.vtf", "".join(f"STAT '{name}' -3 UNIT '=u';" for name in names))
        table = self.siteplay("report", "--csv", "=run.vtf").stdout
        heading, *lines = csv.reader(io.StringIO(table))
        self.assertEqual(heading[4], "'=run.vtf")
        self.assertEqual([line[1:] for line in lines if line[0] == "stats"],
                         [[name if name[0] == "a" else "'" + name, "", "'=u", "-3"]
                          for name in names])

    def test_a_report_takes_more_runs_than_a_picture(self):
        traces = [self.write(f"{n}.vtf", f"STAT Loads {n * n};") for n in range(1, 7)]
        self.assertEqual(self.rows(*traces)["stats", "Loads", "", ""],
                         [1, 4, 9, 16, 25, 36, 3, 8, 15, 24, 35])
        self.assertRegex(self.siteplay("report", *traces).stdout, r"Loads .* 36 +\+35 ")

    def test_errors_fail_but_leave_the_table_and_a_missing_file_leaves_none(self):
        good = self.write("good.vtf", SLOW)
        rows = self.rows(good, self.write("bad.vtf", "MOOVE;" + crates()), status=1)
        self.assertEqual(rows["stats", "Done", "", ""][1], 10)
        self.assertEqual(self.siteplay("report", good, "none.vtf", status=1).stdout, "")

    def test_what_is_refused(self):
        trace = self.write("a.vtf", crates())
        for command in (["play"], ["render", "-o", "x.png"], ["export", "-o", "x.html"]):
            self.assertIn("at most four", self.siteplay(*command, *[trace] * 5, status=2).stderr)
        for words, reason in ((["export", trace, trace, "--at", 1, "-o", "x.obj"], "only a page"),
                              (["report", "-", "-"], "only one trace can come from standard"),
                              (["play", trace, trace, "--record", "x.vtf"], "for one trace"),
                              (["report", trace, "--csv", "--json"], "not both"),
                              (["rendr", trace], "not a command")):
            self.assertIn(reason, self.siteplay(*words, status=2).stderr)
        second = self.write("b.png", crates())
        self.siteplay("render", trace, second, "--at", 1, "-o", second, status=1)
        self.assertEqual(second.read_text(), crates())


class Pictures(Case):
    def assert_pane(self, whole, corner, alone):
        box = (*corner, corner[0] + alone.width, corner[1] + alone.height)
        self.assertEqual(whole.crop(box).tobytes(), alone.tobytes())

    def test_each_pane_is_what_its_trace_gives_alone(self):
        pit = "EXCAVATE BOX (2,-1,2) (6,0,6);"
        runs = [(self.write("a.vtf", crates()), 7),
                (self.write("short.vtf", crates(color="blue", length=4)), 4),
                (self.write("later.vtf", crates(length=20, start=1000)), 1007),
                (self.write("pit.vtf", pit + crates(color="green", length=30)), 7)]
        whole = self.still(runs[0][0], 7, *(trace for trace, _ in runs[1:]), "--overlay", "none")
        for i, (trace, at) in enumerate(runs):
            self.assert_pane(whole, (i % 2 * 160, i // 2 * 90),
                             self.still(trace, at, "--overlay", "none", size="160x90"))

    def test_panes_have_their_labels_under_titles_and_over_one_chart(self):
        first, second = self.write("a.vtf", crates()), self.write("b.vtf", crates(length=20))
        whole = self.still(first, 15, second, size="642x400")
        title, chart = 21, 105
        for left, trace, at in (0, first, 10), (322, second, 15):
            self.assert_pane(whole, (left, title),
                             self.still(trace, at, size=f"320x{400 - title - chart}"))
        plot = {color for _, color in whole.crop((60, 330, 642, 400)).getcolors(1 << 16)}
        self.assertLessEqual({(0x62, 0xB6, 0xFF), (0xFF, 0x96, 0x45)}, plot)

    def test_a_video_spans_the_longest_run_and_its_frames_are_the_stills(self):
        first, second = self.write("a.vtf", crates(length=2)), self.write("b.vtf", crates(length=4))
        stream = self.siteplay("render", first, second, "-o", "-", "--fps", 1, "--size", "320x180",
                               binary=True).stdout
        self.assertEqual(stream.count(b"P6\n320 180\n"), 4)
        self.assertTrue(stream.endswith(self.still(first, 3, second).tobytes()))


class Window(DesktopCase):
    def open_two(self):
        self.first = self.write("a.vtf", crates().replace("STAT", "# STAT"))
        self.second = self.write("b.vtf", crates("Other", "blue", 20).replace("STAT", "# STAT"))
        return self.open_whole(self.first, self.second)

    def test_a_click_selects_in_its_own_pane_and_the_clock_spans_both(self):
        window = self.open_two()
        window.press("End")
        window.expect(r"a.vtf, run 1 of 2 \| 0:20.000 ended")
        window.click(WIDTH * 3 / 4, 190)
        window.expect(r"b.vtf, run 2 of 2 \| 0:20.000 ended \| Fixed \|")
        window.press("shift+n")
        window.expect(r"run 1 of 2 \| 0:20.000 ended \| Fixed \|")

    def test_the_one_camera_follows_an_object_that_only_the_second_run_has(self):
        window = self.open_two()
        window.enter("j15")
        window.press("shift+n")
        window.enter("/Other")
        window.expect(r"run 2 of 2 \| 0:15.000 paused \| Other \|")
        window.press("f")
        camera = window.copied("ctrl+shift+c")
        target = re.findall(r"\(([^)]*)\)", camera)[1]
        self.assertEqual([round(float(part), 1) for part in target.split(",")], [2.5, 1, -4])

    def test_the_panes_show_what_render_gives_and_one_file_reloads(self):
        window = self.open_two()
        window.enter("bj15")
        window.expect("0:15.000 paused")
        for left, trace, at in (0, self.first, 10), (321, self.second, 15):
            wanted = self.still(trace, at, "--quality", "low", "--overlay", "none", size="319x248")
            wait_for(lambda: window.region((left, 66, left + 319, 314)).tobytes()
                     == wanted.tobytes(), "a pane")
        self.second.write_text(crates(length=30))
        wait_for(lambda: window.press("End") or "0:30.000" in window.title(), "the reload")


class Page(Case):
    def test_it_has_the_panes_and_the_reports_table(self):
        traces = (self.write("a.vtf", crates()),
                  self.write("b.vtf", "CAMERA (0,6,20) (0,1,0);" + CLASH))
        self.siteplay("export", *traces, "-o", "runs.html", "--at", 15)
        browser = self.enterContext(Browser())
        user = PageUser(browser)
        user.use_screen(700, 800)
        browser.open(self.folder / "runs.html", "#quality=low")
        user.press("c")  # closes the charts
        user.click("b.vtf")
        browser.run("document.getElementById('interface').style.opacity = 0")
        self.assertTrue(user.is_on("b.vtf"))
        self.assertEqual(user.status(), ["0:15.000 paused"])
        for name, trace, at in ("a.vtf", traces[0], 10), ("b.vtf", traces[1], 15):
            x, y, width, height = map(round, user.controls()[name])
            alone = self.still(trace, at, "--quality", "low", "--overlay", "none", size="700x310")
            pane = user.look().crop((x, y + height, x + width, y + height + 310))
            self.assertLess(difference(pane, alone), 2, name)
        user.click("The figures of a study")
        rows = wait_for(lambda: [row.split() for row in user.controls() if "\na.vtf: " in row],
                        "the table")
        printed = self.siteplay("report", *traces).stdout.splitlines()[1:]
        self.assertEqual([[word for word in row if not word.endswith(".vtf:")] for row in rows],
                         [line.split() for line in printed if line.startswith("  ")])
        self.assertEqual(browser.complaints, [])
