"""The command line: wrong calls, bad input, check, help, models and installing."""
import re
import subprocess
from pathlib import Path

from harness import ROOT, SITEPLAY, Case

GOOD = "CLASS B box; PATH P (0,0,0) (9,0,0); CREATE A B;\nTIME 2; MOVE A P 3;\n"
READERS = [["check"], ["state", "--at", "0"], ["render", "--at", "0", "-o", "x.png"]]


class Calls(Case):
    def test_a_wrong_call_gets_one_line_and_status_2(self):
        self.write("t.vtf", GOOD)
        for call, word in [
            ("check", "name a trace"), ("chek t.vtf", "chek"), ("check t.vtf --fps 3", "--fps"),
            ("check t.vtf --threads 0", "--threads"), ("check t.vtf --models nowhere", "nowhere"),
            ("state t.vtf", "--at"), ("state t.vtf --at", "--at"), ("state t.vtf --at 1,5", "1,5"),
            ("state t.vtf --at nan", "nan"), ("state t.vtf --every 0", "--every"),
            ("state t.vtf --at 1 --to 2", "not both"),
            ("state t.vtf --from 3 --to 1 --every 1", "3"),
            ("t.vtf --speed -1", "--speed"), ("t.vtf --at 1 --at 2", "more than once"),
            ("render t.vtf --at 1", "-o"), ("render t.vtf -o x.png", "--at"),
            ("render t.vtf -o x.avi", "x.avi"), ("render t.vtf -o x.mp4 --at 1", "--from"),
            ("render t.vtf -o x.mp4 --size 0x9", "0x9"),
            ("render t.vtf -o x.mp4 --shard 3/2", "3/2"),
            ("render t.vtf -o x.mp4 --speed 2 --duration 9", "not both"),
            ("render t.vtf -o x.mp4 --overlay clok", "clok"), ("t.vtf --quality best", "best"),
            ("help MOVW", "MOVE"),
        ]:
            with self.subTest(call):
                done = self.siteplay(*call.split(), status=2)
                self.assertRegex(done.stderr, rf"\Asiteplay: .*{re.escape(word)}.*\n\Z")
                self.assertEqual(done.stdout, "")

    def test_no_arguments_gets_the_usage(self):
        self.assertEqual(self.siteplay(status=2).stderr, self.siteplay("--help").stdout)

    def test_version(self):
        release = re.search(r"siteplay VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.siteplay("--version").stdout, f"siteplay {release}\n")

    def test_the_manual_has_every_option(self):
        manual = (ROOT / "docs/commands.md").read_text()
        for command in ["play", "render", "check", "state", "models", "help"]:
            options = re.findall(r"^  (--\S+)", self.siteplay(command, "--help").stdout, re.M)
            self.assertIn("--threads", options)
            self.assertEqual([option for option in options if option not in manual], [])

    def test_help_lists_and_explains_statements(self):
        self.assertIn("SETRESTITUTION", self.siteplay("help").stdout)
        self.assertIn("REVERSE", self.siteplay("help", "move").stdout)
        self.assertIn("| `MOVE ", self.siteplay("help", "--markdown").stdout)
        self.assertIn("--shard", self.siteplay("help", "render").stdout)

    def test_a_full_disk_is_reported(self):
        self.write("t.vtf", GOOD)
        for call in ["--version", "check t.vtf", "state t.vtf --to 1e9 --every 1"]:
            with self.subTest(call), open("/dev/full", "w") as full:
                process = self.start(*call.split(), stdout=full, stderr=subprocess.PIPE)
                self.assertIn(b"No space left", process.communicate()[1])
                self.assertEqual(process.returncode, 1)


class Reading(Case):
    def test_what_is_no_trace_gets_one_message(self):
        self.write("empty.vtf", "")
        for name, word in [("absent.vtf", "No such file"), ("empty.vtf", "empty"),
                           (".", "directory"), ("-", "empty")]:
            for command, *options in READERS:
                with self.subTest(name=name, command=command):
                    done = self.siteplay(command, name, *options, status=1)
                    self.assertRegex(done.stderr, rf"\Asiteplay: .*{word}.*\n\Z")
                    self.assertEqual(done.stdout, "")
        self.assertFalse((self.folder / "x.png").exists())

    def test_check_sums_up(self):
        done = self.siteplay("check", "-", stdin=GOOD)
        self.assertEqual(done.stdout.splitlines(), ["5 statements, from time 2 to 5 s",
                                                    "1 object, 1 class, 1 path, 0 fluid objects",
                                                    "0 errors, 0 warnings"])

    def test_a_diagnostic_points_at_its_word(self):
        bad = GOOD + "HIDE Grúa%n;\n"
        self.write("a b.vtf", bad)
        for name, shown in [("a b.vtf", "a b.vtf"), ("-", "<stdin>")]:
            done = self.siteplay("check", name, stdin=bad, status=1, env={"LC_ALL": "C"})
            message, excerpt, caret = done.stderr.splitlines()
            self.assertRegex(message, rf"^{shown}:3:6: error: .*Grúa%n")
            self.assertEqual((excerpt, caret), ("HIDE Grúa%n;", "     ^"))

    def test_a_flood_is_summed_up(self):
        flood = "".join(f"HIDE truck{n};\n" for n in range(5000)) + "TIME x;"
        said = self.siteplay("check", "-", stdin=flood, status=1).stderr
        self.assertEqual(said.count(": error: HIDE"), 20)
        self.assertIn("<stdin>:5001:6: error: TIME", said)
        self.assertIn("4980 more like <stdin>:21:6 (HIDE", said)
        self.assertIn("5001 errors", said.splitlines()[-1])

    def test_sort_orders_time_blocks(self):
        log = GOOD + "TIME 1; CREATE C B;"
        self.siteplay("check", "-", stdin=log, status=1)
        self.assertIn("C", self.states("-", "--sort", "--at", 1, stdin=log)[0]["objects"])

    def test_motion_findings_are_asked_for(self):
        teleport = GOOD + "TIME 9; PLACE A AT (500,0,0);"
        self.assertEqual(self.siteplay("check", "-", stdin=teleport).stderr, "")
        self.assertRegex(self.siteplay("check", "-", "--motion", stdin=teleport).stderr,
                         r"<stdin>:3:\d+: warning")

    def test_max_particles(self):
        burst = "FUZZYOBJECT F; PLACE F AT (0,0,0); BURST F 100;"
        self.siteplay("check", "-", "--max-particles", 100, stdin=burst)
        self.siteplay("check", "-", "--max-particles", 50, stdin=burst, status=1)

    def test_models_are_found_beside_the_trace_and_then_under_models(self):
        self.write("site/t.vtf", "CLASS A a.obj; CLASS B b.obj;")
        for path in ["site/a.obj", "plant/b.obj"]:
            self.write(path, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertRegex(self.siteplay("check", "site/t.vtf").stderr, r"\A.*warning: .*'b\.obj'")
        self.assertEqual(self.siteplay("check", "site/t.vtf", "--models", "plant").stderr, "")


class Models(Case):
    def test_every_bundled_model_is_listed(self):
        listed = [line.split()[0] for line in self.siteplay("models").stdout.splitlines() if line]
        self.assertLessEqual({path.stem for path in ROOT.glob("models/*.glb")}, set(listed))

    def test_a_file_s_parts_and_bounds(self):
        self.write("sign.obj", "o board\nv 1 0 0\nv 3 0 0\nv 1 2.5 0\nf 1 2 3\n")
        self.assertRegex(self.siteplay("models", "sign.obj").stdout,
                         r"board +- +\(0,0,0\) +\(1,0,0\) to \(3,2\.5,0\)")
        self.assertIn("absent.obj", self.siteplay("models", "absent.obj", status=1).stderr)


class Installing(Case):
    def test_the_installed_tree_has_the_program_library_and_writers(self):
        subprocess.run(["cmake", "--install", Path(SITEPLAY).parent, "--prefix", self.folder],
                       check=True, capture_output=True)
        for name in ["lib*/libsiteplay.a", "include/siteplay/siteplay.h", "include/siteplay/emit.h",
                     "share/siteplay/siteplay.py"]:
            self.assertTrue(list(self.folder.glob(name)), name)
        self.assertIn(b"bucket", subprocess.check_output(["bin/siteplay", "models", "excavator"],
                                                         cwd=self.folder))
