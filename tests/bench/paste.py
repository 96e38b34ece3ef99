"""The measures of paste."""
from collections.abc import Iterator

from rig import Rig
from row import Row


def paste(rig: Rig) -> Iterator[Row]:
    yield from ()
