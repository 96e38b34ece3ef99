"""The data that the build adds to the package: the web player, the models and the keywords."""
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")


class PageError(ValueError):
    """A page cannot be made. The message says why."""


def read(name: str) -> bytes:
    try:
        return (DATA / name).read_bytes()
    except FileNotFoundError:
        raise PageError(f"this copy of siteplay lacks its {name}; install the wheel that "
                        "`./run package` builds") from None


def version() -> str:
    return read("version.txt").decode().strip()


@cache
def keywords() -> frozenset[str]:
    """Every word that can begin a built-in statement, in capitals."""
    return frozenset(read("keywords.txt").decode().split())


@cache
def model_names() -> frozenset[str]:
    return frozenset(path.name for path in DATA.glob("models/*"))
