"""Has the native program read a trace. It alone imports files, and finds clashes."""
import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Union

from . import bundle
from .payload import Part


def _says(program: str, *arguments: str) -> bytes:
    try:
        return subprocess.run([program, *arguments], stdin=subprocess.DEVNULL, capture_output=True,
                              timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return b""


def find() -> tuple[str, str]:
    """The native program's path, or else "" and the reason why there is none to use.

    A script that runs this package may be called siteplay too, and gives another --version. The
    player reads only what its own release has imported.
    """
    reason = "the native siteplay program is not on the PATH"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = shutil.which(os.path.join(folder, "siteplay"))
        words = _says(program, "--version").decode(errors="replace").split() if program else []
        if program and len(words) == 2 and words[0] == "siteplay":
            if words[1] == bundle.version() and b"payload" in _says(program, "export", "--help"):
                return program, ""
            reason = f"{program} is of another release than this package"
    return "", reason


def _part(line: bytes) -> Part:
    payload = json.loads(line)
    trace, blobs = payload["traces"][0], payload["blobs"]
    files = {request: blobs[number] for request, number in trace["files"].items()}
    return Part(blobs[trace["text"]], files, trace["findings"])


def read_whole(program: str, source: Union[Path, Iterable[bytes]]) -> Part:
    """Reads a trace's file, or text whose files are named from the working folder."""
    with tempfile.TemporaryFile() as text:
        if isinstance(source, Path) and source.is_file():
            operand = os.path.join(".", source) if str(source).startswith("-") else str(source)
        else:
            operand = "-"
            text.writelines([source.read_bytes()] if isinstance(source, Path) else source)
            text.seek(0)
        done = subprocess.run([program, "export", operand, "-o", "-"], stdin=text,
                              capture_output=True)
    said = done.stderr.decode(errors="replace").strip()
    if not done.stdout.endswith(b"\n"):
        raise bundle.PageError(said.removeprefix("siteplay: ") or
                               f"{program} failed with status {done.returncode}")
    part = _part(done.stdout)
    part.messages, part.has_errors = [said] if said else [], done.returncode != 0
    return part


def _copy(chunks: Iterable[bytes], pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError), pipe:  # the program's status tells why it stopped reading
        for chunk in chunks:
            pipe.write(chunk)
            pipe.flush()


def read_live(program: str, chunks: Iterable[bytes]) -> Iterator[Part]:
    """Gives the trace's parts as they are read. The program prints its own messages."""
    process = subprocess.Popen([program, "export", "-", "-o", "-"], stdin=subprocess.PIPE,
                               stdout=subprocess.PIPE)
    threading.Thread(target=_copy, args=(chunks, process.stdin), daemon=True).start()
    yield from (_part(line) for line in process.stdout or () if line.endswith(b"\n"))
    if process.wait() == 1:
        raise bundle.PageError("the trace has errors, which are listed above")
    if process.returncode:
        raise bundle.PageError(f"{program} failed with status {process.returncode}")
