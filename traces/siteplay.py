"""Writes a siteplay trace from a Python simulation model. Copy this one file beside the model.

    trace = Trace(env, "UNITS TIME min")
    trace("CREATE {} Truck; PLACE {} AT {}", name, name, (x, 0, z))
    trace("MOVE {} Haul {}", name, minutes)

Then run `python3 model.py | siteplay -`.
"""
import contextlib
import errno
import io
import numbers
import os
import stat
import sys
from collections.abc import Callable, Iterable
from typing import Optional, Protocol, SupportsFloat, TextIO, Union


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


class Trace:
    """Writes statements at the model's time.

    `clock` is a SimPy or salabim environment, or a function that gives the time. `header` holds
    the statements that come before all others: UNITS, UP, TIMESTEP and SEED. `file` is an open
    text file, which stays yours to close; it is standard output, in UTF-8, by default. If the
    viewer closes, the model runs on, and `watched` turns false.
    """

    def __init__(self, clock: Union[Environment, Callable[[], float]], header: str = "",
                 file: Optional[TextIO] = None) -> None:
        if file is None:
            file = sys.stdout
            if hasattr(file, "reconfigure"):
                file.reconfigure(encoding="utf-8", errors="replace")
        self._clock = clock
        guarding: Optional[_Outlet] = getattr(file, "__dict__", {}).get("_siteplay_outlet")
        self._outlet = guarding or _Outlet(file)
        self._time: Optional[SupportsFloat] = None
        if header:
            self._write(header)

    @property
    def watched(self) -> bool:
        """False once the viewer has closed."""
        return self._outlet.watched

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

    def _write(self, statements: str) -> None:
        self._outlet.send(statements.strip().rstrip(";") + ";\n")
