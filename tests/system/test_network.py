"""Traces over TCP, viewers in step, and the wall clock. Everything stays on the loopback."""
import contextlib
import json
import os
import re
import socket
import struct
import subprocess
from collections import namedtuple
from time import sleep

from PIL import Image

from desktop import DesktopCase
from harness import PATIENCE, ROOT, Case, difference, picture, wait_for
from test_gltf import Gltf
from relay import LOOPBACK, Relay, in_background

SITE = """CLASS Crate box SIZE (2,2,2) COLOR red; CAMERA (0,1,20) (0,1,0);
TIME 0; CREATE Mover Crate; PLACE Mover AT (-4,0,-4); SLIDE Mover (12,0,0) 900;
FUZZYOBJECT Spray; ATTACH Spray Mover (0,2,0); SETVELOCITY Spray SPHERE (0,4,0) 1;
SETSIZE Spray 0.2; SETLIFE Spray 1; SETRATE Spray 100;
TIME 900;
"""
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
FRAME = 1 / 60
DELAY = 0.1

Step = namedtuple("Step", "clock time state hash delay")


def message(kind, body):
    return kind + struct.pack(">H", len(body)) + body


def hello(version=2):
    return message(b"H", b"siteplay" + struct.pack(">H", version))


def read_to_end(connection):
    received = b""
    with contextlib.suppress(ConnectionError):
        while data := connection.recv(1 << 16):
            received += data
    return received


def ping_and_never_read(connection):
    with contextlib.suppress(OSError):
        connection.sendall(hello() + message(b"R", bytes(16)))
        while True:
            connection.sendall(message(b"?", bytes(8)))
            sleep(0.1)


class Log:
    """A process's standard error."""

    def __init__(self, case):
        self.path = case.folder / f"{len(list(case.folder.glob('*.log')))}.log"
        self.file = case.enterContext(self.path.open("wb"))

    def text(self):
        return self.path.read_text()

    def expect(self, pattern):
        return wait_for(lambda: re.search(pattern, self.text()), f"the message {pattern!r}")

    def port(self, doing):
        return int(self.expect(rf"{doing} on 127\.0\.0\.1:(\d+)\n")[1])

    def steps(self, since=0):
        lines = re.findall(r"step clock=(\S+) time=(\S+)s state=(\w+) hash=(\w+)"
                           r"(?: offset=\S+ delay=(\S+))?\n", self.text())
        return [Step(float(clock), float(time), state, digest, float(delay or "inf"))
                for clock, time, state, digest, delay in lines if float(clock) >= since]

    def step(self, what, condition):
        """Waits until the latest step meets the condition."""
        return wait_for(lambda: next(filter(condition, self.steps()[-1:]), None), what)


class Peers(Case):
    def connect(self, port):
        return self.enterContext(socket.create_connection((LOOPBACK, port), PATIENCE))


class Listening(Peers):
    def listen(self, *arguments):
        log = Log(self)
        process = self.start(*arguments, "--listen", 0, stdout=subprocess.PIPE, stderr=log.file)
        return process, log, log.port("listening")

    def sent(self, text, *arguments, status=0):
        """What a command prints, on standard output and error, for a trace sent to it."""
        process, log, port = self.listen(*arguments)
        with self.connect(port) as model:
            model.sendall(text.encode())
        output = process.communicate(timeout=PATIENCE)[0].decode()
        self.assertEqual(process.returncode, status, log.text())
        return output, log.text()

    def test_each_command_gives_what_it_gives_for_the_file(self):
        trace = self.write("site.vtf", SITE)
        for command in [["check"], ["state", "--at", 7, "--hash"]]:
            self.assertEqual(self.sent(SITE, *command)[0], self.siteplay(*command, trace).stdout)
        self.sent(SITE, "render", "-o", "sent.png", "--at", 7, "--size", "320x180")
        self.assertEqual(difference(picture(self.folder / "sent.png"), self.still(trace, 7)), 0)

    def test_connections_that_send_nothing_keep_nobody_out(self):
        process, _, port = self.listen("check")
        self.connect(port).close()
        for _ in range(20):
            self.connect(port)
        with self.connect(port) as model:
            model.sendall(b"TIME 5;")
        self.assertIn(b"1 statement,", process.communicate(timeout=PATIENCE)[0])

    def test_wrong_calls_and_a_port_in_use(self):
        for call in ["check --listen 65536", "check --listen :1", "check --listen host",
                     "check a.vtf --listen 0", "--listen 0 --join 0", "--join 0 --paused"]:
            self.siteplay(*call.split(), status=2)
        port = self.listen("check")[2]
        self.assertIn(f"cannot listen on {port}: ",
                      self.siteplay("check", "--listen", port, status=1).stderr)

    def test_include_is_refused_and_the_rest_plays(self):
        self.write("models/more.vtf", "STAT Included 1;")
        output, said = self.sent("INCLUDE models/more.vtf; STAT Sent 1;",
                                 "state", "--at", 0, "--models", "models", status=1)
        self.assertEqual(json.loads(output)["stats"], {"Sent": 1})
        self.assertRegex(said, "<network>:1:9: error: .* may not include files")

    def write_assets(self, folder):
        """An image, a model, and the parts of other models."""
        self.write(f"{folder}/plain.obj", TRIANGLE)
        self.write(f"{folder}/face.ppm", b"P6 1 1 255 abc")
        Image.new("L", (4, 4)).save(self.folder / folder / "heights.png")
        self.write(f"{folder}/points.bin", struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        self.write(f"{folder}/marked.mtl", "newmtl m\nmap_Kd only-named-here.png\n")

    def uses_of(self, folder):
        """Statements that each reach one of those files, which are in `folder` from the models."""
        number = len(list(self.folder.glob("models/*")))
        self.write(f"models/{number}.mtl", f"newmtl m\nmap_Kd {folder}/face.ppm\n")
        self.write(f"models/{number}.obj", f"mtllib {number}.mtl\nusemtl m\n{TRIANGLE}")
        self.write(f"models/{number}.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "scene": 0, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36, "uri": os.path.relpath(
                self.folder / "models" / folder / "points.bin", self.folder / "models")}]}))
        return (f'CLASS A{number} "{folder}/plain.obj";\n'
                f'SITEPLAN "{folder}/face.ppm" (0,0,0) (1,0,1);\n'
                f'TERRAIN "{folder}/heights.png";\n'
                f"CLASS B{number} {number}.obj;\nCLASS C{number} {number}.gltf;\n")

    def test_files_in_the_model_folders_load_and_no_others(self):
        self.write_assets("models/kit")
        self.write_assets("models-private")
        (self.folder / "models/link").symlink_to("../models-private")
        (self.folder / "library").symlink_to("models")
        inside = self.uses_of("kit") + self.uses_of("kit/../kit") + "CLASS D excavator;"
        self.assertIn("0 warnings", self.sent(inside, "check", "--models", "library")[0])

        outside = "".join(map(self.uses_of, ["../models-private", self.folder / "models-private",
                                             "link"])) + "CLASS D models-private/plain.obj;"
        self.assertIn("0 warnings",
                      self.siteplay("check", "-", "--models", "models", stdin=outside).stdout)
        said = self.sent(outside, "check", "--models", "models")[1]
        self.assertEqual(re.findall(r"<network>:(\d+):\d+: warning", said),
                         [str(line) for line in range(1, 17)], said)

    def test_a_gltf_image_outside_is_not_read(self):
        self.write_assets("private")
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.textured_square([(0, 0, 0)]))
        gltf["images"] = [{"uri": "../private/face.ppm"}]
        self.write("models/a.gltf", gltf.text())
        call = "check", "--models", "models"
        self.assertEqual(self.siteplay(*call, "-", stdin="CLASS A a.gltf;").stderr, "")
        self.assertIn("in a --models folder", self.sent("CLASS A a.gltf;", *call)[1])

    def test_a_material_library_outside_is_not_read(self):
        self.write_assets("private")
        self.write("models/a.obj", f"mtllib ../private/marked.mtl\nusemtl m\n{TRIANGLE}")
        call = "check", "--models", "models"
        self.assertIn("only-named-here", self.siteplay(*call, "-", stdin="CLASS A a.obj;").stderr)
        self.assertNotIn("only-named-here", self.sent("CLASS A a.obj;", *call)[1])


class Viewers(Peers, DesktopCase):
    def view(self, *arguments, **streams):
        log = Log(self)
        window = self.play("play", *arguments, "--stats", stderr=log.file, **streams)
        window.log = log
        return window

    def lead(self, *arguments, **streams):
        leader = self.view(*arguments, "--share", 0, **streams)
        leader.port = leader.log.port("sharing")
        return leader

    def focus(self, window):
        window.xdotool("windowfocus", "--sync", window.id)
        return window

    def hash_of(self, text, time):
        return self.states("-", "--at", f"{time!r}s", "--hash", stdin=text)[0]["hash"]

    def expect_still(self, window, text, time):
        wanted = (time, self.hash_of(text, time))
        window.log.step(f"the frame at {time}", lambda step: (step.time, step.hash) == wanted)

    def close(self, *windows, status=0):
        for window in windows:
            window.process.terminate()
            self.assertEqual(window.process.wait(PATIENCE), status, window.log.text()[-2000:])


class Keys(Viewers):
    """The leader listens on every interface, and is reached only over the loopback."""

    def lead_widely(self, key=""):
        leader = self.view(self.write("site.vtf", SITE), "--paused", "--at", 9,
                           "--share", f"0.0.0.0:0{key}")
        leader.port, leader.key = leader.log.expect(r"siteplay --join \S+:(\d+)/(\w+)\n").groups()
        return leader

    def test_a_peer_without_the_key_gets_nothing(self):
        leader = self.lead_widely()
        self.assertRegex(leader.key, "^[0-9a-f]{32}$")
        self.assertNotEqual(self.lead_widely().key, leader.key)
        key = leader.key.encode()
        wrong = [message(b"K", text) for text in [b"", key[:-1], key + b"0", key[::-1]]]
        for opening in [b"", message(b"?", bytes(8)), *wrong]:
            peer = self.connect(int(leader.port))
            peer.sendall(hello() + opening + message(b"R", bytes(16)))
            self.assertEqual(read_to_end(peer), hello() + message(b"D", b""))
        self.view("--join", leader.port).log.expect("it needs a key")
        self.view("--join", f"{leader.port}/{leader.key[::-1]}").log.expect("the key is wrong")

    def test_a_follower_with_the_key_follows_and_never_shows_it(self):
        leader = self.lead_widely("/a_key_of_our_own_choosing")
        self.assertEqual(leader.key, "a_key_of_our_own_choosing")
        follower = self.view("--join", f"{LOOPBACK}:{leader.port}/{leader.key}")
        self.expect_still(follower, SITE, 9)
        self.assertNotIn(leader.key, follower.title() + follower.log.text())
        self.siteplay("site.vtf", "--share", "0.0.0.0:0/short", status=2)


class InStep(Viewers):
    def assert_plays_in_step(self, leader, follower, state, speed):
        """Compares each of the follower's frames with where the leader was at that moment."""
        def pairs():
            # A leader that has stalled on a busy machine does not move evenly.
            led = leader.log.steps(first.clock)
            return [(step, a.time + speed * (step.clock - a.clock)) for a, b in zip(led, led[1:])
                    if abs(b.time - a.time - speed * (b.clock - a.clock)) < 0.001
                    for step in follower.log.steps(a.clock) if step.clock < b.clock and sure(step)]

        def sure(step):
            """Whether a ping has crossed without waiting for a busy machine."""
            return step.delay < DELAY + FRAME / 2

        first = follower.log.step(state, lambda step: step.state == state and sure(step))
        self.assertGreaterEqual(first.delay, DELAY)
        wait_for(lambda: len(pairs()) >= 8, "frames to compare")
        for step, led in pairs():
            self.assertAlmostEqual(step.time, led, delta=FRAME)
        self.assertEqual(first.hash, self.hash_of(SITE, first.time))

    def test_a_late_follower_keeps_step_through_100_ms_of_delay(self):
        leader = self.lead(self.write("site.vtf", SITE), "--at", 100)
        leader.expect(r"playing \| shared with 0")
        relay = self.enterContext(Relay(leader.port, DELAY))
        follower = self.view("--join", relay.address)
        self.assert_plays_in_step(leader, follower, "playing", 1)
        leader.expect("shared with 1")

        self.focus(leader).press("space")
        self.expect_still(follower, SITE, leader.log.step("a pause",
                                                          lambda step: step.state == "paused").time)
        leader.enter("j10:00.5")
        for window in leader, follower:
            self.expect_still(window, SITE, 600.5)
        follower.expect(r"^site.vtf \| 10:00.500 paused \| following")
        leader.press("r")
        self.assert_plays_in_step(leader, follower, "reversing", -1)
        self.close(leader, follower)

    def test_a_follower_has_its_own_camera_and_not_the_playhead(self):
        trace = self.write("site.vtf", SITE)
        leader = self.lead(trace, "--paused", "--at", 7)
        follower = self.view("--join", leader.port, "--view", "plan")
        follower.expect(r"0:07.000 paused \| following")
        self.focus(follower).press("Right", "space", "F12")
        self.assertEqual(difference(self.snapshot(1), self.rendered(trace, 7, "--view", "plan")), 0)
        follower.expect(r"0:07.000 paused \| following")
        self.assertEqual({step.time for step in leader.log.steps()} - {0}, {7})

    def test_it_connects_resumes_from_its_byte_and_starts_over_for_a_new_trace(self):
        relay = self.enterContext(Relay())
        follower = self.view("--join", relay.address, "--record", "kept.vtf")
        follower.expect("connecting")
        leader = self.lead("-", "--paused", "--at", 950, stdin=subprocess.PIPE, bufsize=0)
        relay.target = leader.port
        before, after = SITE + "SLIDE Mov", "er (0,5,0) 100; TIME 1000;"
        leader.process.stdin.write(before.encode())
        follower.expect(r"15:00.000 waiting \| following")
        relay.cut()
        follower.expect("lost")
        leader.process.stdin.write(after.encode())
        relay.target = leader.port
        self.expect_still(follower, before + after, 950)
        self.assertEqual(relay.served.count(b"CLASS Crate"), 1)

        relay.cut()
        self.close(leader)
        trace = self.write("other.vtf", SITE.replace("100", "50"))
        relay.target = self.lead(trace, "--paused", "--at", 3).port
        self.expect_still(follower, trace.read_text(), 3)
        follower.expect(r"^other.vtf .* following")
        self.write("other.vtf", SITE.replace("100", "250"))
        self.expect_still(follower, trace.read_text(), 3)
        self.assertEqual((self.folder / "kept.vtf").read_text().split(), (before + after).split())
        self.close(follower)

    def test_stalled_and_garbled_peers_hold_up_nobody(self):
        text = f"LOADADDON '{'more than sockets hold ' * 100}';\n" * 4000 + SITE
        leader = self.lead(self.write("site.vtf", text), "--paused", "--at", 7)
        in_background(ping_and_never_read, self.connect(leader.port))
        leader.expect("shared with 1")
        for _ in range(70):
            self.connect(leader.port)
        for garbage in [b"GET / HTTP/1.1\r\n\r\n", hello(1), hello() + message(b"X", bytes(9))]:
            garbled = self.connect(leader.port)
            garbled.sendall(garbage)
            self.assertIn(read_to_end(garbled), [hello(), b""])
        follower = self.view("--join", leader.port)
        self.expect_still(follower, SITE, 7)
        self.focus(leader).press("Right")
        self.expect_still(follower, SITE, 12)
        leader.expect("shared with 2")
        self.close(leader, follower)

    def test_a_follower_says_what_is_wrong_with_a_leader(self):
        server = self.enterContext(socket.create_server((LOOPBACK, 0)))
        server.settimeout(PATIENCE)
        follower = self.view("--join", server.getsockname()[1])
        for sent, said in [(hello(1), "speaks version 1"),
                           (hello() + message(b"X", bytes(9)), "not siteplay's protocol")]:
            with server.accept()[0] as connection:
                connection.sendall(sent)
                follower.log.expect(said)
        follower.expect("connecting")
        self.close(follower)


class Included(Viewers):
    def follow(self, leader, trace, time, *options):
        """A follower, once it shows what `state` gives for the file."""
        wanted = (time, self.states(trace, "--at", f"{time}s", "--hash", *options)[0]["hash"])
        follower = self.view("--join", leader.port)
        follower.log.step("the leader's frame", lambda step: (step.time, step.hash) == wanted)
        return follower

    def test_a_bundled_demo_is_followed_whole(self):
        demo = ROOT / "traces/concrete-pour.vtf"
        leader = self.lead(demo, "--paused", "--at", "20s")
        self.close(self.follow(leader, demo, 20), leader)

    def test_nested_files_from_a_pipe_while_the_recording_stays_raw(self):
        (self.folder / "parts").mkdir()
        self.write("parts/site.vtf", SITE + "# no line end")
        self.write("parts/outer.vtf", "include 'site.vtf'; LABEL Mover 'a; INCLUDE b;';")
        before, after = "# INCLUDE none.vtf;\nSTAT Sent 1; INCLUDE parts/ou", "ter.vtf; TIME 950;"
        leader = self.lead("-", "--paused", "--at", 920, "--record", "raw.vtf",
                           stdin=subprocess.PIPE, bufsize=0)
        leader.process.stdin.write(before.encode())
        wait_for(lambda: (self.folder / "raw.vtf").read_text() == before, "half a statement")
        leader.process.stdin.write(after.encode())
        self.close(self.follow(leader, self.write("whole.vtf", before + after), 920), leader)
        self.assertEqual((self.folder / "raw.vtf").read_text(), before + after)

    def test_a_sorted_trace_is_sent_in_the_order_that_it_was_read(self):
        self.write("site.vtf", SITE)
        trace = self.write("main.vtf", "INCLUDE site.vtf; TIME 920; LABEL Mover late;"
                                       "TIME 910; LABEL Mover early;")
        leader = self.lead(trace, "--sort", "--paused", "--at", 915)
        self.close(self.follow(leader, trace, 915, "--sort"), leader)

    def test_what_is_broken_spoils_nothing_after_it(self):
        self.write("cut.vtf", SITE + "LABEL Mover")
        self.write("quote.vtf", "LABEL Mover 'open")
        trace = self.write("main.vtf", "INCLUDE cut.vtf; INCLUDE quote.vtf; INCLUDE none.vtf\n"
                                       "LABEL Mover 'kept'; TIME 950; SLIDE Mov")
        leader = self.lead(trace, "--paused", "--at", 920)
        follower = self.view("--join", leader.port, "--record", "sent.vtf")
        self.expect_still(follower, SITE + "LABEL Mover kept; TIME 950;", 920)
        follower.log.expect("(?s)may not include files.*ends inside this statement")
        self.assertEqual((self.folder / "sent.vtf").read_text().split("TIME 900;\n")[1],
                         "INCLUDE none.vtf;\nLABEL Mover 'kept';\nTIME 950;\nSLIDE Mov")

    def test_the_leader_is_told_that_include_in_a_definition_cannot_be_followed(self):
        self.write("site.vtf", SITE)
        trace = self.write("main.vtf", "DEFINE LOAD f { INCLUDE $f; } LOAD site.vtf;")
        leader = self.lead(trace, "--paused")
        leader.log.expect("main.vtf uses INCLUDE inside a DEFINE")
        self.view("--join", leader.port).log.expect("may not include files")


class WallClock(Viewers):
    def test_the_clock_runs_past_the_last_time_and_a_late_statement_keeps_its_own(self):
        leader = self.lead("--listen", 0, "--realtime", "--record", "kept.vtf")
        follower = self.view("--join", leader.port)
        model = self.connect(leader.log.port("listening"))
        text = ""
        for more, past in [(SITE.replace("TIME 900;", "AFTER 0.5 SETRATE Spray 30;"), 1),
                           ("TIME 0.2; SLIDE Mover (0,9,0) 900;", 2)]:
            model.sendall(more.encode())
            text += more
            for window in leader, follower:
                window.log.step("the frame past the last TIME", lambda step: step.time > past and
                                step.hash == self.hash_of(text, step.time))
        first, *_, last = [step for step in leader.log.steps() if step.state == "live"]
        self.assertAlmostEqual(last.time - first.time, last.clock - first.clock, delta=0.25)
        model.close()
        for window in leader, follower:
            window.expect("playing")
        self.close(leader, follower)
        self.assertEqual((self.folder / "kept.vtf").read_text(), text)
