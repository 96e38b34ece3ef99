"""The data that the build adds to the package: the web player, the models and the forms."""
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
def forms() -> dict[str, list[str]]:
    """How each built-in statement is written, by its keyword."""
    by_keyword: dict[str, list[str]] = {}
    for form in read("forms.txt").decode().splitlines():
        by_keyword.setdefault(form.split()[0].rstrip(";"), []).append(form)
    return by_keyword


@cache
def model_names() -> frozenset[str]:
    return frozenset(path.name for path in DATA.glob("models/*"))
