"""Each limit, and each absurd number, is refused by name within 2 GB and 10 s of one processor."""
import resource
import subprocess
from pathlib import Path

from harness import SITEPLAY, Case

SETUP = "CLASS C box; CREATE A C; PATH P (0,0,0) (99,0,0); FUZZYOBJECT F; PLACE F AT (0,1,0);\n"
SANITIZED = b"__asan_init" in Path(SITEPLAY).read_bytes()  # it reserves terabytes, and is slow


def nest(levels, body):
    return "DEFINE D0 x { }" + "".join(
        f"DEFINE D{n + 1} x {{ {body.replace('INNER', f'D{n}')} }}" for n in range(levels)
    ) + f"D{levels} A;"


REFUSALS = [
    ("MARK " + "x" * (17 << 20) + ";", "16 MiB"),
    ("INCLUDE 0.vtf;", "32 levels"),
    (nest(40, "INNER $x;"), "32 levels"),
    ("AFTER 1 " * 99999 + "HIDE A;", "32 levels"),
    (nest(30, "INNER $x; INNER $x;"), "1,000,000"),
    (nest(30, "INNER $x$x$x;"), "16 MiB"),
    ("REPEAT 1e30 0 HIDE A;", "1,000,000"),
    ("DEFINE D " + " ".join(f"p{n}" for n in range(300)) + " { }", "256"),
    ("".join(f"CREATE {n + 1} C; ATTACH {n + 1} {n or 'A'};" for n in range(300)), "256 levels"),
    ("SETRATE F 1e30;", "20000000"),
    ("BURST F 1e300;", "20000000"),
    ("SETLIFE F 0; SETRATE F 1e30;", "1e+09"),
    ("SETLIFE F 3650d; SETRATE F 0.001;", "134217728 steps"),
    ("REPEAT 20000 0 ADDBOUNCE F PLANE (0,0,0) (0,1,0);", "10000 surfaces"),
    ("PLACE A AT (1e30,0,0);", "1e+12"),
    ("REPEAT 9 0 SCALE A (1e12,1,1) 0;", "1e+12"),
    ("TIME 1e300;", "1e+13"),
    ("MOVESPEED A P 1e-300;", "1e+13"),
    ("TERRAIN FROMPATHS CELL 1e-9;", "4096"),
    ("TERRAIN box SIZE (1e9,1,1e9) CELL 1;", "3072"),
]

BOUNDED = [
    "SETLIFE F 1e-9; SETRATE F 1e9;",
    "SETRATE F 1e-300;",
    "SETRATE F 99; SETVELOCITY F SPHERE (0,0,0) 1e12; SETGRAVITY F (1e12,0,0); SETMASS F 1e-300;",
    "PATH Q (0,0,0) (1e12,0,0) (0,0,1e12) SMOOTH; DUST D A AMOUNT 1e12; MOVE A Q 1e-9;",
    "SETRATE F 99; ROTATE A HOR 1e12 1; ADDBOUNCE F DISC (0,0,0) (1,1,0) 1e12 ON A;",
    "PASTE F; BURST F 99; SETLIFE F 9h; BURST F 99;",
    "PASTE F; SETVELOCITY F SPHERE (0,0,0) 1e12; SETGRAVITY F (1e12,0,0); SETMASS F 1e-300;"
    "SETDRAG F 1e12; BURST F 99;",
    "PASTE F; SETSOURCE F DISC (0,0,0) (0,1,0) 1e12; BURST F 50000;",
]


def cap():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


class Limits(Case):
    def capped(self, text, status):
        done = subprocess.run([SITEPLAY, "state", "-", "--at", "2", "--at", "1e12", "--threads=2"],
                              input=text, text=True, cwd=self.folder, capture_output=True,
                              preexec_fn=cap)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(len(done.stdout.splitlines()), 2)
        return done.stderr.partition("\n")[0]

    def test_a_refusal_names_its_limit(self):
        for n in range(40):
            self.write(f"{n}.vtf", f"INCLUDE {n + 1}.vtf;")
        for text, limit in REFUSALS:
            with self.subTest(text[:60]):
                said = self.capped(SETUP + text, 1)
                self.assertIn("limit", said)
                self.assertIn(limit, said)
        self.assertIn("0.00001", self.capped("TIMESTEP 1e-12;" + SETUP, 1))

    def test_what_is_allowed_is_bounded(self):
        for text in BOUNDED:
            with self.subTest(text):
                self.capped(SETUP + text, 0)
        self.capped("TIMESTEP 0.00001;" + SETUP + "SETRATE F 9; SETLIFE F 1;", 0)
        self.capped("TIMESTEP 0.00001;" + SETUP + "PASTE F; BURST F 500;", 0)

    def test_a_surface_of_particles_that_are_all_far_apart_is_bounded(self):
        spray = "SETLOOK F SURFACE; SETSOURCE F LINE (0,0,0) (1e12,0,0); BURST F 450;"
        done = subprocess.run([SITEPLAY, "export", "-", "--at=0", "--only=F", "-o", "x.obj",
                               "--threads=2"], input=SETUP + spray, text=True, cwd=self.folder,
                              capture_output=True, preexec_fn=cap)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater((self.folder / "x.obj").read_text().count("\nf "), 450)
