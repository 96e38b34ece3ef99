"""A mesh whose file is at survey coordinates keeps its millimetres, in each format."""
import struct
import zlib

from shapes import ShapeCase

LOW, HIGH = (500000.101, 5411450.001, 312.5), (500006.102, 5411450.203, 315.5)
CORNERS = [LOW, (HIGH[0], LOW[1], LOW[2]), HIGH]
ROWS = ["%.3f %.3f %.3f" % corner for corner in CORNERS]
NUMBERS = [number for corner in CORNERS for number in corner]


def ply(form, body):
    properties = "property uchar red\n" + "".join(f"property double {axis}\n" for axis in "xyz")
    return (f"ply\nformat {form} 1.0\nelement vertex 3\n{properties}element face 1\n"
            "property list uchar int vertex_indices\nend_header\n").encode() + body


def binary_ply(form, order):
    return ply(form, b"".join(struct.pack(f"{order}B3d", 9, *corner) for corner in CORNERS) +
               struct.pack(f"{order}B3i", 3, 0, 1, 2))


def dae(rows, translation):
    return f"""<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh><source id='p'>
        <float_array id='f' count='9'>{rows}</float_array><technique_common>
        <accessor source='#f' count='3' stride='3'><param name='X' type='float'/>
        <param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>
        </source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>
        <triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>
        </triangles></mesh></geometry></library_geometries><library_visual_scenes>
        <visual_scene id='s'><node name='n'><translate>{translation}</translate>
        <instance_geometry url='#g'/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url='#s'/></scene></COLLADA>"""


def fbx_value(value):
    if isinstance(value, str):
        return b"S" + struct.pack("<I", len(value)) + value.encode()
    if isinstance(value, list):
        code = "d" if isinstance(value[0], float) else "i"
        packed = zlib.compress(struct.pack(f"<{len(value)}{code}", *value))
        return code.encode() + struct.pack("<3I", len(value), 1, len(packed)) + packed
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    is_id = value < 10
    return b"L" + struct.pack("<q", value) if is_id else b"I" + struct.pack("<i", value)


def fbx_records(start, records):
    """Each record is a name, its values and its children."""
    content = b""
    for name, values, children in records:
        own = b"".join(map(fbx_value, values))
        end = start + len(content) + 13 + len(name) + len(own)
        nested = fbx_records(end, children) if children else b""
        content += struct.pack("<3IB", end + len(nested), len(values), len(own), len(name))
        content += name.encode() + own + nested
    return content + bytes(13)


def binary_fbx():
    """It is in centimetres, and its node holds a part of the northing."""
    shift = [0.0, 5e8 + 0.3, 0.0]
    points = [100 * number - shift[i % 3] for i, number in enumerate(NUMBERS)]
    moved = ("P", ["Lcl Translation", "Lcl Translation", "", "A", *shift], [])
    header = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    return header + fbx_records(len(header), [
        ("FBXHeaderExtension", [], [("FBXVersion", [7400], [])]),
        ("Objects", [], [
            ("Geometry", [1, "g\0\1Geometry", "Mesh"],
             [("Vertices", [points], []), ("PolygonVertexIndex", [[0, 1, -3]], [])]),
            ("Model", [2, "n\0\1Model", "Mesh"], [("Properties70", [], [moved])])]),
        ("Connections", [], [("C", ["OO", 2, 0], []), ("C", ["OO", 1, 2], [])])])


class SurveyMeshes(ShapeCase):
    def test_each_format_keeps_its_millimetres(self):
        local = " ".join(f"{number - LOW[i % 3]:.3f}" for i, number in enumerate(NUMBERS))
        for name, content in {
                "a.obj": "".join(f"v {row}\n" for row in ROWS) + "f 1 2 3\n",
                "named.obj": "o wall\n" + "".join("v %.12e %.12e %.12e\n" % each
                                                  for each in CORNERS) + "f 1 2 3\n",
                "a.stl": "solid a\nfacet normal 0 0 0\nouter loop\n" + "".join(
                    f"vertex {row}\n" for row in ROWS) + "endloop\nendfacet\nendsolid a\n",
                "a.off": "OFF\n3 1 0\n" + "\n".join(ROWS) + "\n3 0 1 2\n",
                "a.ply": ply("ascii", ("".join(f"9 {row}\n" for row in ROWS) + "3 0 1 2").encode()),
                "little.ply": binary_ply("binary_little_endian", "<"),
                "big.ply": binary_ply("binary_big_endian", ">"),
                "a.dae": dae(" ".join(ROWS), "0 0 0"),
                "moved.dae": dae(local, ROWS[0]),
                "a.fbx": binary_fbx(),
        }.items():
            with self.subTest(name):
                self.assert_bounds(f"{self.write(name, content).name} UP Z", LOW, HIGH)

    def test_a_file_that_holds_only_floats_says_that_it_is_rounded(self):
        self.write("a.stl", bytes(80) + struct.pack("<I12fH", 1, 0, 0, 0, *NUMBERS, 0))
        self.write("a.wrl", "#VRML V2.0 utf8\nShape { geometry IndexedFaceSet { coordIndex [0 1 2]"
                            f" coord Coordinate {{ point [{', '.join(ROWS)}] }} }} }}")
        for name in ["a.stl", "a.wrl"]:
            self.assertIn("rounds it by up to 0.25", self.shape(name, quiet=False).said)

    def test_a_machine_in_millimetres_keeps_its_pivots(self):
        self.write("a.obj", "o jib\nv 9000 0 0\nv 45000.5 0 0\nv 9000 2000 0\nf 1 2 3\n")
        self.assertRegex(self.siteplay("models", "a.obj").stdout, r"jib +- +\(0,0,0\)")
