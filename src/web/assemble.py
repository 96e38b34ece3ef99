"""assemble.py BUILD_FOLDER: joins the page, its style, scripts and engine into player.html."""
import base64
import hashlib
import re
import sys
import zlib
from pathlib import Path


def main(build: Path) -> None:
    here = Path(__file__).parent
    script = "\n".join((build / name).read_text("utf-8") for name in ("engine.js", "page.js"))
    if re.search(r"</script|<!--", script, re.IGNORECASE):
        sys.exit("the page's script holds text that would end it early")
    parts = {
        "script": script,
        "hash": "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "style": (here / "page.css").read_text("utf-8"),
        "wasm": base64.b64encode(zlib.compress((build / "engine.wasm").read_bytes(), 9)).decode(),
    }
    page = re.sub(r"\{\{(\w+)\}\}", lambda name: parts[name[1]],
                  (here / "page.html").read_text("utf-8"))
    (build / "player.html").write_text(page, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
