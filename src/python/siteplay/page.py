"""Makes a trace into a page: for a file, or for a notebook's cell."""
import html
import os
import secrets
import shutil
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Union

from . import native
from .bundle import PageError
from .payload import Part, whole_page
from .statements import Reader

PAGE_SUFFIXES = (".html", ".htm")
NATIVE_SUFFIXES = (".csv", ".tsv", ".tab", ".gpx")  # of logs


def read_whole(source: Union[Path, Iterable[bytes]]) -> Part:
    """Reads a trace's file, or text whose files are named from the working folder."""
    program, reason = native.find()
    if program:
        return native.read_whole(program, source)
    if not isinstance(source, Path):
        return Reader("trace", Path(), reason).whole(source)
    if source.suffix.lower() in NATIVE_SUFFIXES:
        raise PageError(f"{source} is a log, which cannot be read, as {reason}")
    return Reader(str(source), source.parent, reason).whole([source.read_bytes()])


def write_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Replaces the file in one step, once the new one is whole. A link leads to the new file."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".siteplay-{secrets.token_hex(8)}.partial")
    try:
        with open(partial, "xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        os.replace(partial, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def _read_and_warn(statements: Iterable[bytes]) -> Part:
    part = read_whole(statements)
    if part.messages:
        warnings.warn("\n".join(part.messages), stacklevel=4)  # the line that calls Trace
    return part


def save(statements: Iterable[bytes], path: Path) -> None:
    if path.suffix.lower() in PAGE_SUFFIXES:
        write_file(path, [whole_page([(path.stem, _read_and_warn(statements))])])
    elif path.suffix.lower() == ".vtf":
        write_file(path, statements)
    else:
        raise PageError(f"'{path}' should end in .html for a page, or in .vtf for the text")


def frame(statements: Iterable[bytes]) -> str:
    """HTML for a notebook. A frame keeps each page's script and style to itself."""
    page = whole_page([("trace", _read_and_warn(statements))]).decode()
    return (f'<iframe title="siteplay" srcdoc="{html.escape(page)}" allowfullscreen '
            'style="width: 100%; height: 540px; border: 0"></iframe>')
