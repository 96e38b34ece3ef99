"""GPS tracks, from GPX and from CSV in longitude and latitude."""
import shutil

from harness import Case
from survey_files import EXAMPLE, ascii_grid, utm

# Seconds, longitude and latitude: a drive east, a stop, a gap of an hour, and a drive north.
FIXES = [(0, 14.3542, 48.854), (10, 14.3552, 48.854), (20, 14.3552, 48.85401),
         (3620, 14.3566, 48.8538), (3630, 14.3566, 48.8544)]


def stamp(seconds):
    return f"2026-03-02T{7 + seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}Z"


def table(fixes=FIXES, header="vehicle,timestamp,longitude,latitude"):
    return header + "\n" + "".join(f"T1,{stamp(t)},{x},{y}\n" for t, x, y in fixes)


def gpx(fixes=FIXES):
    return ('<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk>'
            "<name>T1</name><trkseg>\n" + "".join(
                f'<trkpt lat="{y}" lon="{x}"><time>{stamp(t)}</time><name>P</name></trkpt>\n'
                for t, x, y in fixes) + "</trkseg></trk></gpx>")


class Tracks(Case):
    def vehicle(self, *arguments, at):
        return [state["objects"]["T1"] for state in self.states(
            *arguments, *(word for time in at for word in ("--at", time)))]

    def assert_at(self, vehicle, place):
        for got, want in zip(vehicle["position"], place):
            self.assertAlmostEqual(got, want, delta=0.005)

    def test_gpx_and_csv_give_one_trace(self):
        self.write("a.gpx", "\ufeff" + gpx())
        self.write("a.csv", table())
        self.write("named.csv", table(header="vehicle,timestamp,a,b"))
        trace = self.siteplay("import", "a.gpx").stdout
        self.assertEqual(trace, self.siteplay("import", "a.csv").stdout)
        self.assertEqual(trace, self.siteplay("import", "named.csv", "--lon=a", "--lat=b").stdout)
        self.assertEqual(self.siteplay("check", "--motion", "-", stdin=trace).stderr, "")
        self.assert_at(self.vehicle("a.gpx", at=[0])[0], (0, 0, 0))

    def test_a_vehicle_drives_between_its_fixes_and_waits_out_a_gap(self):
        self.write("a.csv", table())
        places = [utm(x, y) for _, x, y in FIXES]
        driving, standing, lost, found = self.vehicle("a.csv", "--crs", "EPSG:32633",
                                                      at=[5, 15, 2000, 3620])
        self.assert_at(driving, [(a + b) / 2 for a, b in zip(*places[:2])])
        self.assertEqual(standing["heading"], driving["heading"])
        self.assert_at(lost, places[2])
        self.assert_at(found, places[3])
        self.assertEqual([each["state"] for each in (driving, standing, lost, found)],
                         ["driving", "standing", "no fix", "driving"])
        self.assertEqual(self.vehicle("a.csv", "--gap", "2h", at=[2000])[0]["state"], "driving")

    def test_a_vehicle_is_on_the_terrain_and_on_its_grid(self):
        self.write("a.gpx", gpx())
        shutil.copy(EXAMPLE / "ground.tif", self.folder)
        self.assert_at(self.vehicle("a.gpx", "--terrain", "ground.tif", at=[0])[0],
                       (*utm(*FIXES[0][1:]), 310))
        self.write("a.asc", ascii_grid([[7] * 9] * 9, 452_600, 5_411_400, 10))
        self.assertIn("--crs", self.siteplay("check", "a.gpx", "--terrain=a.asc", status=1).stderr)
        self.assertIn("4 of the 5 fixes lie outside a.asc", self.siteplay(
            "check", "a.gpx", "--terrain=a.asc", "--crs=32633").stderr)

    def test_rows_with_no_fix_do_not_move_a_vehicle(self):
        self.write("a.csv", table([FIXES[0], (3, "", ""), (6, 0, 0), FIXES[1]]))
        self.write("b.csv", table(FIXES[:2]))
        self.assertEqual(*(self.vehicle(name, at=[5])[0]["position"]
                           for name in ("a.csv", "b.csv")))

    def test_one_vehicle_needs_no_name(self):
        self.write("a.csv", "time,lat,lon\n0,48.85,14.35\n9,48.851,14.35\n")
        state, = self.states("a.csv", "--at", 9)
        self.assertAlmostEqual(state["objects"]["Vehicle"]["position"][1], 111.21, delta=0.01)

    def test_faults_have_their_line(self):
        for name, content, said in [
                ("a.csv", table([FIXES[0], (9, 14.3, 4885.4)]), "a.csv:3: .* not a place"),
                ("a.gpx", gpx().replace("07:00:10", "late"), "a.gpx:4: .* is not a time"),
                ("a.gpx", gpx()[:-30], r"a.gpx:\d+: "), ("a.gpx", "<gpx/>", "no track points")]:
            self.write(name, content)
            done = self.siteplay("import", name, status=1)
            self.assertRegex(done.stderr, said)
            self.assertEqual(done.stdout, "")
