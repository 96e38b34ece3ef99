"""`siteplay export` to a page: what it holds, and what it does in Chromium with no network."""
import base64
import json
import os
import re
import shutil
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from browser import Browser
from harness import ROOT, SITEPLAY, Case, difference
from PIL import ExifTags, Image, PngImagePlugin

BOX = "CLASS B box; CREATE A B; PLACE A AT (0,0,0); SLIDE A (120,0,0) 2;"
TRIANGLE = "v 0 0 0\nv {0} 0 0\nv 0 {0} {0}\nf 1 2 3\n"


def element(page, name):
    return re.search(rf'<script [^>]*id="{name}">([^<]*)</script>', page.read_text())[1]


def unpack(blob):
    return zlib.decompress(base64.b64decode(blob))


def pack(data):
    return base64.b64encode(zlib.compress(data)).decode()


def payload_of(page):
    return json.loads(element(page, "payload"))


def statements_of(page):
    payload = payload_of(page)
    return unpack(payload["blobs"][payload["traces"][0]["text"]]).decode()


def all_that_is_in(page):
    blobs = [element(page, "wasm"), *payload_of(page)["blobs"]]
    text = page.read_text()
    for blob in blobs:
        text = text.replace(blob, "")
    return b"\n".join([text.encode(), *map(unpack, blobs)])


class PageCase(Case):
    def export(self, trace, *arguments, **how):
        self.said = self.siteplay("export", trace, "-o", "site.html", *arguments, **how).stderr
        return self.folder / "site.html"

    def private_site(self):
        """A trace that names every kind of file in every way. All that is private says so."""
        home = self.folder / "secret-home"
        self.write("secret-home/a/part.obj", "# secret remark\n" + TRIANGLE.format(1))
        self.write("secret-home/b/part.obj", TRIANGLE.format(5))
        self.write("secret-home/b/slab.obj", "mtllib secret-lost.mtl\n" + TRIANGLE.format(9))
        self.write("secret-home/way.csv", "x,y,z\n0,0,0\n30,5,0\n60,0,0\n")
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Author", "secret author")
        Image.new("RGB", (8, 8), "red").save(home / "plan.png", pnginfo=notes)
        exif = Image.Exif()
        exif[ExifTags.Base.Artist] = "secret photographer"
        photo = Image.merge("RGB", [Image.effect_noise((400, 400), 30) for _ in "RGB"])
        photo.save(home / "air.jpg", exif=exif, comment="secret remark", progressive=True)
        with open(home / "air.jpg", "ab") as file:
            file.write(b"secret trailer")
        Image.linear_gradient("L").resize((33, 33)).save(home / "hill.png", pnginfo=notes)
        self.write("secret-home/b/kit.vtf", "CLASS Near part.obj; # secret in an include\n")
        return self.write("secret-home/day.vtf", f"""# secret comment
            TERRAIN "{home}/hill.png" SIZE (60,4,60);
            SITEPLAN {home}/plan.png (0,0,0) (20,0,20);
            SITEPLAN {home}/air.jpg (-30,0,-30) (0,0,30);
            CLASS One "{home}/a/part.obj";  // secret after
            INCLUDE "{home}/b/kit.vtf";
            CLASS Again ..\\secret-home\\a\\part.obj;
            LOADADDON C:\\secret\\particles.dll;
            DEFINE Kit name file {{ # secret in a body
                CLASS $name "{home}/b/$file.obj"; }}
            DEFINE From folder name {{ CLASS $name "$folder/slab.obj"; }}
            DEFINE Unused {{ CLASS U "/secret/unused.glb"; }}
            DEFINE Say {{ CAPTION "/h was 3.5"; }} Say;
            Kit Big slab;  From "{home}/b" Wide;
            AFTER 1 Kit Late part;
            CLASS Lost "/secret/box";
            CLASS Truck dump-truck;
            PATH Way FILE "{home}/way.csv";
            TIME 2;
            CREATE A One; CREATE B Near; CREATE C Again; CREATE D Big; CREATE E Wide;
            CREATE F Late; CREATE G Lost; CREATE T Truck;
            PLACE A AT (1, # secret in a vector
                        0, 3); PLACE B AT (9,0,0); PLACE C AT (0,0,9); PLACE D AT (20,0,0);
            PLACE E AT (-20,0,0); PLACE F AT (0,0,-9); PLACE G AT (5,0,5);
            LABEL A "m3/h # kept"; MOVE T Way 5;
            TIME 4; PLACE T AT (500,0,0); TIME 5; PLACE T AT (20,0,20);
secret log line of the model
            INCLUDE "/secret/missing.vtf";
            LABEL A "secret unfinished" """)


class Contents(PageCase):
    def test_nothing_private_is_in_a_page(self):
        page = self.export(self.private_site(), status=1)
        everything = all_that_is_in(page)
        for private in (b"secret", bytes(self.folder), bytes(ROOT) + b"/"):
            self.assertEqual(re.findall(rb".{0,40}" + re.escape(private) + rb".{0,40}", everything),
                             [])
        self.assertIn('LABEL A "m3/h # kept";', statements_of(page))
        self.assertIn('CAPTION "/h was 3.5";', statements_of(page))
        payload = payload_of(page)
        photo = unpack(payload["blobs"][payload["traces"][0]["files"]["image air.jpg"]])
        self.assertLess(len(photo), (self.folder / "secret-home/air.jpg").stat().st_size)
        self.assertIn("CLASS Near part.obj;", statements_of(page))

    def test_a_page_holds_only_the_models_that_it_uses(self):
        page = self.export("-", stdin="CLASS A Excavator; CLASS B excavator; CLASS C empty;")
        self.assertEqual(list(payload_of(page)["traces"][0]["files"]), ["model excavator"])

    def test_the_working_day_can_be_mailed(self):
        self.assertLess(self.export(ROOT / "traces/working-day.vtf").stat().st_size, 5_000_000)

    def test_a_page_carries_clashes(self):
        trace = self.write("a/day.vtf", BOX + "CLEARANCE B B 1; CREATE W B; PLACE W AT (60,0,1.5);")
        [clash] = [each for each in payload_of(self.export(trace))["traces"][0]["findings"]
                   if "point" in each["objects"][0]]
        self.assertEqual({each["name"] for each in clash["objects"]}, {"A", "W"})
        self.assertAlmostEqual(clash["distance"], 0.5, places=2)
        self.assertEqual(clash["file"], "day.vtf")

    def test_with_no_web_player_it_says_how_to_build_one(self):
        alone = shutil.copy(SITEPLAY, self.folder)
        done = subprocess.run([alone, "export", "-", "-o", "x.html"], input=BOX, text=True,
                              capture_output=True, cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        self.assertIn("./run web", done.stderr)
        self.assertFalse((self.folder / "x.html").exists())

    def test_a_failure_writes_nothing(self):
        self.export("missing.vtf", status=1)
        self.export("-", "--only", "A", stdin=BOX, status=2)
        self.assertEqual(list(self.folder.iterdir()), [])
        trace = self.write("site.html", BOX)
        self.export(trace, status=1)
        self.assertEqual(trace.read_text(), BOX)


class InChromium(PageCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(Browser(size=(320, 180)))

    def page_states(self, times):
        return self.browser.run(f"Promise.all({json.dumps(times)}.map(t => siteplay.state(t)))")

    def native_states(self, trace, times):
        """Whether or not the trace has errors."""
        done = subprocess.run([SITEPLAY, "state", trace, "--hash", *(f"--at={t}" for t in times)],
                              capture_output=True, cwd=self.folder)
        states = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(states), len(times), done.stderr)
        return states

    def exported_payload(self, trace):
        page = self.folder / f"{trace.stem}.html"
        subprocess.run([SITEPLAY, "export", trace, "-o", page], capture_output=True)
        return element(page, "payload")

    def assert_native_states(self, traces, times, exported):
        """Plays all the traces in one load of a page. Exporting looks for clashes, which is slow,
        so only the first few are exported. The rest go as they are, with every bundled model."""
        def prepare(trace):
            payload = (self.exported_payload(trace) if trace in traces[:exported] else
                       f"withModels('{pack(trace.read_bytes())}')")
            return payload, self.native_states(trace, times)

        self.browser.open(self.export("-", stdin=BOX), "#quality=low&t=0")
        self.browser.run("document.body.hidden = true")  # so that the traces are not played
        models = sorted((Path(SITEPLAY).parent / "models").iterdir())
        files = {f"model {model.name}": number + 1 for number, model in enumerate(models)}
        self.browser.run(f"""window.withModels = text => ({{
            traces: [{{name: "trace", text: 0, findings: [], files: {json.dumps(files)}}}],
            blobs: [text, ...{[pack(model.read_bytes()) for model in models]}]}}), 0""")
        with ThreadPoolExecutor(2) as pool:
            for trace, (payload, expected) in zip(traces, pool.map(prepare, traces)):
                with self.subTest(trace.name):
                    self.browser.run(f"siteplay.open({payload})")
                    self.assertEqual(self.page_states(times), expected)

    def test_every_demo_gives_the_native_state(self):
        demos = sorted(ROOT.glob("traces/*.vtf"))
        self.assertGreater(len(demos), 15)
        self.assert_native_states(demos, ["9s", "2.5s"], exported=len(demos))

    def test_random_traces_give_the_native_state(self):
        writer = Path(SITEPLAY).parent / "tests/write_random_trace"
        traces = [self.write(f"{seed}.vtf", subprocess.check_output([writer, str(seed)]))
                  for seed in range(int(os.environ.get("SITEPLAY_SEEDS", 200)))]
        self.assert_native_states(traces, ["19.5s", "7.3s"], exported=10)

    def test_files_are_replayed_with_no_importer_and_no_request(self):
        trace = self.private_site()
        page = self.export(trace, status=1)
        expected = self.native_states(trace, [3, 6])
        native = self.still(trace, 3, "--quality=low", "--overlay=none", status=1)
        shutil.rmtree(trace.parent)
        self.browser.open(page, "#quality=low&t=0")
        self.assertEqual(self.page_states([3, 6]), expected)
        self.assertLess(difference(self.picture_at(3), native), 2.5)
        self.assertEqual([url for url in self.browser.requests if not url.startswith("data:")],
                         [page.as_uri()])

    def picture_at(self, time):
        self.browser.run(f"siteplay.seek({json.dumps(time)})")
        self.browser.run("document.getElementById('interface').style.opacity = 0")
        self.assertEqual(self.browser.complaints, [])
        return self.browser.screenshot()

    def test_pictures_match_the_native_ones(self):
        for demo, time, quality in (("storm", "60s", "high"), ("water-truck", "30s", "medium")):
            with self.subTest(demo):
                trace = ROOT / f"traces/{demo}.vtf"
                self.browser.open(self.export(trace), f"#quality={quality}&t={time}")
                native = self.still(trace, time, "--quality", quality, "--overlay=none")
                self.assertLess(difference(self.picture_at(time), native), 2.5)

    def test_names_stay_text_and_times_are_as_for_at(self):
        markup = "</script><script>window.hit=1</script><!-- <img src=x onerror=hit=1>"
        trace = self.write("<b>&amp;.vtf", f"""UNITS TIME min; {BOX} LABEL A "{markup}";
            CREATE "{markup}" B; PLACE "{markup}" AT (0,0,9);
            TIME 1; PLACE "{markup}" AT (0,0,99);""")
        self.browser.open(self.export(trace), "#quality=low&t=0")
        states = self.page_states([0.5, "90s"])
        self.assertEqual(states, self.native_states(trace, [0.5, "90s"]))
        self.assertEqual([state["objects"]["A"]["position"][0] for state in states], [30, 90])
        self.assertEqual(states[0]["objects"]["A"]["label"], markup)
        self.assertIsNone(self.browser.run("window.hit"))
        self.assertIn(trace.name, self.browser.run("document.title"))
        self.assertRaisesRegex(RuntimeError, "not a time", self.page_states, ["soon"])
        self.assertEqual(self.page_states([0.5]), states[:1])

    def test_a_log_exports(self):
        log = self.write("log.csv", "time,entity,activity\n0,T1,load\n60,T1,haul\n90,T1,dump\n")
        self.browser.open(self.export(log), "#quality=low&t=0")
        self.assertEqual(self.page_states([70]), self.native_states(log, [70]))

    def test_a_page_starts_empty_and_is_fed_live(self):
        text = "CLASS T dump-truck; PATH P (0,0,0) (90,0,0); CREATE A T; MOVE A P 9; TIME 5;"
        payload = {"traces": [{"name": "live", "files": {"model dump-truck": 0}}],
                   "blobs": [pack((Path(SITEPLAY).parent / "models/dump-truck").read_bytes())]}
        page = self.export("-", stdin=BOX)
        page.write_text(page.read_text().replace(element(page, "payload"), json.dumps(payload)))
        self.browser.open(page, "#quality=low&t=0")
        self.browser.run(f"siteplay.feed('{text[:30]}'), siteplay.feed('{text[30:]}')")
        self.assertEqual(self.page_states([3])[0]["objects"]["A"]["position"], [30, 0, 0])
        self.browser.run("siteplay.finish()")
        self.assertEqual(self.page_states([7]), self.native_states(self.write("t.vtf", text), [7]))

    def test_with_no_webgl_the_page_says_so(self):
        with Browser("--disable-webgl2") as browser:
            browser.visit(self.export("-", stdin=BOX))
            self.assertRaisesRegex(RuntimeError, "WebGL 2", browser.run, "siteplay.ready")
            self.assertIn("WebGL 2", browser.run("document.body.innerText"))
