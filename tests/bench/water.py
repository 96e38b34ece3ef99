"""The measures of water."""
from collections.abc import Iterator

from rig import Rig
from row import Row


def water(rig: Rig) -> Iterator[Row]:
    yield from ()
