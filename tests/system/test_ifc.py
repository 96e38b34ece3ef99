"""IFC files, written here: their units, parts, colours, faults, place on a map, and the cache."""
import io
import math
import os
import re
import shutil
import zipfile
from pathlib import Path

from harness import SITEPLAY
from shapes import ShapeCase


class Ifc:
    """A project with a site and a storey, to which a test adds elements."""

    def __init__(self, schema="IFC4", unit="IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)"):
        self.schema, self.lines, self.elements = schema, [], []
        self.context = self.add(
            f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,{self.frame()},$)")
        units = self.add(f"IFCUNITASSIGNMENT(({self.add(unit)}))")
        project = self.root("IFCPROJECT", f"'P',$,$,$,$,({self.context}),{units}")
        site = self.root("IFCSITE", f"'S',$,$,{self.place()},$,$,.ELEMENT.,$,$,$,$,$")
        self.storey = self.root("IFCBUILDINGSTOREY",
                                f"'Level 1',$,$,{self.place()},$,$,.ELEMENT.,0.")
        self.root("IFCRELAGGREGATES", f"$,$,{project},({site})")
        self.root("IFCRELAGGREGATES", f"$,$,{site},({self.storey})")

    def add(self, entity):
        self.lines.append(f"#{len(self.lines) + 1}={entity};")
        return f"#{len(self.lines)}"

    def root(self, kind, attributes):
        return self.add(f"{kind}('{len(self.lines):022}',$,{attributes})")

    def point(self, *coordinates):
        return self.add(f"IFCCARTESIANPOINT(({','.join(f'{x:f}' for x in coordinates)}))")

    def frame(self, at=(0, 0, 0)):
        return self.add(f"IFCAXIS2PLACEMENT3D({self.point(*at)},$,$)")

    def place(self, at=(0, 0, 0)):
        return self.add(f"IFCLOCALPLACEMENT($,{self.frame(at)})")

    def prism(self, profile, height, at=(0, 0, 0)):
        up = self.add("IFCDIRECTION((0.,0.,1.))")
        return self.add(f"IFCEXTRUDEDAREASOLID({profile},{self.frame(at)},{up},{height:f})")

    def box(self, x, y, height, at=(0, 0, 0)):
        middle = self.add(f"IFCAXIS2PLACEMENT2D({self.point(0, 0)},$)")
        return self.prism(self.add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,{middle},{x:f},{y:f})"),
                          height, at)

    def body(self, *items):
        return self.add(
            f"IFCSHAPEREPRESENTATION({self.context},'Body','SweptSolid',({','.join(items)}))")

    def element(self, kind, name, *items, place=None):
        shape = self.add(f"IFCPRODUCTDEFINITIONSHAPE($,$,({self.body(*items)}))")
        self.elements.append(self.root(kind, f"'{name}',$,$,{place or self.place()},{shape},$,$"))
        return self.elements[-1]

    def paint(self, item, rgb, transparency):
        color = self.add(f"IFCCOLOURRGB($,{rgb})")
        shading = self.add(
            f"IFCSURFACESTYLERENDERING({color},{transparency:f},$,$,$,$,$,$,.NOTDEFINED.)")
        self.add(f"IFCSTYLEDITEM({item},({self.add(f'IFCSURFACESTYLE($,.BOTH.,({shading}))')}),$)")
        return item

    def map(self, grid, numbers):
        metre = self.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)")
        target = self.add(f"IFCPROJECTEDCRS('{grid}',$,$,$,$,$,{metre})")
        self.add(f"IFCMAPCONVERSION({self.context},{target},{numbers})")

    def text(self):
        contained = (f"#9999=IFCRELCONTAINEDINSPATIALSTRUCTURE('{9999:022}',$,$,$,"
                     f"({','.join(self.elements)}),{self.storey});")
        return "\n".join([
            "ISO-10303-21;", "HEADER;", "FILE_DESCRIPTION((''),'2;1');",
            "FILE_NAME('','',(''),(''),'','','');", f"FILE_SCHEMA(('{self.schema}'));", "ENDSEC;",
            "DATA;", *self.lines, contained, "ENDSEC;", "END-ISO-10303-21;"])


def column(height=3, **how):
    ifc = Ifc(**how)
    ifc.element("IFCCOLUMN", "C", ifc.box(1, 1, height))
    return ifc


class Shapes(ShapeCase):
    def test_each_schema_is_read_in_its_unit(self):
        feet = Ifc("IFC2X3", "IFCCONVERSIONBASEDUNIT(*,.LENGTHUNIT.,'FOOT',#9000)")
        feet.lines += ["#9000=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.3048),#9001);",
                       "#9001=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);"]
        for ifc, unit in [(feet, 0.3048),
                          (Ifc("IFC4X3_ADD2", "IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)"), 0.001)]:
            ifc.element("IFCCOLUMN", "Grid A\\X2\\00C4\\X0\\", ifc.box(200, 400, 1000),
                        place=ifc.place((1000, 2000, 3000)))
            self.write("a.ifc", ifc.text())
            self.assert_bounds("a.ifc", [x * unit for x in (900, 1800, 3000)],
                               [x * unit for x in (1100, 2200, 4000)])
            name, parent, pivot = self.siteplay("models", "a.ifc").stdout.split("\n")[5].split()[:3]
            self.assertRegex(name, r"^IfcColumn_GridAÄ_\d{22}$")
            self.assertRegex(parent, r"^IfcBuildingStorey_Level1_\d{22}$")
            self.assertEqual(pivot, f"({1000 * unit:g},{3000 * unit:g},{-2000 * unit:g})")

    def test_openings_are_cut_and_neither_they_nor_spaces_are_solids(self):
        ifc = Ifc()
        wall = ifc.element("IFCWALL", "W", ifc.box(4, 0.25, 3))
        hole = ifc.element("IFCOPENINGELEMENT", "O", ifc.box(1, 2, 1, at=(0, 0, 1)))
        ifc.root("IFCRELVOIDSELEMENT", f"$,$,{wall},{hole}")
        ifc.element("IFCSPACE", "Room", ifc.box(9, 9, 9))
        self.write("a.ifc", ifc.text())
        self.assertAlmostEqual(self.shape("a.ifc").volume, (4 * 3 - 1) * 0.25, delta=1e-4)
        parts = self.siteplay("models", "a.ifc").stdout
        self.assertRegex(parts, "IfcSpace_Room.*a point")
        self.assertNotIn("IfcOpening", parts)

    def test_a_steel_angle_and_a_tube_have_their_sections(self):
        ifc = Ifc()
        for profile in ["IFCLSHAPEPROFILEDEF(.AREA.,$,$,0.2,0.1,0.01,$,$,$)",
                        "IFCRECTANGLEHOLLOWPROFILEDEF(.AREA.,$,$,0.2,0.2,0.01,$,$)"]:
            ifc.element("IFCMEMBER", "M", ifc.prism(ifc.add(profile), 10))
        self.write("a.ifc", ifc.text())
        self.assertAlmostEqual(self.shape("a.ifc").volume, 10 * (0.0029 + 0.0076), delta=1e-4)

    def test_csg_solids_are_drawn_with_no_warning(self):
        ifc = Ifc()
        big, small = [ifc.add(f"IFCBLOCK({ifc.frame((x, x, x))},2.,2.,2.)") for x in (0, 1)]
        for root in [big, ifc.add(f"IFCBOOLEANRESULT(.DIFFERENCE.,{big},{small})")]:
            ifc.element("IFCFOOTING", "F", ifc.add(f"IFCCSGSOLID({root})"))
        self.write("a.ifc", ifc.text())
        self.assertAlmostEqual(self.shape("a.ifc").volume, 8 + 7, delta=1e-4)

    def test_colours_and_glass_are_kept(self):
        ifc = Ifc()
        ifc.element("IFCWALL", "W", ifc.paint(ifc.box(1, 1, 1), "1.,0.2,0.", 0))
        ifc.element("IFCPLATE", "G", ifc.paint(ifc.box(1, 1, 1, at=(2, 0, 0)), "0.,0.4,1.", 0.6))
        points = ifc.add("IFCCARTESIANPOINTLIST3D(((0.,0.,5.),(1.,0.,5.),(1.,1.,5.),(0.,1.,5.)))")
        faces = ifc.add(f"IFCTRIANGULATEDFACESET({points},$,$,((1,2,3),(1,3,4)),$)")
        colors = ifc.add("IFCCOLOURRGBLIST(((0.,1.,0.),(1.,1.,0.)))")
        ifc.add(f"IFCINDEXEDCOLOURMAP({faces},$,{colors},(1,2))")
        ifc.element("IFCSLAB", "S", faces)
        self.write("a.ifc", ifc.text())
        self.assertEqual(self.shape("a.ifc").colors,
                         {(1, 0.2, 0, 1), (0, 0.4, 1, 0.4), (0, 1, 0, 1), (1, 1, 0, 1)})

    def test_an_element_stands_where_its_grids_axes_cross(self):
        ifc = Ifc()
        lines = [ifc.add(f"IFCPOLYLINE(({ifc.point(*a)},{ifc.point(*b)}))")
                 for a, b in [((5, 0), (5, 9)), ((0, 7), (9, 7))]]
        u, v = [ifc.add(f"IFCGRIDAXIS($,{line},.T.)") for line in lines]
        ifc.root("IFCGRID", f"$,$,$,{ifc.place((100, 0, 0))},$,({u}),({v}),$,$")
        crossing = ifc.add(f"IFCVIRTUALGRIDINTERSECTION(({u},{v}),(1.,0.,2.))")
        ifc.element("IFCCOLUMN", "C", ifc.box(4, 2, 3),
                    place=ifc.add(f"IFCGRIDPLACEMENT({crossing},$)"))
        self.write("a.ifc", ifc.text())
        self.assert_bounds("a.ifc", (103, 5, 2), (105, 9, 5))

    def test_a_mapped_shapes_missing_scale_is_its_first(self):
        ifc = Ifc()
        source = ifc.add(f"IFCREPRESENTATIONMAP({ifc.frame()},{ifc.body(ifc.box(2, 2, 1))})")
        how = ifc.add("IFCCARTESIANTRANSFORMATIONOPERATOR3DNONUNIFORM"
                      f"($,$,{ifc.point(0, 0, 0)},0.5,$,$,3.)")
        ifc.element("IFCCOLUMN", "C", ifc.add(f"IFCMAPPEDITEM({source},{how})"))
        self.write("a.ifc", ifc.text())
        self.assert_bounds("a.ifc", (-0.5, -0.5, 0), (0.5, 0.5, 3))

    def test_survey_coordinates_keep_their_millimetres(self):
        ifc = Ifc()
        ifc.element("IFCWALL", "W", ifc.box(6, 0.2, 3, at=(500003.101, 5411450.101, 0)))
        self.write("a.ifc", ifc.text())
        self.assert_bounds("a.ifc", (500000.101, 5411450.001, 0), (500006.101, 5411450.201, 3))

    def test_a_zipped_file_and_one_saved_by_windows_are_read(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            zipped.writestr("notes.txt", "Not a model.")
            zipped.writestr("a.ifc", column().text())
        self.write("a.ifczip", archive.getvalue())
        self.write("A.IFC", "\ufeff" + column().text().replace("\n", "\r\n"))
        for name in ["a.ifczip", "A.IFC"]:
            self.assertAlmostEqual(self.shape(name).volume, 3, delta=1e-4)


class Faults(ShapeCase):
    def test_a_shape_that_cannot_be_made_is_named_and_costs_only_itself(self):
        ifc = column()
        ifc.element("IFCBEAM", "Odd", ifc.add("IFCSECTIONEDSPINE($,(),())"))
        ifc.element("IFCBEAM", "Lost", "#8000")
        self.write("a.ifc", ifc.text())
        shape = self.shape("a.ifc", quiet=False)
        self.assertAlmostEqual(shape.volume, 3, delta=1e-4)
        self.assertRegex(shape.said, "IfcBeam_Odd.*left out.*IfcSectionedSpine")
        self.assertRegex(shape.said, "IfcBeam_Lost.*left out")

    def test_a_solid_along_an_alignment_is_drawn_with_a_warning(self):
        ifc = Ifc("IFC4X3_ADD2")
        origin, east = ifc.point(0, 0), ifc.add("IFCDIRECTION((1.,0.))")
        line = ifc.add(f"IFCLINE({origin},{ifc.add(f'IFCVECTOR({east},1.)')})")
        start = ifc.add(f"IFCAXIS2PLACEMENT2D({origin},{east})")
        span = "IFCLENGTHMEASURE(0.),IFCLENGTHMEASURE(50.)"
        straight = ifc.add(f"IFCCURVESEGMENT(.CONTINUOUS.,{start},{span},{line})")
        plan = ifc.add(f"IFCCOMPOSITECURVE(({straight}),.F.)")
        curve = ifc.add(f"IFCGRADIENTCURVE(({straight}),.F.,{plan},$)")
        section = ifc.add("IFCRECTANGLEPROFILEDEF(.AREA.,$,$,4.,1.)")
        up = ifc.add("IFCDIRECTION((0.,0.,1.))")
        ifc.element("IFCBEAM", "Deck", ifc.add(
            f"IFCFIXEDREFERENCESWEPTAREASOLID({section},{ifc.frame()},{curve},{span},{up})"))
        self.write("a.ifc", ifc.text())
        self.assertRegex(self.shape("a.ifc", quiet=False).said, "IfcBeam_Deck.*along an alignment")

    def test_a_shape_that_crashes_the_engine_costs_only_itself(self):
        ifc = column()
        endless = ifc.add(f"IFCBOOLEANRESULT(.UNION.,#{len(ifc.lines) + 1},#{len(ifc.lines) + 1})")
        ifc.element("IFCBEAM", "Loop", endless)
        ifc.element("IFCCOLUMN", "After", ifc.box(1, 1, 2, at=(5, 0, 0)))
        self.write("a.ifc", ifc.text())
        shape = self.shape("a.ifc", quiet=False)
        self.assertAlmostEqual(shape.volume, 5, delta=1e-4)
        self.assertRegex(shape.said, "IfcBeam_Loop.*left out")

    def test_a_file_that_is_cut_short_says_so(self):
        self.write("a.ifc", column().text().partition("#9999")[0])
        self.assertIn("cut short", self.shape("a.ifc", quiet=False).said)

    def test_a_valid_file_with_nothing_to_draw_is_named_for_what_it_is(self):
        rooms = Ifc()
        rooms.element("IFCSPACE", "Room", rooms.box(9, 9, 9))
        for name, text, words in [
                ("rooms.ifc", rooms.text(), "only IfcSpace"),
                ("part.stp", column(schema="AUTOMOTIVE_DESIGN").text(), "is AUTOMOTIVE_DESIGN"),
                ("a.ifcxml", "<ifcXML/>", "XML")]:
            said = self.siteplay("models", self.write(name, text), status=1).stderr
            self.assertIn(words, said)
            self.assertNotIn("damaged", said)


class MapConversions(ShapeCase):
    def write_beam(self, grid, numbers):
        """It runs 10 m along the file's X from the origin, and is 2 m wide."""
        ifc = Ifc(unit="IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)")
        ifc.element("IFCBEAM", "B", ifc.box(10000, 2000, 1000, at=(5000, 0, 0)))
        ifc.map(grid, numbers)
        self.write("a.ifc", ifc.text())

    def test_the_model_is_placed_and_turned_only_on_a_site_with_a_grid(self):
        self.write_beam("EPSG:32633", "500100.,5411000.,300.,0.,1.,0.001")
        grid = 'CRS "EPSG:32633";'
        self.assert_bounds("a.ifc", (500099, 5411000, 300), (500101, 5411010, 301), before=grid)
        self.assert_bounds("a.ifc", (0, -1, 0), (10, 1, 1))
        self.assert_bounds("a.ifc SCALE 1", (0, -1, 0), (10, 1, 1), before=grid)

    def test_another_grid_is_projected(self):
        """The two grids differ by their false origins, and by UTM's scale of 0.9996."""
        self.write_beam("EPSG:32633", "500000.,5411000.,0.,1.,0.,$")
        shape = self.shape("a.ifc", before='CRS "+proj=tmerc +lon_0=15 +datum=WGS84 +units=m";')
        self.assertLess(math.dist(shape.low[:2], (0, 5410999 / 0.9996)), 0.001)
        self.assertAlmostEqual(shape.high[0], 10 / 0.9996, delta=0.001)

    def test_ifc_2x3_keeps_its_conversion_in_property_sets(self):
        ifc = column(schema="IFC2X3")
        for name, values in {"ePSet_ProjectedCRS": {"Name": "IFCLABEL('EPSG:32633')"},
                             "ePSet_MapConversion": {"Eastings": "IFCREAL(500100.)",
                                                     "Northings": "IFCREAL(5411000.)"}}.items():
            rows = [ifc.add(f"IFCPROPERTYSINGLEVALUE('{key}',$,{value},$)")
                    for key, value in values.items()]
            ifc.root("IFCPROPERTYSET", f"'{name}',$,({','.join(rows)})")
        self.write("a.ifc", ifc.text())
        self.assert_bounds("a.ifc", (500099.5, 5410999.5, 0), (500100.5, 5411000.5, 3),
                           before='CRS "EPSG:32633";')

    def test_a_longitude_and_latitude_place_the_origin(self):
        """On its central meridian, UTM's easting is 500 km."""
        ifc = column(schema="IFC4X3_ADD2")
        globe = ifc.add("IFCGEOGRAPHICCRS('EPSG:4326',$,$,$,$,$)")
        ifc.add(f"IFCRIGIDOPERATION({ifc.context},{globe},IFCPLANEANGLEMEASURE(15.),"
                "IFCPLANEANGLEMEASURE(0.),20.)")
        self.write("a.ifc", ifc.text())
        self.assert_bounds("a.ifc", (499999.5, -0.5, 20), (500000.5, 0.5, 23),
                           before='CRS "EPSG:32633";')

    def test_an_unknown_grid_is_taken_to_be_the_sites(self):
        self.write_beam("Works grid", "500100.,5411000.,0.,1.,0.,$")
        shape = self.shape("a.ifc", before='CRS "EPSG:32633";', quiet=False)
        self.assertIn("'Works grid', cannot be used", shape.said)
        self.assertAlmostEqual(shape.low[0], 500100, delta=0.001)


class Cache(ShapeCase):
    def height(self, name, **env):
        return float(re.search(r" x (\S+) x ", self.siteplay("models", name, env=env).stdout)[1])

    def entries(self):
        return list((self.folder / "cache/siteplay/ifc").iterdir())

    def test_a_conversion_is_kept_by_content_and_a_spoilt_one_is_made_again(self):
        self.write("a.ifc", column(3).text())
        self.assertEqual(self.height("a.ifc"), 3)
        self.assertEqual(self.height(self.write("copy.ifc", column(3).text()), PATH="/nowhere"), 3)
        entry, = self.entries()
        entry.write_bytes(entry.read_bytes()[:-100])
        said = self.siteplay("models", "a.ifc", env={"PATH": "/nowhere"}, status=1).stderr
        self.assertIn("IFC needs Node.js", said)
        self.assertEqual(self.height("a.ifc"), 3)
        self.assertEqual(self.height(self.write("a.ifc", column(4).text())), 4)

    def test_the_oldest_entries_make_room(self):
        for age, name in enumerate(["newer", "older"], 1):
            entry = self.write(f"cache/siteplay/ifc/{name}", "")
            os.truncate(entry, 600_000_000)
            os.utime(entry, (0, 1e9 / age))
        self.height(self.write("a.ifc", column().text()))
        self.assertEqual([each.name for each in self.entries() if len(each.name) < 9], ["newer"])

    def test_runs_at_once_and_a_cache_that_cannot_be_written_do_no_harm(self):
        self.write("a.ifc", column().text())
        with open(os.devnull, "w") as nowhere:
            runs = [self.start("models", "a.ifc", stdout=nowhere) for _ in range(2)]
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertEqual(len(self.entries()), 1)
        self.assertEqual(self.height("a.ifc", XDG_CACHE_HOME=str(self.folder / "a.ifc")), 3)

    def test_a_slow_conversion_shows_its_progress(self):
        self.write("slow/node", "#!/bin/sh\nprintf '\\200\\201\\262'\n"
                                f'exec {shutil.which("node")} "$@"\n').chmod(0o755)
        done = self.siteplay("models", self.write("a.ifc", column().text()),
                             env={"PATH": f"{self.folder / 'slow'}:{Path(SITEPLAY).parent}"})
        self.assertEqual(re.findall(r"converting a.ifc: (\d+)%", done.stderr), ["0", "50"])
