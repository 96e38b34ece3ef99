"""Joins traces with the web player. docs/architecture.md describes the payload."""
import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Optional

from . import bundle

PAYLOAD_TAG = b'<script type="application/json" id="payload">'


def pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()


@dataclass
class Part:
    """A whole trace, or what a live trace has gained. The text and the files are packed."""

    text: str
    files: dict[str, str]  # by request
    findings: Optional[list[object]] = None  # None leaves the page to check the motion
    messages: list[str] = field(default_factory=list)  # for the user, and never for the page
    has_errors: bool = False


def _with_payload(payload: object) -> bytes:
    before, after = bundle.read("player.html").split(PAYLOAD_TAG, 1)
    text = json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c")
    return before + PAYLOAD_TAG + text.encode() + after[after.index(b"<"):]


def whole_page(traces: Sequence[tuple[str, Part]]) -> bytes:
    """The page that holds these traces, each with its name."""
    blobs: dict[str, int] = {}

    def number(blob: str) -> int:
        return blobs.setdefault(blob, len(blobs))

    listed = [{"name": name, "text": number(part.text),
               "files": {request: number(blob) for request, blob in part.files.items()},
               **({} if part.findings is None else {"findings": part.findings})}
              for name, part in traces]
    return _with_payload({"traces": listed, "blobs": list(blobs)})


def live_page(gets_findings: bool) -> bytes:
    """The page that starts empty, and asks its server for the trace."""
    trace = {"name": "live", "findings": []} if gets_findings else {"name": "live"}
    page = _with_payload({"traces": [trace], "live": True})
    return page.replace(b"connect-src 'none'", b"connect-src 'self'", 1)
