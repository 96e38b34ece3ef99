"""glTF as exporters write it. The files are written here, and packed by Debian's tools."""
import base64
import io
import json
import math
import re
import struct
import subprocess

from PIL import Image

from harness import ROOT
from shapes import ShapeCase

BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, FLOAT = "bBhHf"
COMPONENT_TYPES = {BYTE: 5120, UNSIGNED_BYTE: 5121, SHORT: 5122, UNSIGNED_SHORT: 5123, FLOAT: 5126}
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
SQUARE_UV = [(0, 1), (1, 1), (1, 0), (0, 0)]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


class Gltf(dict):
    """A document whose nodes are all in its scene."""

    def add(self, kind, **entry):
        self.setdefault(kind, []).append(entry)
        return len(self[kind]) - 1

    def view(self, content):
        buffer = self.add("buffers", uri=data_uri(content), byteLength=len(content))
        return self.add("bufferViews", buffer=buffer, byteLength=len(content))

    def accessor(self, rows, code=FLOAT, **more):
        width = len(rows[0])
        content = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
        return self.add("accessors", bufferView=self.view(content), count=len(rows),
                        type={1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
                        componentType=COMPONENT_TYPES[code], **more)

    def square(self, primitive=(), **attributes):
        """A mesh of one fan, which is 1 m square in the plane of X and Y by default."""
        attributes = {"POSITION": self.accessor(SQUARE), **attributes}
        return self.add("meshes",
                        primitives=[{"attributes": attributes, "mode": 6, **dict(primitive)}])

    def textured_square(self, pixels, uv=SQUARE_UV, form="PNG", sampler=(), **material):
        """`pixels` is one row of the texture."""
        image, stream = Image.new("RGBA", (len(pixels), 1)), io.BytesIO()
        image.putdata(pixels)
        image.save(stream, form, lossless=True)
        source = {"source": self.add("images", bufferView=self.view(stream.getvalue()))}
        texture = self.add("textures", sampler=self.add("samplers", **dict(sampler)),
                           **source if form == "PNG" else {
                               "extensions": {"EXT_texture_webp": source}})
        number = self.add("materials", **material,
                          pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        return self.square({"material": number}, TEXCOORD_0=self.accessor(uv))

    def text(self):
        return json.dumps({"asset": {"version": "2.0"}, **self})


class Geometry(ShapeCase):
    """Bounds are given with Z up, so the file's (x, y, z) is (x, -z, y)."""

    def assert_gltf(self, gltf, low, high, **how):
        return self.assert_bounds(self.write("a.gltf", gltf.text()).name, low, high, **how)

    def test_quantized_positions_are_scaled_by_their_node(self):
        gltf = Gltf(extensionsRequired=["KHR_mesh_quantization"])
        corners = [(-32768, 0, 0), (32767, 0, 0), (32767, 16384, 0), (0, 16384, 0)]
        mesh = gltf.square(POSITION=gltf.accessor(corners, SHORT, normalized=True))
        gltf.add("nodes", mesh=mesh, scale=[2, 4, 1], translation=[10, 0, 0])
        self.assert_gltf(gltf, (8, 0, 0), (12, 0, 2))

    def test_each_instance_is_moved_turned_and_scaled(self):
        gltf = Gltf(extensionsRequired=["EXT_mesh_gpu_instancing"])
        half = math.sqrt(0.5)
        lists = {"TRANSLATION": gltf.accessor([(0, 0, 0), (5, 0, 0)]),
                 "ROTATION": gltf.accessor([(0, 0, 0, 1), (0, half, 0, half)]),
                 "SCALE": gltf.accessor([(1, 1, 1), (2, 3, 1)])}
        gltf.add("nodes", mesh=gltf.square(), translation=[0, 10, 0],
                 extensions={"EXT_mesh_gpu_instancing": {"attributes": lists}})
        self.assert_gltf(gltf, (0, 0, 10), (5, 2, 13))

    def test_a_skinned_mesh_follows_its_joints_and_not_its_node(self):
        gltf = Gltf()
        unbind = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]
        gltf.add("nodes", translation=[2, 1, 0], children=[1])
        gltf.add("nodes", translation=[0, 4, 0])
        skin = gltf.add("skins", joints=[0, 1], inverseBindMatrices=gltf.accessor([unbind] * 2))
        mesh = gltf.square(JOINTS_0=gltf.accessor([(0, 1, 0, 0)] * 4, UNSIGNED_BYTE),
                           WEIGHTS_0=gltf.accessor([(1, 0, 0, 0)] * 2 + [(0.5, 0.5, 0, 0)] * 2))
        gltf.add("nodes", mesh=mesh, skin=skin, scale=[100, 100, 100])
        self.assert_gltf(gltf, (2, 0, 0), (3, 0, 3))

    def test_a_sparse_morph_target_has_its_default_weight(self):
        gltf = Gltf()
        sparse = {"count": 1, "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
                  "values": {"bufferView": gltf.view(struct.pack("<3f", 0, 8, 0))}}
        target = gltf.add("accessors", count=4, type="VEC3", componentType=5126, sparse=sparse)
        gltf.add("nodes", mesh=gltf.square({"targets": [{"POSITION": target}]}))
        gltf["meshes"][0]["weights"] = [0.25]
        self.assert_gltf(gltf, (0, 0, 0), (1, 0, 3))
        gltf["nodes"][0]["weights"] = [0.5]
        self.assert_gltf(gltf, (0, 0, 0), (1, 0, 5))

    def test_a_node_at_survey_coordinates_keeps_its_millimetres(self):
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.square(), translation=[500000.101, 0, -5411450.001])
        self.assert_gltf(gltf, (500000.101, 5411450.001, 0), (500001.101, 5411450.001, 1))

    def test_vertices_at_survey_coordinates_are_said_to_be_rounded(self):
        gltf = Gltf()
        far = gltf.accessor([(x, y, 5411450) for x, y, _ in SQUARE])
        gltf.add("nodes", mesh=gltf.square(POSITION=far))
        self.write("a.json", gltf.text())
        self.assertIn("rounds it by up to 0.25", self.shape("a.json", quiet=False).said)

    def test_a_model_packed_by_gltfpack_is_the_same_model(self):
        whole = self.shape("dozer")
        subprocess.run(["gltfpack", "-i", ROOT / "models/dozer.glb", "-o", "packed.glb", "-cc"],
                       cwd=self.folder, check=True)
        packed = self.assert_bounds("packed.glb", whole.low, whole.high, delta=0.002)
        self.assertAlmostEqual(packed.volume, whole.volume, delta=whole.volume / 100)
        self.assertEqual(packed.colors, whole.colors)

    def test_draco_is_decoded(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n"
                            "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        subprocess.run("draco_encoder -i a.obj -o a.drc -qp 20".split(), cwd=self.folder,
                       check=True, capture_output=True)
        gltf = Gltf(extensionsRequired=["KHR_draco_mesh_compression"])
        packing = {"bufferView": gltf.view((self.folder / "a.drc").read_bytes()),
                   "attributes": {"POSITION": 0}}
        points = gltf.add("accessors", count=4, type="VEC3", componentType=5126)
        gltf.add("nodes", mesh=gltf.square(
            {"mode": 4, "extensions": {"KHR_draco_mesh_compression": packing}}, POSITION=points))
        self.assertAlmostEqual(self.assert_gltf(gltf, (0, -3, 0), (1, 0, 2)).volume, 1, delta=1e-3)

    def test_what_cannot_be_drawn_is_named_and_costs_only_itself(self):
        gltf = Gltf(extensionsRequired=["ACME_wonder"])
        gltf.add("nodes", mesh=gltf.square())
        far = {"translation": [9, 9, 9]}
        gltf.add("nodes", name="wire", mesh=gltf.square({"mode": 1}), **far)
        indices = gltf.accessor([(0,), (1,), (7,)], UNSIGNED_BYTE)
        gltf.add("nodes", name="spoilt", mesh=gltf.square({"indices": indices}), **far)
        gltf.add("nodes", name="short", mesh=gltf.square(), **far)
        gltf["accessors"][-1]["count"] = 5
        said = self.assert_gltf(gltf, (0, 0, 0), (1, 0, 1), quiet=False).said
        self.assertEqual(re.findall(r"cannot load the \w+ '(\w+)'", said),
                         ["ACME_wonder", "wire", "spoilt", "short"])

    def test_a_file_that_needs_only_an_unknown_extension_is_not_called_damaged(self):
        text = Gltf(extensionsRequired=["ACME_wonder"]).text()
        said = self.siteplay("models", self.write("a.gltf", text), status=1).stderr
        self.assertIn("ACME_wonder", said)
        self.assertNotIn("damaged", said)


class Materials(ShapeCase):
    def view(self, gltf, mesh, camera="(0,5,11) (0,5,0)", **node):
        """The square is 10 m a side, and by default more than fills the picture's height."""
        gltf.add("nodes", mesh=mesh, **{"scale": [10, 10, 10], "translation": [-5, 0, 0], **node})
        self.write("a.gltf", gltf.text())
        trace = self.write("t.vtf", f"CLASS M a.gltf; CREATE A M; PLACE A AT (0,0,0);"
                                    f"CAMERA {camera};")
        return self.still(trace, 0, size="96x96")

    def hues(self, picture, *columns):
        """The primary colour at each column, in the upper part of the picture; or None."""
        pixels = [picture.getpixel((x, 30)) for x in columns]
        return [(RED, GREEN, BLUE)[pixel.index(max(pixel))]
                if sorted(pixel)[2] > 2 * sorted(pixel)[1] else None for pixel in pixels]

    def test_a_webp_texture_is_drawn_and_an_opaque_material_ignores_its_alpha(self):
        gltf = Gltf(extensionsRequired=["EXT_texture_webp"])
        mesh = gltf.textured_square([(*RED, 255), (*GREEN, 9)], form="WEBP")
        self.assertEqual(self.hues(self.view(gltf, mesh), 24, 72), [RED, GREEN])

    def test_equal_coordinates_pick_one_colour_from_a_palette(self):
        gltf = Gltf()
        mesh = gltf.textured_square([RED, GREEN, BLUE], [(0.64, 0.5)] * 4,
                                    sampler={"magFilter": 9728})
        self.assertEqual(self.hues(self.view(gltf, mesh), 24, 72), [GREEN, GREEN])

    def test_a_texture_repeats_or_is_clamped_or_mirrored(self):
        for wrap, hues in [(10497, [RED, GREEN]), (33071, [GREEN, GREEN]), (33648, [GREEN, RED])]:
            gltf = Gltf()
            mesh = gltf.textured_square([RED, GREEN], [(u + 1, v) for u, v in SQUARE_UV],
                                        sampler={"wrapS": wrap})
            self.assertEqual(self.hues(self.view(gltf, mesh), 24, 72), hues)

    def test_colours_with_no_alpha_are_opaque(self):
        gltf = Gltf()
        colors = gltf.accessor([RED] * 4, UNSIGNED_BYTE, normalized=True)
        material = gltf.add("materials", alphaMode="BLEND")
        gltf.add("nodes", mesh=gltf.square({"material": material}, COLOR_0=colors))
        self.assertEqual(self.shape(self.write("a.gltf", gltf.text()).name).colors, {(1, 0, 0, 1)})

    def test_a_mask_cuts_at_its_cutoff_and_leaves_the_rest_opaque(self):
        for cutoff, hues in [(0.2, [RED, GREEN]), (0.5, [None, GREEN]), (0.7, [None, None])]:
            gltf = Gltf()
            mesh = gltf.textured_square([(*RED, 80)] * 4 + [(*GREEN, 150)] * 4, alphaMode="MASK",
                                        alphaCutoff=cutoff)
            self.assertEqual(self.hues(self.view(gltf, mesh), 24, 72), hues)

    def test_a_cut_out_casts_the_shadow_of_what_is_left(self):
        def ground_light(*alphas):
            """Of a view down on the ground, from under a level roof."""
            gltf, half = Gltf(), math.sqrt(0.5)
            mesh = gltf.textured_square([(*RED, alpha) for alpha in alphas], alphaMode="MASK")
            picture = self.view(gltf, mesh, "(0,9,0.1) (0,0,0)", scale=[80] * 3,
                                translation=[-40, 10, -40], rotation=[half, 0, 0, half])
            return sum(picture.convert("L").getdata())

        full, none, stripes = ground_light(255), ground_light(0), ground_light(*[0, 255] * 80)
        self.assertGreater(none, 1.2 * full)
        self.assertAlmostEqual((stripes - full) / (none - full), 0.5, delta=0.25)
