"""`render`: stills, video, shards, and what a failure leaves behind."""
import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess

from harness import SITEPLAY, Case, difference, picture, wait_for

SCENE = """
CLASS Block box SCALE 2 COLOR red; CAMERA (0,4,12) (0,1,0);
TIME 0; CREATE A Block; PLACE A AT (-4,0,0); SLIDE A (8,0,0) 4;
FUZZYOBJECT F; ATTACH F A (0,1,0); SETVELOCITY F SPHERE (0,5,0) 2; SETSIZE F 0.3; SETRATE F 50;
"""
SMALL = ["--size", "96x54", "--quality", "low"]


class Export(Case):
    def setUp(self):
        super().setUp()
        self.write("t.vtf", SCENE)

    def render(self, output, *options, **how):
        return self.siteplay("render", "t.vtf", "-o", output, *SMALL, *options, **how)

    def small_still(self, at, trace="t.vtf", **how):
        return self.still(trace, at, *SMALL, **how)

    def probe(self, name):
        return json.loads(subprocess.check_output(
            ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json",
             self.folder / name]))["streams"][0]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


class Pictures(Export):
    def test_each_frame_is_the_still_for_its_time_through_a_change_of_ratio(self):
        self.write("t.vtf", SCENE + "TIME 2; VIEWRATIO 2;")
        self.render("%n%s-%03d.png", "--from", 1, "--fps", 2)
        self.assertEqual(self.files(), [f"%n%s-00{i}.png" for i in range(4)] + ["t.vtf"])
        frames = [picture(self.folder / name) for name in self.files()[:4]]
        self.assertEqual(difference(frames[1], self.small_still(1.5)), 0)
        self.assertEqual(difference(frames[3], self.small_still(3)), 0)
        self.assertGreater(difference(frames[1], frames[3]), 1)

    def test_a_stream_holds_the_same_pictures_from_a_pipe(self):
        done = self.siteplay("render", "-", "-o", "-", *SMALL, "--fps", 1, stdin=SCENE, binary=True)
        frames = done.stdout.split(b"P6\n96 54\n255\n")[1:]
        self.assertEqual(len(frames), 4)
        self.assertEqual(frames[2], self.small_still(2).tobytes())

    def test_shards_under_gnu_parallel_join_into_a_single_run(self):
        options = [*SMALL, "--fps", "2.5", "--overlay", "all"]
        job = shlex.join([SITEPLAY, "render", "t.vtf", "-o", "-", *options]) + " --shard {}/3"
        joined = subprocess.check_output(["parallel", "--keep-order", job, ":::", "1", "2", "3"],
                                         cwd=self.folder, env={**os.environ, "HOME": self.folder})
        self.assertEqual(joined.count(b"P6\n96 54\n"), 10)
        self.assertTrue(joined == self.render("-", *options, binary=True).stdout)

    def test_a_shard_numbers_its_frames_as_the_whole_run_does(self):
        done = self.render("f%d.png", "--fps", 1, "--shard", "2/2", "--stats")
        self.assertEqual(self.files(), ["f2.png", "f3.png", "t.vtf"])
        self.assertRegex(done.stderr, r"(?s)^2 frames.*simulate.*draw.*read back.*write")

    def test_a_wrong_device_lists_those_that_can_be_chosen(self):
        listed = self.render("x.png", "--at", 1, "--device", 999, status=1).stderr
        self.assertEqual(self.files(), ["t.vtf"])
        number, name = re.search(r"^  (\d+)  (.+) \(software\)$", listed, re.M).groups()
        for device in number, "software":
            done = self.render("x.png", "--at", 1, "--device", device, "--stats")
            self.assertIn(f"renderer: {name}, OpenGL ", done.stderr)
        self.assertIn("or software", self.render("x.png", "--device", "gpu", status=2).stderr)
        self.assertIn("with -o", self.siteplay("demo", "--device", 0, status=2).stderr)
        done = self.siteplay("demo", "-o", "x.png", "--at", 1, "--device", 999, status=1)
        self.assertEqual(done.stderr, listed)

    def test_a_trace_with_errors_is_still_drawn(self):
        faulty = self.small_still(1, "-", stdin=SCENE + "HIDE nobody;", status=1)
        self.assertEqual(difference(faulty, self.small_still(1)), 0)

    def test_a_large_file_is_read_only_as_far_as_the_picture_needs(self):
        text = SCENE + "".join(f"TIME {t}; SLIDE A (0,0,0) 1;\n" for t in range(9, 200000)) + "BAD;"
        self.write("long.vtf", text)
        self.assertEqual(difference(self.small_still(1, "long.vtf"),
                                    self.small_still(1, "-", stdin=text, status=1)), 0)

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.start("render", "t.vtf", "-o", "f%d.png", *SMALL, "--fps", 1, stderr=theirs).wait()
        self.assertIn(b"100%  frame 4 of 4", os.read(ours, 4096))


class Video(Export):
    def test_formats_frame_counts_and_sizes(self):
        for name, options, codec, frames, size in [
            ("-x:y%d.mp4", "--size 97x55 --fps 10 --from 0.1 --to 0.4", "h264", 3, (98, 56)),
            ("x.WEBM", "--fps 4 --duration 2.5s", "vp9", 10, (96, 54)),
            ("x.gif", "--size 97x55 --fps 5 --speed 3", "gif", 7, (97, 55)),
        ]:
            with self.subTest(name):
                self.assertEqual(self.render(name, *options.split()).stderr, "")
                video = self.probe(name)
                self.assertEqual((video["codec_name"], int(video["nb_read_frames"]),
                                  (video["width"], video["height"])), (codec, frames, size))

    def test_an_mp4_starts_at_0_and_lasts_as_its_frames_do(self):
        self.render("x.mp4", "--fps", 5)
        video = self.probe("x.mp4")
        self.assertEqual([float(video[key]) for key in ("start_time", "duration", "nb_frames")],
                         [0, 4, 20])
        self.assertEqual(self.files(), ["t.vtf", "x.mp4"])

    def test_a_video_says_what_its_colours_mean(self):
        for name in "x.mp4", "x.webm":
            self.render(name, "--fps", 1)
            video = self.probe(name)
            tags = [video.get(f"color_{tag}") for tag in "space primaries transfer range".split()]
            self.assertEqual(tags, ["bt709", "bt709", "iec61966-2-1", "tv"], name)

    def test_a_video_frame_looks_like_the_still(self):
        self.render("x.mp4", "--fps", 1)
        subprocess.run(["ffmpeg", "-v", "error", "-i", "x.mp4", "%d.png"], cwd=self.folder,
                       stdin=subprocess.DEVNULL, check=True)
        still = self.small_still(2)
        errors = [difference(picture(self.folder / f"{i}.png"), still) for i in range(1, 5)]
        self.assertEqual(min(errors), errors[2])
        self.assertLess(errors[2], 6)


class Failures(Export):
    def setUp(self):
        super().setUp()
        self.old = self.write("x.mp4", "the old video")

    def assert_untouched(self):
        self.assertEqual(self.old.read_text(), "the old video")
        self.assertEqual([name for name in self.files() if name != "bin"], ["t.vtf", "x.mp4"])

    def with_ffmpeg(self, script):
        self.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def test_ffmpeg_is_missing(self):
        done = self.render("x.mp4", status=1, env={"PATH": str(self.folder)})
        self.assertRegex(done.stderr, r"\Asiteplay: .*ffmpeg.*PATH.*\n\Z")
        self.assert_untouched()

    def test_ffmpeg_dies(self):
        for script, word in [("kill -9 $$", "died"), ("cat >/dev/null; exit 3", "status 3"),
                             ("exit 0", "stopped early")]:
            with self.subTest(script):
                done = self.render("x.mp4", "--fps", 3, status=1, env=self.with_ffmpeg(script))
                self.assertRegex(done.stderr, rf"\Asiteplay: ffmpeg .*{word}.*\n\Z")
                self.assert_untouched()

    def start_a_day(self, output="x.mp4", **how):
        return self.start("render", "t.vtf", "-o", output, *SMALL, "--to", "1d", "--fps", 5,
                          stderr=subprocess.PIPE, **how)

    def partials(self, least_bytes=0):
        return [path for path in self.folder.glob("x.partial-*.mp4")
                if path.stat().st_size >= least_bytes]

    def assert_keeps_what_plays(self):
        [partial] = self.partials()
        frames = subprocess.run(["ffmpeg", "-v", "quiet", "-i", partial, "-s", "2x2", "-pix_fmt",
                                 "gray", "-f", "rawvideo", "-"], capture_output=True).stdout
        self.assertGreaterEqual(len(frames) // 4, 5)
        partial.unlink()
        self.assert_untouched()
        return partial.name

    def test_an_interrupt_while_ffmpeg_hangs(self):
        process = self.start_a_day(env=self.with_ffmpeg("exec sleep 600"))
        wait_for(self.partials, "the partial video")
        process.terminate()
        self.assertEqual(process.wait(timeout=60), -signal.SIGTERM)
        self.assert_untouched()

    def test_an_interrupt_or_a_kill_keeps_the_video_so_far(self):
        for number in [signal.SIGTERM, signal.SIGKILL]:
            process = self.start_a_day()
            wait_for(lambda: self.partials(least_bytes=3000), "some video")
            process.send_signal(number)
            said = process.stderr.read().decode()  # until ffmpeg has gone too
            name = self.assert_keeps_what_plays()
            self.assertEqual(name in said, number == signal.SIGTERM)

    def test_a_full_disk_keeps_the_video_so_far(self):
        env = self.with_ffmpeg(f"trap '' XFSZ; ulimit -f 8; exec {shutil.which('ffmpeg')} \"$@\"")
        process = self.start_a_day(env=env)
        said = process.stderr.read().decode()
        self.assertEqual(process.wait(), 1)
        self.assertIn(self.assert_keeps_what_plays(), said)

    def test_an_interrupt_counts_the_pictures_written(self):
        process = self.start_a_day("f%d.png")
        wait_for((self.folder / "f2.png").exists, "three pictures")
        process.terminate()
        said = process.stderr.read().decode()
        pictures = [picture(path) for path in self.folder.glob("f*")]
        self.assertEqual(said, f"siteplay: interrupted; whole pictures written: {len(pictures)}\n")

    def test_what_cannot_be_done_gets_one_message(self):
        for options, env, status, word in [
            ("-o nowhere/x.mp4", {}, 1, "nowhere/x.mp4"),
            ("--size 65536x2", {}, 1, "limit"),
            ("--from 9", {}, 2, "no frames"),
            ("--view Nowhere", {}, 2, "Nowhere"),
            ("", {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}, 1, "no OpenGL driver"),
            ("", {"MESA_GL_VERSION_OVERRIDE": "2.1", "__EGL_VENDOR_LIBRARY_FILENAMES":
                  "/usr/share/glvnd/egl_vendor.d/50_mesa.json"}, 1, "OpenGL 3.3"),
        ]:
            with self.subTest(word):
                done = self.render("x.mp4", *options.split(), status=status, env=env)
                self.assertRegex(done.stderr, rf"\Asiteplay: .*{word}.*\n\Z")
                self.assert_untouched()

    def test_a_closed_stream_ends_the_run(self):
        process = self.start("render", "t.vtf", "-o", "-", *SMALL, "--to", "1d",
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        process.stdout.close()
        self.assertIn(b"Broken pipe", process.stderr.read())
        self.assertEqual(process.wait(), 1)
