"""The measures of demolition."""
from collections.abc import Iterator

from rig import Rig
from row import Row


def demolition(rig: Rig) -> Iterator[Row]:
    yield from ()
