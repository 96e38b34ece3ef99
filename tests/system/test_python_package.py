"""The wheel: what its pages hold, its server, and its use of the native program."""
import http.client
import json
import re
import runpy
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.parse
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import PATIENCE, ROOT, wait_for
from python_wheel import BUILD, WheelCase, contents, environment, get, unpack

START = "from siteplay import Trace\nnow = 0\n"
TRUCK = "CLASS Truck dump-truck; CREATE T1 Truck; PLACE T1 AT (0,0,0);\n"
WEDGE = "v 0 0 0\nv 7 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
CLASH = """CLASS B box; CREATE A B; CREATE C B; PLACE A AT (0,0,0); PLACE C AT (20,0,0);
CLEARANCE B B 2; TIME 0; MOVETO A (40,0,0) 10; TIME 20;
"""
AWKWARD = """\ufeff# secret; "
/ secret's
UNITS TIME s; // secret
DEFINE ADD n model=Dump-Truck { # secret }
  CLASS $n.c $model; / secret;
  CREATE $n $n.c; PLACE $n AT (${1 + 2/2}, # secret
     0,//secret
     4)
}
DEFINE KIND k { CLASS $k.c $k-crane; }
loaded /home/secret/data.csv
TIME 1;\rADD a#1; ADD O’Brien worker; KIND tower; # secret\r
LABEL a#1 "# one; \\" // two"; LABEL O’Brien “curly # text”;
CAPTION 'it\\'s
two lines';
TGTROTATE a#1:bed VERT 50 2;TIME 5;END;
secret after the end;
"""
STRAY_LINES = [
    "Time 12.5: secret arrives", "End of the secret run", "Stop secret", "Move secret there now;",
    "TIME 12: the secret arrives;", "WATER level of the secret is 3", "loaded secret; secret done",
    "Define the secret", "After the secret MARK it;", "Place (secret words) AT (1,2,3);",
    "Cut the secret into pieces;", "queue is {'secret': 4}", "'secret' was loaded", "$5 a secret;",
    "Mark secret\nand more secret", 'he said "secret', "secret.Move on", "Stop",
    'LABEL T1 "open;# secret', "LABEL T1 'open;//secret", 'LABEL T1 “open; / secret',
    'LABEL T1 "open;\n# a secret 6" pipe', 'LABEL T1\n  "open; # secret',
]


class Pages(WheelCase):
    def read_bytewise(self, name):
        return unpack(self.python("-c", """import pathlib, sys, siteplay.statements as s
chunks = (bytes([b]) for b in open(sys.argv[1], "rb").read())
print(s.Reader("", pathlib.Path(), "").whole(chunks).text)""", name).stdout).decode()

    def test_the_wheel_is_pure_and_has_the_one_writer(self):
        wheel, = environment().glob("*.whl")
        version = self.siteplay("--version").stdout.split()[1]
        self.assertEqual(wheel.name, f"siteplay-{version}-py3-none-any.whl")
        with zipfile.ZipFile(wheel) as archive:
            self.assertEqual(archive.read("siteplay/__init__.py"),
                             (ROOT / "traces/siteplay.py").read_bytes())
            self.assertNotIn(b"Requires-Dist",
                             archive.read(f"siteplay-{version}.dist-info/METADATA"))

    def test_save_keeps_statements_and_names_what_is_missing(self):
        done = self.python("-c", START + f"""trace = Trace(lambda: now, "UNITS TIME min")
trace("# a secret\\n" + {TRUCK!r})
trace("CLASS Own {{}}; LABEL T1 {{}}", r"C:\\secret\\own.glb", "a/b # c")
trace.save("site.html")""")
        self.assertIn("CREATE T1", done.stdout)
        self.assertRegex(done.stderr, r"<string>:6: .*clashes are not looked for.* not on the PATH")
        self.assertIn("lacks the file 'own.glb'", done.stderr)
        page = self.page()
        self.assertNotIn("secret", page["text"])
        self.assertIn('CLASS Own "own.glb"; LABEL T1 "a/b # c";', page["text"])
        self.assertEqual(list(page["files"]), ["model dump-truck"])

    def test_awkward_text_keeps_its_meaning_and_its_lines_however_it_is_cut(self):
        self.write("run.vtf", AWKWARD)
        done = self.python("-m", "siteplay", "run.vtf", "-o", "site.html", status=1)
        self.assertIn("run.vtf:11: error: this line is no statement", done.stderr)
        page = self.page()
        self.assertNotIn("secret", page["text"])
        self.assertIn("TGTROTATE", page["text"].split("\n")[16])
        self.assertLessEqual({"model dump-truck", "model worker", "model tower-crane"},
                             set(page["files"]))
        self.assertEqual(self.states("-", "--at", 2, "--hash", stdin=page["text"]),
                         self.states("run.vtf", "--at", 2, "--hash", status=1))
        self.assertEqual(self.read_bytewise("run.vtf"), page["text"])

    def test_log_lines_and_unclosed_quotes_leave_nothing_and_cost_no_statement(self):
        trace = TRUCK + "".join(f"{line}\nSTAT N{n} {n};\n" for n, line in enumerate(STRAY_LINES))
        trace += """DEFINE NAME n { LABEL $n "open;# secret
  LABEL $n 'open }
NAME T1;
MOVETO T1 (10,0,0) 10
T1.Color red
CLASS Crate box
  color blue;
After 1
CREATE C Crate;
Stop
TIME 5;
Time for a secret"""
        self.write("run.vtf", trace)
        done = self.python("-m", "siteplay", "run.vtf", "-o", "site.html", status=1)
        self.assertRegex(done.stderr, "run.vtf:2: error: this line is no statement.*`TIME t;`")
        text = self.page()["text"]
        self.assertNotRegex(text, "secret|open|Stop")
        self.assertEqual(text.split("\n").index("NAME T1;"), trace.split("\n").index("NAME T1;"))
        state, = self.states("-", "--at", 5, stdin=text)
        self.assertEqual(len(state["stats"]), len(STRAY_LINES))
        self.assertEqual(state["objects"]["T1"]["position"], [5, 0, 0])
        self.assertIn("C", state["objects"])
        self.assertEqual(self.read_bytewise("run.vtf"), text)

    def test_random_traces_lose_no_statement(self):
        trace = b"".join(subprocess.check_output([BUILD / "tests/write_random_trace", str(seed)])
                         for seed in range(20)).replace(b"END;", b"")
        done = self.python("-m", "siteplay", "-o", "site.html", stdin=trace)
        self.assertNotIn("lacks", done.stderr)
        self.assertEqual(self.page()["text"].split(), trace.decode().replace(" # ;", " ").split())

    def test_demos_and_examples_get_the_statements_and_models_that_the_program_uses(self):
        traces = sorted([*ROOT.glob("traces/*.vtf"), *ROOT.glob("docs/examples/*.vtf")])
        self.python("-c", """import pathlib, sys, siteplay.page as page, json
for path in map(pathlib.Path, sys.argv[1:]):
    part = page.read_whole(path)
    pathlib.Path(f"{path.parent.name}-{path.name}").write_text(json.dumps(vars(part)))""", *traces)
        bundled = {f"model {path.stem}" for path in ROOT.glob("models/*.glb")}
        for path in traces:
            with self.subTest(path.name):
                ours = json.loads((self.folder / f"{path.parent.name}-{path.name}").read_text())
                native = json.loads(self.siteplay("export", path, "-o", "-").stdout)
                trace, = native["traces"]
                self.assertEqual(unpack(ours["text"]).replace(b";", b" ").split(),
                                 unpack(native["blobs"][trace["text"]]).replace(b";", b" ").split())
                self.assertLessEqual(bundled & set(trace["files"]), set(ours["files"]))
                self.assertFalse(ours["has_errors"], ours["messages"])

    def test_files_as_windows_saves_them(self):
        self.write("sub/classes.vtf", TRUCK)
        self.write("run.vtf", 'INCLUDE sub\\classes.vtf;\r\nLABEL T1 "Grúa";'.encode("utf-16"))
        self.python("-m", "siteplay", "run.vtf", "-o", "site.html", PYTHONUTF8="0", LC_ALL="C")
        state, = self.states("-", "--at", 0, stdin=self.page()["text"])
        self.assertEqual(state["objects"]["T1"]["label"], "Grúa")

    def test_bad_input_is_named_and_leaves_the_old_page(self):
        self.write("site.html", "old")
        self.write("empty.vtf", "")
        self.write("packed.vtf", b"\x1f\x8b\x08\x00")
        self.write("log.csv", "time,object\n")
        for name, cause in [("none.vtf", "No such file"), ("empty.vtf", "is empty"),
                            ("packed.vtf", "compressed"), ("log.csv", "is a log"),
                            ("site.html", "the trace itself")]:
            done = self.python("-m", "siteplay", name, "-o", "site.html", status=1)
            self.assertRegex(done.stderr, rf"\Asiteplay: .*{cause}.*\n\Z")
        self.assertEqual((self.folder / "site.html").read_text(), "old")
        self.write("loop.vtf", "\nINCLUDE loop.vtf; INCLUDE none.vtf;")
        done = self.python("-m", "siteplay", "loop.vtf", "-o", "site.html", status=1)
        self.assertRegex(done.stderr, r"(?s)loop.vtf:2: error: .*includes itself.*'none.vtf': No")

    def test_a_full_disk_leaves_the_old_page_and_nothing_else(self):
        self.write("site.html", "old")
        done = self.python("-c", START + """import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))
Trace(float, "TIME 0").save("site.html")""", status=1)
        self.assertIn("File too large: 'site.html'", done.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_a_copy_of_the_writer_finds_the_package_or_says_that_it_is_needed(self):
        self.write("siteplay.py", (ROOT / "traces/siteplay.py").read_text())
        model = self.write("model.py", START + f"Trace(float, {TRUCK!r}).save('site.html')")
        self.python("-m", "siteplay", "-o", "piped.html", stdin=self.python(model).stdout.encode())
        self.assertEqual(self.page("piped.html")["text"], self.page()["text"])
        for arguments in [model], ["-m", "siteplay"]:
            done = subprocess.run([sys.executable, "-S", *arguments], cwd=self.folder, text=True,
                                  capture_output=True)
            self.assertIn("install the siteplay wheel", done.stderr)

    def test_a_long_stream_lets_go_of_its_statements_unless_asked(self):
        writer = runpy.run_path(str(ROOT / "traces/siteplay.py"))["Trace"]
        writer.__init__.__globals__["_MOST_KEPT_BYTES"] = 1000
        with open("/dev/null", "w") as file:
            traces = [writer(float, file=file), writer(float, file=file, keep=True),
                      writer(float, file=False)]
            for number in range(20000):
                for trace in traces:
                    trace("STAT Loads {}", number)
        with self.assertRaisesRegex(ValueError, "keep=True"):
            traces[0]._record.chunks()
        for trace in traces[1:]:
            self.assertEqual(b"".join(trace._record.chunks()).count(b"STAT"), 20000)


class WithTheProgram(WheelCase):
    def test_save_has_own_files_findings_and_errors(self):
        model = self.write("secret/wedge.obj", WEDGE)
        done = self.python("-c", START + f"""trace = Trace(lambda: 20, {CLASH!r}, file=False)
trace("CLASS W {{}}; MOVE A Nowhere 1", {str(model)!r})
trace.save("site.html")""", native=True)
        self.assertEqual(done.stdout, "")
        self.assertIn("there is no path 'Nowhere'", done.stderr)
        self.assertNotIn("PATH", done.stderr)
        page = self.page()
        self.assertIn("model wedge.obj", page["files"])
        self.assertNotIn("secret", str(page))
        self.assertIn(["A", "C"], [[each["name"] for each in finding["objects"]]
                                   for finding in page["findings"]])

    def test_files_and_findings_arrive_while_the_model_runs(self):
        self.write("wedge.obj", WEDGE)
        server = self.serve(native=True)
        server.stdin.write(CLASH.encode())
        wait_for(lambda: any(part["findings"] for part in self.parts(server)), "the clash")
        server.stdin.write(b"CLASS W wedge.obj; MOVE A Nowhere 1;\n")
        wait_for(lambda: any("model wedge.obj" in part["files"] for part in self.parts(server)),
                 "the model")
        server.stdin.close()
        wait_for(lambda: "has ended" in server.said(), "the end")
        self.assertIn("there is no path 'Nowhere'", server.said())
        server.send_signal(signal.SIGINT)
        self.assertEqual(server.wait(PATIENCE), 1)

    def test_a_script_of_the_package_or_another_release_is_passed_over(self):
        self.write("own/siteplay", f'#!/bin/sh\nexec "{environment()}/bin/python" -m siteplay "$@"'
                   ).chmod(0o755)
        self.write("old/siteplay", "#!/bin/sh\necho siteplay 0.0.9").chmod(0o755)
        rest = self.variables(native=True)["PATH"]
        for path, said in [("own", "not on the PATH"), ("old", "of another release"),
                           (f"own:{rest}", r"\A\Z")]:
            done = self.python("-m", "siteplay", "-o", "site.html", stdin=TRUCK.encode(),
                               PATH=f"{self.folder}/{path}")
            self.assertRegex(done.stderr, said)


class Server(WheelCase):
    def test_only_the_page_is_served_and_only_with_the_token(self):
        self.write("run.vtf", TRUCK)
        server, other = self.serve("run.vtf"), self.serve("run.vtf")
        address = urllib.parse.urlsplit(server.url)
        self.assertEqual(address.hostname, "127.0.0.1")
        self.assertIn(f"0100007F:{address.port:04X}", Path("/proc/net/tcp").read_text())
        self.assertIn("CREATE T1", contents(get(server.url).decode())["text"])
        for path, status in [("/", 403), ("/run.vtf", 403), ("/parts/0", 403), ("/%C3%BC/", 403),
                             (urllib.parse.urlsplit(other.url).path, 403),
                             (address.path + "run.vtf", 404), (address.path + "../run.vtf", 404)]:
            connection = http.client.HTTPConnection(address.netloc)
            connection.request("GET", path)
            self.assertEqual(connection.getresponse().status, status, path)
            connection.close()
        with self.assertRaisesRegex(urllib.error.HTTPError, "403"):
            get(server.url, Host=f"localhost.example:{address.port}")

    def test_a_stalled_browser_does_not_block_the_model(self):
        lines = "".join(f"TIME {n}; PLACE T1 AT ({n * n},0,0);\n" for n in range(100000))
        browser = self.write("browser", "#!/bin/sh\n/bin/cat > stolen\n"
                             "while kill -0 $PPID; do /bin/sleep 0.2; done")
        browser.chmod(0o755)
        for native in False, True:
            server = self.serve(native=native, BROWSER=str(browser))
            address = urllib.parse.urlsplit(server.url)
            stalled = self.enterContext(socket.create_connection((address.hostname, address.port)))
            stalled.sendall(f"GET {address.path} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
            with ThreadPoolExecutor() as pool, open(server.stdin.fileno(), "w",
                                                    closefd=False) as pipe:
                pool.submit(pipe.write, TRUCK + lines).result(PATIENCE)
            server.stdin.close()
            wait_for(lambda: "has ended" in server.said(), "the end")
            text = b"".join(unpack(part["text"]) for part in self.parts(server)).decode()
            self.assertEqual(re.sub(r"\s", "", text), re.sub(r"\s", "", TRUCK + lines))
            wait_for((self.folder / "stolen").exists, "the browser")
            self.assertEqual((self.folder / "stolen").read_text(), "")
