"""Survey and map files as terrain, paths, designs and plans, at their true size and place."""
import json
import math
import random
import re
import shlex
import shutil
import socket
import struct
import subprocess
import sys

from PIL import Image

from harness import ROOT, SITEPLAY, Case
from survey_files import (EXAMPLE, US_FOOT, ascii_grid, dxf, dxf_faces, dxf_polyline, geotiff,
                          landxml, landxml_surface, shapefile, utm)

EAST, NORTH = 452_600, 5_411_400
UTM_33 = {1024: 1, 1025: 1, 3072: 32633}
PEG = "CLASS Peg empty;  SET CLASS Peg DRAPE UPRIGHT;  CLASS Dot empty;\n"
DEGREES = [(14.35, 48.85), (14.352, 48.85), (14.352, 48.851)]


def plane(x, y):
    return 300 + 0.1 * x - 0.05 * y


def cells(height=plane, columns=40, rows=30, cell=2):
    """Rows from the north, of the heights at the cells' middles."""
    return [[height(cell * (c + 0.5), cell * (rows - r - 0.5)) for c in range(columns)]
            for r in range(rows)]


def corners(height=plane, size=(80, 60), origin=(EAST, NORTH)):
    return [[(origin[0] + x, origin[1] + y, height(x, y)) for y in (0, size[1])]
            for x in (0, size[0])]


class Survey(Case):
    def run_trace(self, trace, *times, says=None, status=0):
        """The states. Standard error must match `says`, or else be empty."""
        done = self.siteplay("state", "-", *(w for t in times or [0] for w in ("--at", t)),
                             stdin=trace, status=status)
        self.assertRegex(done.stderr, says or r"\A\Z")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def said(self, trace, status=0):
        return self.siteplay("check", "-", stdin=trace, status=status).stderr

    def heights(self, header, places, says=None):
        pegs = "".join(f"CREATE P{i} Peg;  PLACE P{i} AT ({x},{y},0);\n"
                       for i, (x, y) in enumerate(places))
        objects = self.run_trace(f"UP Z;  {header}\n{PEG}{pegs}", says=says)[0]["objects"]
        return [objects[f"P{i}"]["position"][2] for i in range(len(places))]

    def assert_near(self, got, want, within=0.005):
        self.assertEqual(len(got), len(want))
        for a, b in zip(got, want):
            self.assertAlmostEqual(a, b, delta=within, msg=f"{got} is not {want}")

    def assert_plane(self, header, origin=(EAST, NORTH), says=None):
        places = [(11.3, 9.2), (70, 15), (41, 31), (20, 52)]
        self.assert_near(self.heights(header, [(origin[0] + x, origin[1] + y) for x, y in places],
                                      says), [plane(*place) for place in places])

    def along(self, header, path, shares=(0, 1), says=None):
        trace = f"UP Z;  {header}\n{PEG}PATH L FILE {path};  CREATE D Dot;  MOVE D L 1;"
        return [state["objects"]["D"]["position"]
                for state in self.run_trace(trace, *shares, says=says)]


class Terrain(Survey):
    def test_every_format_gives_the_same_ground(self):
        draw = random.Random(1)
        spots = [(0, 0), (80, 0), (0, 60), (80, 60)]
        spots += [(draw.uniform(0, 80), draw.uniform(0, 60)) for _ in range(50)]
        rows = [(EAST + x, NORTH + y, plane(x, y)) for x, y in spots]
        files = {
            "a.tif": geotiff(cells(), EAST, NORTH + 60, 2, UTM_33),
            "a.asc": ascii_grid(cells(), EAST, NORTH, 2),
            "grid.xyz": "".join(f"{EAST + x} {NORTH + y} {plane(x, y)}\n"
                                for x in range(0, 81, 2) for y in range(0, 61, 2)),
            "scattered.xyz": "".join(f"{x} {y} {z}\n" for x, y, z in rows),
            "numbered.csv": "\ufeffP;Northing;Easting;Elev;Code\r\n" + "".join(
                f"{i};{y};{x};{z};GND\r\n".replace(".", ",") for i, (x, y, z) in enumerate(rows)),
            "thousands.csv": "".join(f'"{x:,.3f}","{y:,.3f}",{z}\n' for x, y, z in rows),
            "commas.txt": "".join(f"{x} {y} {z}\n" for x, y, z in rows).replace(".", ","),
            "a.xml": landxml(landxml_surface("EG", corners())),
            "faces.dxf": dxf(dxf_faces("Ground", corners())),
            "polyface.dxf": dxf("0\nPOLYLINE\n8\n0\n66\n1\n70\n64\n" + "".join(
                f"0\nVERTEX\n8\n0\n10\n{x}\n20\n{y}\n30\n{z}\n70\n192\n" for x, y, z in rows[:4])
                + "0\nVERTEX\n8\n0\n70\n128\n71\n1\n72\n2\n73\n4\n74\n3\n0\nSEQEND\n"),
            "padded.dxf": dxf(dxf_faces("Ground", corners())).replace("\n", " \n"),
            "lines.dxf": dxf("".join(dxf_polyline("Edges", line) for line in corners()))}
        for name, content in files.items():
            with self.subTest(name):
                self.write(name, content)
                self.assert_plane(f"TERRAIN {name};")

    def test_north_is_along_minus_z_when_y_is_up(self):
        self.write("a.asc", ascii_grid(cells(), EAST, NORTH, 2))
        state, = self.run_trace(
            f"TERRAIN a.asc;  {PEG}CREATE P Peg;  PLACE P AT ({EAST + 70},0,{-NORTH - 15});")
        self.assert_near(state["objects"]["P"]["position"][1:2], [plane(70, 15)])

    def test_cells_with_no_data_are_filled(self):
        for value, declared in [(-1, "-1"), (-9999, ""), (math.nan, "")]:
            rows = cells(lambda x, y: value if math.hypot(x - 41, y - 31) < 5 else plane(x, y))
            self.write("a.tif", geotiff(rows, EAST, NORTH + 60, 2, UTM_33, declared))
            self.assert_near(self.heights("TERRAIN a.tif;", [(EAST + 41, NORTH + 31)]),
                             [plane(41, 31)], 0.05)

    def test_feet_are_feet_in_plan_and_in_height(self):
        origin = (2_000_000, 700_000)
        self.write("a.tif", geotiff(cells(), origin[0], origin[1] + 60, 2, {1024: 1, 3072: 2264}))
        self.write("us.xml", landxml(landxml_surface("EG", corners(origin=origin)), "USSurveyFoot"))
        self.write("a.xml", landxml(landxml_surface("EG", corners(origin=origin)), "foot"))
        self.write("a.dxf", dxf(dxf_faces("0", corners(origin=origin)), unit=2))
        for name, foot in {"a.tif": US_FOOT, "us.xml": US_FOOT, "a.xml": 0.3048,
                           "a.dxf": 0.3048}.items():
            with self.subTest(name):
                place = ((origin[0] + 70) * foot, (origin[1] + 15) * foot)
                self.assert_near(self.heights(f"TERRAIN {name};", [place]), [plane(70, 15) * foot])
                self.assert_plane(f"UNITS LENGTH ft;  TERRAIN {name};", origin)

    def test_heights_may_have_a_unit_of_their_own(self):
        self.write("a.tif", geotiff(cells(), EAST, NORTH + 60, 2, {**UTM_33, 4096: 6360}))
        self.assert_near(self.heights("TERRAIN a.tif;", [(EAST + 70, NORTH + 15)]),
                         [plane(70, 15) * US_FOOT])

    def test_a_drawing_in_millimetres_is_scaled_unless_it_is_at_survey_coordinates(self):
        self.write("mm.dxf", dxf(dxf_faces("0", [
            [tuple(1000 * n for n in p) for p in line] for line in corners(origin=(0, 0))]), 4))
        self.assert_plane("TERRAIN mm.dxf;", (0, 0))
        self.write("template.dxf", dxf(dxf_faces("0", corners()), unit=1))
        self.assert_plane("TERRAIN template.dxf;", says=(
            "warning: .*'template.dxf' says that it is in inches, but it is at survey coordinates "
            "and that would make it 2.54 m across, so it is taken to be in the site's unit"))
        self.write("metres.dxf", dxf(dxf_faces("0", corners()), unit=6))
        self.assert_plane("TERRAIN metres.dxf;")

    def test_a_raster_in_degrees_is_projected(self):
        step = 0.00005
        rows = [[plane(*(n - o for n, o in zip(utm(14.35 + step * (c + 0.5),
                                                   48.86 - step * (r + 0.5)), (EAST, NORTH))))
                 for c in range(140)] for r in range(140)]
        self.write("a.tif", geotiff(rows, 14.35, 48.86, step, {1024: 2, 1025: 1, 2048: 4326}))
        self.assert_plane("CRS EPSG:32633;  TERRAIN a.tif;")

    def test_a_large_raster_is_resampled_and_says_so(self):
        self.write("a.tif", geotiff(cells(plane, 5000, 4, 1), EAST, NORTH + 4, 1, UTM_33))
        self.assert_near(self.heights("TERRAIN a.tif;", [(EAST + 4321, NORTH + 2)],
                                      "has 5000 by 4 cells.* resampled to cells of 1.63 m"),
                         [plane(4321, 2)], 0.1)
        self.assertEqual(self.said("TERRAIN a.tif CELL 2;"), "")

    def test_a_surface_is_chosen_by_name(self):
        self.write("a.xml", landxml(landxml_surface("FG", corners(lambda x, y: 7))
                                    + landxml_surface("Old ground", corners())))
        self.assert_plane('TERRAIN a.xml SURFACE "old ground";')
        self.assertIn("first is taken; name one of 'FG', 'Old", self.said("TERRAIN a.xml;"))
        self.assertIn("no surface 'EG'; it has 'FG', 'Old", self.said("TERRAIN a.xml SURFACE EG;"))

    def test_what_cannot_be_read_is_named(self):
        whole = geotiff(cells(), EAST, NORTH + 60, 2, UTM_33)
        Image.new("RGB", (8, 8), (1, 140, 30)).save(self.folder / "rgb.png")
        Image.new("RGB", (8, 8), (1, 140, 30)).save(self.folder / "rgb.tif")
        for name, content, cause in [
                ("rgb.png", None, "in colour"), ("rgb.tif", None, "in colour"),
                ("cut.tif", whole[:3000], "GDAL cannot read it"),
                ("cut.asc", ascii_grid(cells(), 0, 0, 1)[:900], "cannot read its cells"),
                ("bad.xyz", "0 0 1\n9 0 1\n0 9 x\n", "line 3 has 'x' where a number for z"),
                ("line.xyz", "0 0 1\n1 1 1\n2 2 1\n", "along one line"),
                ("pnezd.csv", "1,5,0,1\n2,0,5,1\n3,5,5,1\n", "P,N,E,Z or P,E,N,Z"),
                ("cut.xml", "<LandXML>\n<Surfaces>", "line 2"), ("a.dwg", "AC1032", "ASCII DXF"),
                ("a.las", "LASF", "as XYZ"),
                ("flat.json", '{"type": "Polygon", "coordinates": [[[0,0],[1,0],[0,1],[0,0]]]}',
                 "lines with no heights"),
                ("two.dxf", dxf(dxf_faces("A", corners()) + dxf_faces("B", corners())),
                 "over one another.* 'A', 'B'"),
                ("solid.dxf", dxf(dxf_faces("0", corners()) + "0\nOLE2FRAME\n8\n0\n"),
                 "left out: OLE2FRAME")]:
            with self.subTest(name):
                if content:
                    self.write(name, content)
                self.assertRegex(self.said(f"TERRAIN {name};"), f"warning: .*{cause}")

    def test_a_grey_picture_may_be_stored_in_colour(self):
        Image.new("RGB", (8, 8), (90, 91, 90)).save(self.folder / "grey.png")
        self.assertEqual(self.said("TERRAIN grey.png;"), "")


class Paths(Survey):
    def geojson(self, name, *lines):
        self.write(name, json.dumps({"type": "FeatureCollection", "features": [
            {"type": "Feature", "properties": {"name": title},
             "geometry": {"type": "LineString", "coordinates": line}} for title, line in lines]}))

    def test_longitude_and_latitude_are_projected_from_every_format(self):
        self.geojson("a.geojson", ("Haul", DEGREES))
        self.write("a.kml", '<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><LineString>'
                   f"<coordinates>{' '.join(f'{x},{y}' for x, y in DEGREES)}</coordinates>"
                   "</LineString></Placemark></kml>")
        self.write("a.gpx", '<gpx version="1.1" creator="a"><trk>' + "".join(
            f'<trkseg><trkpt lon="{x}" lat="{y}"/></trkseg>' for x, y in DEGREES) + "</trk></gpx>")
        self.write("a.shp", shapefile(DEGREES))
        self.write("A.PRJ", 'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,'
                   '298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]')
        for name in "a.geojson", "a.kml", "a.gpx", "a.shp":
            with self.subTest(name):
                start, end = self.along('CRS "EPSG:32633";', name)
                self.assert_near(start + end, [*utm(*DEGREES[0]), 0, *utm(*DEGREES[-1]), 0])

    def test_the_grid_is_the_first_files_or_else_metres_about_the_first_point(self):
        self.geojson("a.geojson", ("Haul", DEGREES))
        self.write("a.tif", geotiff(cells(), EAST, NORTH + 60, 2, UTM_33))
        self.assert_near(self.along("TERRAIN a.tif;", "a.geojson")[0][:2], utm(*DEGREES[0]))
        start, end = self.along("", "a.geojson")
        self.assert_near(start + end, [0, 0, 0, 146.78, 111.21, 0], 0.02)  # WGS 84 at 48.85°

    def test_files_that_cannot_line_up_say_so(self):
        self.geojson("a.geojson", ("Haul", DEGREES))
        self.write("a.asc", ascii_grid(cells(), EAST, NORTH, 2))
        self.assertIn("do not line up", self.said("TERRAIN a.asc;  PATH L FILE a.geojson;"))
        self.assertIn("names no grid", self.said("PATH L FILE a.geojson;  TERRAIN a.asc;"))
        self.assertIn("far outside the area", self.said("CRS 32630;  PATH L FILE a.geojson;"))
        self.assertIn("write CRS before", self.said("PATH L FILE a.geojson;  CRS 32633;", 1))
        self.assertIn("no such grid", self.said("CRS EPSG:1;", 1))
        self.assertIn("eastings and northings", self.said("CRS EPSG:4326;", 1))

    def test_a_feature_is_chosen_by_name_or_number(self):
        self.geojson("a.json", ("First", [(500, 0), (600, 0)]), ("1", [(700, 0), (800, 0)]))
        for choice, east in {"first": 500, "1": 500, "2": 700, '"1"': 700}.items():
            self.assertEqual(self.along("", f"a.json FEATURE {choice}")[0], [east, 0, 0])
        self.along("", "a.json", says="only the first is taken; .* from 1 to 2, .* 'First', '1'")
        self.assertIn("no line '3'", self.said("PATH L FILE a.json FEATURE 3;", 1))

    def test_the_pieces_of_a_layer_are_joined(self):
        self.write("a.dxf", dxf(
            dxf_polyline("Road", [(-50, 0, 0), (0, 0, 0)])
            + dxf_polyline("Fence", [(0, 0, 0), (0, -9, 0)])
            + dxf_polyline("Road", [(20, 70, 0), (20, 20, 0)])
            + "0\nARC\n8\nRoad\n10\n0\n20\n20\n30\n0\n40\n20\n50\n270\n51\n0\n"))
        middle, end = self.along("", "a.dxf FEATURE Road", (0.5, 1))
        self.assert_near(middle + end, [20 / 2**0.5, 20 - 20 / 2**0.5, 0, 20, 70, 0])

    def test_a_line_with_no_heights_lies_on_the_ground(self):
        self.write("a.asc", ascii_grid(cells(lambda x, y: 20 - abs(x - 41) / 10), 0, 0, 2))
        self.write("a.dxf", dxf(dxf_polyline("0", [(11, 30, 0), (71, 30, 0)])))
        self.assert_near(self.along("TERRAIN a.asc;", "a.dxf", [0.25])[0], [26, 30, 18.5])

    def test_an_alignment_has_lines_spirals_arcs_and_a_profile(self):
        def clothoid(s, a2=60 * 100):  # the series of Fresnel's integrals
            return (100 + s - s**5 / (40 * a2**2) + s**9 / (3456 * a2**4),
                    -(s**3 / (6 * a2) - s**7 / (336 * a2**3) + s**11 / (42240 * a2**5)))

        centre = (clothoid(60)[0] - 100 * math.sin(0.3), clothoid(60)[1] - 100 * math.cos(0.3))

        def arc(s):
            return (centre[0] + 100 * math.sin(0.3 + s / 100),
                    centre[1] + 100 * math.cos(0.3 + s / 100))

        def points(**named):
            return "".join(f"<{name}>{y} {x}</{name}>" for name, (x, y) in named.items())

        self.write("a.xml", landxml(
            '<CgPoints><CgPoint name="7">0 0</CgPoint></CgPoints>'
            '<Alignments><Alignment name="Main" staStart="1000"><CoordGeom>'
            f'<Line><Start pntRef="7"/>{points(End=(100, 0))}</Line>'
            '<Spiral length="60" radiusStart="INF" radiusEnd="100" rot="cw" spiType="clothoid">'
            f"{points(Start=(100, 0), End=clothoid(60))}</Spiral>"
            f'<Curve rot="cw">{points(Start=arc(0), Center=centre, End=arc(40))}</Curve>'
            '</CoordGeom><Profile><ProfAlign><PVI>1000 50</PVI><ParaCurve length="80">1100 51'
            "</ParaCurve><PVI>1200 50</PVI></ProfAlign></Profile></Alignment></Alignments>"))
        want = {0.25: (50, 0, 50.5), 0.5: (100, 0, 50.8), 0.65: (*clothoid(30), 50.6875),
                0.9: (*arc(20), 50.2)}
        for got, point in zip(self.along("", "a.xml FEATURE Main", list(want)), want.values()):
            self.assert_near(got, point)


class Designs(Survey):
    def planned(self, statement):
        self.write("level.asc", ascii_grid([[100] * 60] * 60, EAST - 40, NORTH - 40, 2))
        state, = self.run_trace(f"UP Z;  TERRAIN level.asc;  {statement}")
        return state["earthworks"]["W"]["planned"]

    def test_the_volume_is_that_between_the_ground_and_the_design(self):
        self.write("a.xml", landxml(landxml_surface(
            "Ramp", corners(lambda x, y: 97 + x / 10, (40, 20)))))
        self.assert_near([self.planned("CUT W SURFACE a.xml LIFT 1;")], [30 * 3 / 2 * 20], 9)
        self.assert_near([self.planned("EMBANK W SURFACE a.xml Ramp;")], [10 * 1 / 2 * 20], 1)

    def test_sides_run_to_the_ground_only_with_a_slope(self):
        for word, level in ("CUT", 96), ("EMBANK", 104):
            rows = cells(lambda x, y: -9999 if (x, y) == (9, 9) else level, 20, 10)
            self.write("a.asc", ascii_grid(rows, EAST, NORTH, 2))
            self.write("a.dxf", dxf(dxf_faces("0", corners(lambda x, y: level, (40, 20)))))
            self.assert_near([self.planned(f"{word} W SURFACE a.asc;")], [3200], 32)
            self.assert_near([self.planned(f"{word} W SURFACE a.dxf SLOPE 45;")],
                             [3200 + 120 * 8 + math.pi * 64 / 3], 20)

    def test_a_missing_design_is_an_error(self):
        self.assertIn("no such file", self.said("CUT W SURFACE a.xml;", 1))


class Plans(Survey):
    def colour_under(self, header, x, y):
        trace = f"UP Z;  {header}  CAMERA ({x},{y - 0.01},3) ({x},{y},0);"
        return self.still("-", 0, size="32x32", stdin=trace).getpixel((16, 16))

    def test_an_image_lies_where_its_world_file_says_however_it_is_turned(self):
        image = Image.new("RGB", (20, 10), "blue")
        image.paste("red", (0, 0, 10, 10))
        image.save(self.folder / "a.png")
        self.assertIn("give two corners", self.said("SITEPLAN a.png;"))
        self.write("a.pgw", f"0\n2\n2\n0\n{EAST + 1}\n{NORTH + 1}\n")  # its rows run north
        red, _, blue = self.colour_under("SITEPLAN a.png;", EAST + 10, NORTH + 17)
        self.assertGreater(red, 2 * blue)
        red, _, blue = self.colour_under("SITEPLAN a.png;", EAST + 10, NORTH + 23)
        self.assertGreater(blue, 2 * red)

    def test_the_lines_of_a_drawing_are_drawn(self):
        self.write("a.dxf", dxf(dxf_polyline("0", [(EAST, NORTH, 5), (EAST + 400, NORTH + 40, 5)])))
        on, off = (sum(self.colour_under("SITEPLAN a.dxf;", EAST + 100, NORTH + y))
                   for y in (10, 11))
        self.assertLess(on, off / 2)


class Confinement(Survey):
    def sent(self, trace):
        process = self.start("check", "--listen", 0, "--models", "models", stdout=subprocess.PIPE,
                             stderr=subprocess.PIPE, text=True)
        port = int(process.stderr.readline().rsplit(":", 1)[1])
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(trace.encode())
        return process.stderr.read()

    def test_a_trace_from_the_network_reads_no_survey_and_no_sidecar_outside(self):
        for folder in "models", "private":
            self.write(f"{folder}/a.asc", ascii_grid(cells(), 0, 0, 2))
        self.write("private/a.prj", "Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\n")
        (self.folder / "models/a.prj").symlink_to("../private/a.prj")
        said = self.sent("TERRAIN ../private/a.asc;\nTERRAIN a.asc;\n")
        self.assertRegex(said, r":1:\d+: .*no such file in the --models folders")
        self.assertRegex(said, r":2:\d+: .*without 'a.prj', which is not in the --models folders")

    def test_no_file_leads_to_another_file_or_to_a_url(self):
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        crs = self.write("crs.txt", "+proj=utm +zone=33 +datum=WGS84\n")
        init = self.write("init", "<1> +proj=utm +zone=33 +datum=WGS84 <>\n")
        heights = self.write("a.asc", ascii_grid(cells(), 0, 0, 2))
        self.write("vrt.tif", '<VRTDataset rasterXSize="40" rasterYSize="30"><VRTRasterBand'
                   f' band="1"><SimpleSource><SourceFilename>{heights}</SourceFilename>'
                   "</SimpleSource></VRTRasterBand></VRTDataset>")
        self.write("a.geojson", json.dumps({
            "type": "LineString", "coordinates": DEGREES,
            "crs": {"type": "link", "properties": {"href": url, "type": "proj4"}}}))
        self.write("points.txt", "".join(re.findall("<P .*</P>", landxml_surface("", corners()))))
        self.write("a.xml", f'<!DOCTYPE a [<!ENTITY b SYSTEM "{self.folder}/points.txt">'
                   f'<!ENTITY c SYSTEM "{url}">]><LandXML><Surface><Definition><Pnts>&b;&c;</Pnts>'
                   "</Definition></Surface></LandXML>")
        said = self.said("".join(f'CRS "{text}";\n' for text in (
            crs, url, f"/vsicurl/{url}", f"+init={init}:1"))
            + f'TERRAIN vrt.tif;\nTERRAIN a.xml;\nTERRAIN "/vsicurl/{url}.tif";\n'
            "PATH L FILE a.geojson;", 1)
        self.assertEqual(re.findall(r":(\d):\d+: \w+: \w+: cannot", said), list("1234567"), said)
        server.setblocking(False)
        self.assertRaises(BlockingIOError, server.accept)

    def test_only_the_survey_importer_loads_gdal(self):
        for ending, loads in ("", False), ("-import", False), ("-survey", True):
            libraries = subprocess.check_output(["ldd", SITEPLAY + ending], text=True)
            self.assertEqual("libgdal" in libraries, loads)

    def test_an_answer_depends_only_on_the_request_and_the_files(self):
        answers = []
        for folder in "here", "and/there":
            path = self.write(f"{folder}/a.asc", ascii_grid(cells(), 0, 0, 2))
            self.write(f"{folder}/a.prj", "Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\n")
            answers.append(subprocess.check_output(
                [SITEPLAY + "-survey", "0 0 0 0 0", path, "", "", ""]))
        self.assertEqual(*answers)
        self.assertEqual(struct.unpack_from("<2i", answers[0], 72), (40, 30))


class HowTo(Survey):
    def test_the_page_digs_its_cutting(self):
        page = (ROOT / "docs/survey.md").read_text()
        self.assertIn((EXAMPLE / "cutting.vtf").read_text(), page)
        subprocess.check_call([sys.executable, EXAMPLE / "ridge.py", self.folder])
        for path in self.folder.iterdir():
            self.assertEqual(path.read_bytes(), (EXAMPLE / path.name).read_bytes(), path.name)
        shutil.copy(EXAMPLE / "cutting.vtf", self.folder)
        check, state, render = (self.siteplay(*shlex.split(line, comments=True))
                                for line in re.findall(r"^siteplay (\w+ cutting.*)", page, re.M))
        self.assertEqual(check.stderr + state.stderr + render.stderr, "")
        cutting = json.loads(state.stdout)["earthworks"]["Cutting"]
        self.assert_near([cutting["done"]], [12 + 8500 * 48 / 100])
        self.assert_near([cutting["planned"]], [self.volume_by_quadrature()], 40)

    def volume_by_quadrature(self):
        from ridge import SOUTH, ground, road
        return sum(max(ground(x + 0.5, road(x + 0.5, aside + 0.5)[1] - SOUTH) - 310
                       - max(abs(aside + 0.5) - 6, 0) / 1.5, 0)
                   for x in range(50, 200) for aside in range(-21, 21))
