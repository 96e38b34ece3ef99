"""The measures of surface."""
from collections.abc import Iterator

from rig import Rig
from row import Row


def surface(rig: Rig) -> Iterator[Row]:
    yield from ()
