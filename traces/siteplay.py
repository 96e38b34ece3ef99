"""Writes a siteplay trace from a Python simulation model. Copy this one file beside the model.

    trace = Trace(env, "UNITS TIME min")
    trace("CREATE {} Truck; PLACE {} AT {}", name, name, (x, 0, z))
    trace("MOVE {} Haul {}", name, minutes)

Then run `python3 model.py | siteplay -`.
"""
import numbers
import os
import sys
from collections.abc import Callable, Iterable
from typing import Optional, Protocol, SupportsFloat, TextIO, Union


class Environment(Protocol):
    """A SimPy environment, or anything else with the time in `now`."""

    @property
    def now(self) -> float: ...


def literal(value: object) -> str:
    """A value as a trace writes it: an exact number, a vector, or a quoted name or text."""
    if not isinstance(value, str):
        if isinstance(value, numbers.Integral):
            return str(int(value))
        if isinstance(value, Iterable):
            return "(" + ",".join(map(literal, value)) + ")"
        if isinstance(value, SupportsFloat):
            return repr(float(value))
    return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Trace:
    """Writes statements at the model's time.

    `clock` is a SimPy environment or a function that gives the time. `header` holds the statements
    that come before all others: UNITS, UP, TIMESTEP and SEED. `file` is an open text file, which
    stays yours to close; it is standard output, in UTF-8, by default. If the viewer closes, the
    model runs on, and `watched` turns false.
    """

    def __init__(self, clock: Union[Environment, Callable[[], float]], header: str = "",
                 file: Optional[TextIO] = None) -> None:
        if file is None:
            file = sys.stdout
            if hasattr(file, "reconfigure"):
                file.reconfigure(encoding="utf-8", errors="replace")
        self.watched = True
        self._clock = clock
        self._file = file
        self._live = not file.seekable()
        self._time: Optional[float] = None
        if header:
            self._write(header)

    def __call__(self, statements: str, *values: object) -> None:
        """Writes statements, with each {} replaced by a value. The last needs no semicolon."""
        pieces = statements.split("{}")
        if len(pieces) != len(values) + 1:
            raise ValueError(f"{statements!r} takes {len(pieces) - 1} values, not {len(values)}")
        self.tick()
        self._write(pieces[0] + "".join(literal(v) + p for v, p in zip(values, pieces[1:])))

    def tick(self) -> None:
        """Writes TIME if the clock has moved. A live viewer plays no further than the last TIME."""
        now = self._clock() if callable(self._clock) else self._clock.now
        if now != self._time:
            self._time = now
            self._write("TIME " + literal(now))

    def _write(self, statements: str) -> None:
        try:
            self._file.write(statements.strip().rstrip(";") + ";\n")
            if self._live:
                self._file.flush()
        except BrokenPipeError:
            # All that is still written there, by us or by the model, now goes nowhere.
            self.watched = False
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._file.fileno())
