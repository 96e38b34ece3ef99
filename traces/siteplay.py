"""Writes a siteplay trace from a Python simulation model. Copy this one file beside the model.

    trace = Trace(env, "UNITS TIME min")
    trace("CREATE {} Truck; PLACE {} AT {}", name, name, (x, 0, z))
    trace("MOVE {} Haul {}", name, minutes)

Then run `python3 model.py | siteplay -`. This file is also the top of the package `siteplay`, which
adds `python3 model.py | python3 -m siteplay`, `trace.save("site.html")` and playing in a notebook.
"""
import contextlib
import errno
import importlib
import io
import numbers
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Literal, Optional, Protocol, SupportsFloat, TextIO, Union

_MOST_KEPT_BYTES = 16 << 20  # compressed, which is a million statements or more


class Environment(Protocol):
    """Anything with the time in `now`: a value, as in SimPy, or a method, as in salabim."""

    @property
    def now(self) -> Union[float, Callable[[], float]]: ...


def _plain(value: object) -> object:
    """A NumPy scalar or array, of any dimensions, as Python's own numbers and lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def literal(value: object) -> str:
    """A value as a trace writes it: an exact number, a vector, a list of points or quoted text."""
    value = _plain(value)
    if not isinstance(value, str):
        if isinstance(value, numbers.Integral):
            return str(int(value))
        if isinstance(value, Iterable):
            items = [literal(item) for item in value]
            are_points = items and all(item.startswith("(") for item in items)
            return " ".join(items) if are_points else "(" + ",".join(items) + ")"
        if isinstance(value, SupportsFloat):
            return repr(float(value))
    return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_live(file: TextIO) -> bool:
    """Whether a viewer may be reading as the file is written: all but a file on disk."""
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except (AttributeError, OSError):  # socket.makefile("rw") has no descriptor
        return True


class _Outlet:
    """Writes to a file, and keeps a closed viewer from raising an error.

    The model may write to a pipe or socket too, and be the first to find the viewer gone. So the
    file's own write, flush and close are replaced with guarded ones.
    """

    def __init__(self, file: TextIO) -> None:
        self.watched = True
        self._file = file
        self._live = _is_live(file)
        self._write, self._flush = file.write, file.flush
        if self._live:
            with contextlib.suppress(AttributeError):  # a class with __slots__
                close = file.close
                file.__dict__.update(write=self.write, flush=self.flush, _siteplay_outlet=self,
                                     close=lambda: self._guarded(close))

    def send(self, text: str) -> None:
        self.write(text)
        if self._live:
            self.flush()

    def write(self, text: str) -> int:
        if self.watched:
            self._guarded(self._write, text)
        return len(text)

    def flush(self) -> None:
        if self.watched:
            self._guarded(self._flush)

    def _guarded(self, method: Callable[..., object], *arguments: str) -> None:
        try:
            method(*arguments)
        except OSError as error:
            # Windows gives EINVAL for a pipe that has closed.
            if not (isinstance(error, ConnectionError)
                    or self._live and error.errno == errno.EINVAL):
                raise
            self.watched = False
            self._discard_descriptor()

    def _discard_descriptor(self) -> None:
        """Sends to nowhere what still reaches a pipe through its buffer or from child processes."""
        buffer = getattr(self._file, "buffer", None)
        raw = getattr(buffer, "raw", buffer)
        if isinstance(raw, io.FileIO) and not raw.closed:
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), raw.fileno())


class _Record:
    """The statements so far, compressed. Past `limit` bytes it lets go of them all."""

    def __init__(self, limit: float) -> None:
        self._room = limit
        self._blocks: list[bytes] = []
        self._newest = bytearray()

    def add(self, text: str) -> None:
        if self._room <= 0:
            return
        self._newest += text.encode(errors="replace")
        if len(self._newest) >= 1 << 18:
            self._blocks.append(zlib.compress(self._newest, 1))
            self._newest.clear()
            self._room -= len(self._blocks[-1])
            if self._room <= 0:
                self._blocks.clear()

    def chunks(self) -> Iterator[bytes]:
        if self._room <= 0:
            raise ValueError("this trace has not kept its statements, as it is very long or has "
                             "keep=False; give Trace keep=True to save or show it")
        return map(zlib.decompress, [*self._blocks, zlib.compress(self._newest, 1)])


def _package_module(name: str) -> ModuleType:
    """A module of the installed package, even where a copy of this file hides the package."""
    folders = [Path(entry, "siteplay").absolute() for entry in sys.path]
    found = [str(folder) for folder in folders if (folder / "__main__.py").is_file()]
    if not found and not __package__:
        raise ImportError("siteplay.py alone only writes traces; to play or save a page, install "
                          "the siteplay wheel")
    vars(importlib.import_module("siteplay")).setdefault("__path__", found[:1])
    return importlib.import_module(f"siteplay.{name}")


def _standard_output() -> Optional[TextIO]:
    """Standard output in UTF-8, or None where that is a notebook's cell or there is none."""
    if any(kind.__module__.startswith(("ipykernel.", "pyodide_kernel."))
           for kind in type(sys.stdout).__mro__):
        return None
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    return sys.stdout


class Trace:
    """Writes statements at the model's time.

    `clock` is a SimPy or salabim environment, or a function that gives the time. `header` holds
    the statements that come before all others: UNITS, UP, TIMESTEP and SEED. `file` is an open
    text file, which stays yours to close, or False for none. By default it is standard output, in
    UTF-8, but none in a notebook. If the viewer closes, the model runs on, and `watched` turns
    false.

    The statements are also kept, for `save` and for a notebook to show. A trace that has a file
    lets go of them after a million or more, unless `keep` is True; with False it keeps none.
    """

    def __init__(self, clock: Union[Environment, Callable[[], float]], header: str = "",
                 file: Union[TextIO, Literal[False], None] = None,
                 keep: Optional[bool] = None) -> None:
        target = _standard_output() if file is None else None if file is False else file
        self._clock = clock
        guarding: Optional[_Outlet] = getattr(target, "__dict__", {}).get("_siteplay_outlet")
        self._outlet = None if target is None else guarding or _Outlet(target)
        self._record = _Record(0 if keep is False else
                               float("inf") if keep or target is None else _MOST_KEPT_BYTES)
        self._time: Optional[SupportsFloat] = None
        if header:
            self._write(header)

    @property
    def watched(self) -> bool:
        """False once the viewer has closed."""
        return self._outlet is None or self._outlet.watched

    def __call__(self, statements: str, *values: object) -> None:
        """Writes statements, with each {} replaced by a value. The last needs no semicolon."""
        pieces = statements.split("{}")
        if len(pieces) != len(values) + 1:
            raise ValueError(f"{statements!r} takes {len(pieces) - 1} values, not {len(values)}")
        self.tick()
        self._write(pieces[0] + "".join(literal(v) + p for v, p in zip(values, pieces[1:])))

    def tick(self) -> None:
        """Writes TIME if the clock has moved. A live viewer plays no further than the last TIME."""
        source = getattr(self._clock, "now", self._clock)
        now = _plain(source() if callable(source) else source)
        if isinstance(now, Iterable) or not isinstance(now, SupportsFloat):
            raise TypeError(f"the clock must give the time as a number, not {now!r}")
        if now != self._time:
            self._time = now
            self._write("TIME " + literal(now))

    def save(self, path: Union[str, "os.PathLike[str]"]) -> None:
        """Writes the trace so far: as a page that plays offline (.html), or as text (.vtf)."""
        _package_module("page").save(self._record.chunks(), Path(path).expanduser())

    def _repr_html_(self) -> str:
        """The player, which a notebook shows for a trace at the end of a cell."""
        return str(_package_module("page").frame(self._record.chunks()))

    def _write(self, statements: str) -> None:
        text = statements.strip().rstrip(";") + ";\n"
        self._record.add(text)
        if self._outlet:
            self._outlet.send(text)


if __name__ == "__main__":  # `python -m siteplay` finds a copy in the working folder first
    try:
        sys.exit(_package_module("__main__").main())
    except ImportError as missing:
        sys.exit(f"siteplay: {missing}")
