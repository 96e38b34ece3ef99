"""Files as people have them."""
import bz2
import gzip
import io
import lzma
import zipfile

from harness import Case

TRACE = """CLASS Plate "{model}" SCALE 1.5; # a comment
INCLUDE "{included}";
TIME 0.5; CREATE A Plate; MOVE A Haul 2.5;
TIME 1.5; LABEL A "Grúa 1,5";
"""
PATH = "PATH Haul (0,0,0)\n(10.5,0,0.25);\n"
PLATE = "v 0 0 0\nv 1.5 0 0\nv 0 0.5 0\nf 1 2 3\n"


class Files(Case):
    def world(self, folder, names=("t.vtf", "paths.vtf", "plate.obj"), spell=str, **how):
        trace, included, model = names
        self.write(f"{folder}/{included}", spell(PATH))
        self.write(f"{folder}/{model}", PLATE)
        self.write(f"{folder}/{trace}", spell(TRACE.format(model=model, included=included)))
        done = self.siteplay("state", f"{folder}/{trace}", "--at", "1.75", "--hash", **how)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_marks_line_ends_and_names_change_nothing(self):
        plain = self.world("plain")
        for number, end in enumerate(["\r\n", "\r", "\n\ufeff"]):
            self.assertEqual(
                self.world(str(number), spell=lambda text: "\ufeff" + text.replace("\n", end)),
                plain)
        for language in ["C", "C.UTF-8"]:
            names = ("Día 1.VTF", "пути 2/ПУТИ.VTF", "模型/PLATE 100%s.OBJ")
            self.assertEqual(self.world("my site/工地", names, env={"LC_ALL": language}), plain)

    def test_a_model_given_as_the_trace_gets_one_message(self):
        for name, command in [("plate.obj", "check"), ("PLATE.IFC", "play")]:
            self.write(name, PLATE)
            said = self.siteplay(command, name, status=1, env={"DISPLAY": ""}).stderr
            self.assertRegex(said, rf"\Asiteplay: {name} is a model, not a trace.*CLASS.*\n\Z")
        said = self.siteplay("check", "-", stdin=PLATE * 99, status=1).stderr
        self.assertEqual(said.count("error:"), 1)

    def test_a_compressed_trace_gets_one_message(self):
        text = "".join(f"TIME {i * i}; MARK 'm{i}';\n" for i in range(999)).encode()
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as writer:
            writer.writestr("run.vtf", text)
        # A Zstandard frame of one raw block, from RFC 8878.
        zstd = b"\x28\xb5\x2f\xfd\x00\x58" + (len(text) << 3 | 1).to_bytes(3, "little") + text
        self.write("outer.vtf", "INCLUDE packed; CLASS C box; CREATE A C;")
        for name, packed in {"gzip": gzip.compress(text), "zip": archive.getvalue(), "zstd": zstd,
                             "xz": lzma.compress(text), "bzip2": bz2.compress(text)}.items():
            (self.folder / "packed").write_bytes(packed)
            for words in (["packed"], ["-"], ["packed", "--sort"], ["outer.vtf"]):
                said = self.siteplay("check", *words, stdin=packed, status=1).stderr
                self.assertEqual(said.count("error:"), 1)
                self.assertIn(f":1:1: error: this is compressed with {name},", said)
        self.assertIn('"A"', self.siteplay("state", "outer.vtf", "--at", 0, status=1).stdout)
