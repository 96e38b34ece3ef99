"""The Python package as a user has it: its wheel, installed in a clean virtual environment."""
import atexit
import base64
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
import zlib
from pathlib import Path

from harness import PATIENCE, ROOT, SITEPLAY, Case, wait_for

BUILD = Path(SITEPLAY).parent
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@functools.cache
def environment():
    """The environment's folder, which also holds the wheel."""
    folder = Path(tempfile.mkdtemp(prefix="siteplay wheel ü"))
    atexit.register(shutil.rmtree, folder)
    subprocess.run([sys.executable, ROOT / "src/packaging/python_package.py", "wheel", BUILD,
                    folder], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", folder / "bin/python", "install",
                    "--quiet", "--no-index", "--no-cache-dir", *folder.glob("*.whl")], check=True)
    return folder


def unpack(blob):
    return zlib.decompress(base64.b64decode(blob))


def contents(page):
    """The first trace of a page's payload, with its text and files unpacked."""
    payload = json.loads(re.search(r'id="payload">([^<]*)<', page)[1])
    trace, blobs = payload["traces"][0], payload["blobs"]
    return {**trace, "text": unpack(blobs[trace["text"]]).decode(errors="replace"),
            "files": {request: unpack(blobs[at]) for request, at in trace["files"].items()}}


def get(url, **headers):
    with DIRECT.open(urllib.request.Request(url, headers=headers), timeout=PATIENCE) as answer:
        return answer.read()


class WheelCase(Case):
    """`native` puts the native program on the PATH, which otherwise has only the environment."""

    def variables(self, native=False, **more):
        path = [environment() / "bin", *([BUILD, os.environ["PATH"]] if native else [])]
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return {**inherited, "PATH": os.pathsep.join(map(str, path)), "BROWSER": "/bin/true",
                **more}

    def python(self, *arguments, status=0, stdin=b"", **how):
        done = subprocess.run([environment() / "bin/python", *map(str, arguments)], input=stdin,
                              cwd=self.folder, env=self.variables(**how), capture_output=True,
                              timeout=PATIENCE)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def page(self, name="site.html"):
        return contents((self.folder / name).read_text())

    def serve(self, *arguments, stdin=subprocess.PIPE, **how):
        """Starts `python -m siteplay`. The process has its `url`, and `said()` gives its log."""
        log = self.enterContext(tempfile.NamedTemporaryFile())
        server = self.enterContext(subprocess.Popen(
            [environment() / "bin/python", "-m", "siteplay", *map(str, arguments)], bufsize=0,
            cwd=self.folder, env=self.variables(**how), stdin=stdin, stderr=log))
        self.addCleanup(server.kill)
        server.said = Path(log.name).read_text
        wait_for(lambda: "playing at" in server.said() or server.poll() is not None, "the address")
        self.assertRegex(server.said(), r"http://\S+")
        server.url = re.search(r"http://\S+", server.said())[0]
        return server

    def parts(self, server):
        """All that a live server has so far."""
        parts = []
        while True:
            answer = json.loads(get(f"{server.url}parts/{len(parts)}"))
            parts += answer["parts"]
            if len(parts) == answer["count"]:
                return parts
