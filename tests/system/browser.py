"""Drives a headless Chromium that has no network, through the DevTools protocol on a pipe."""
import base64
import io
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

FLAGS = ["--headless", "--remote-debugging-pipe", "--use-angle=swiftshader",
         "--enable-unsafe-swiftshader", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-quic", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--disable-gpu-watchdog", "--force-color-profile=srgb",
         "--disable-smooth-scrolling", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
PATIENCE = 300  # seconds


class Browser:
    """One tab. `requests` lists the URLs that it has asked for, and `complaints` its errors."""

    def __init__(self, *flags, size=(640, 360), offline=True):
        self.profile = tempfile.mkdtemp(prefix="siteplay-browser-")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", "chromium", *FLAGS,
             *as_root, *flags, f"--user-data-dir={self.profile}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread, self.number, self.session = b"", 0, None
        self.requests, self.complaints, self.loaded = [], [], set()
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Page.setLifecycleEventsEnabled", enabled=True)
        self.send("Network.emulateNetworkConditions", offline=offline, latency=0,
                  downloadThroughput=-1, uploadThroughput=-1)
        self.resize(*size)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.process.stdin.close()  # which ends Chromium
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.process.stdout.close()
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium has ended, or does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        self.note(message.get("method"), message.get("params"))
        return message

    def note(self, event, details):
        if event == "Page.lifecycleEvent" and details["name"] == "load":
            self.loaded.add(details["loaderId"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.complaints.append(str(details["exceptionDetails"]))
        elif event == "Runtime.consoleAPICalled" and details["type"] in ("error", "warning"):
            self.complaints.append(" ".join(str(each.get("value")) for each in details["args"]))
        elif event == "Log.entryAdded" and details["entry"]["level"] in ("error", "warning"):
            if "Performance" not in details["entry"]["text"]:
                self.complaints.append(details["entry"]["text"])

    def send(self, method, **params):
        """Runs one command of the DevTools protocol, and gives its result."""
        self.number += 1
        command = {"id": self.number, "method": method, "params": params}
        if self.session:
            command["sessionId"] = self.session
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.number:
            continue
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def resize(self, width, height, scale=1, mobile=False):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=scale, mobile=mobile)

    def visit(self, page, fragment=""):
        """Loads a file or a URL afresh."""
        for url in ("about:blank", (page.as_uri() if isinstance(page, Path) else page) + fragment):
            self.requests, self.complaints = [], []
            load = self.send("Page.navigate", url=url)["loaderId"]
            while load not in self.loaded:
                self.receive()

    def open(self, page, fragment=""):
        """Visits a page of siteplay's, and waits until it is ready."""
        self.visit(page, fragment)
        self.run("siteplay.ready")

    def run(self, expression):
        """The value of a JavaScript expression, once it has settled."""
        answer = self.send("Runtime.evaluate", expression=expression, awaitPromise=True,
                           returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"].get("description", answer["exceptionDetails"]))
        return answer["result"].get("value")

    def screenshot(self):
        from PIL import Image
        png = base64.b64decode(self.send("Page.captureScreenshot")["data"])
        return Image.open(io.BytesIO(png)).convert("RGB")
