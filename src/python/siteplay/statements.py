"""Prepares a trace for a page where there is no native program.

It leaves out comments, log lines and the folders of files, reads each INCLUDE, and adds the bundled
models that the statements use. Statements keep their line numbers, for the page's messages.
"""
import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import bundle
from .forms import Forms
from .lexer import ENDINGS, LeftOut, Lexer, Token, decode, unquoted
from .payload import Part, pack

SHAPES = {"box", "cylinder", "cone", "sphere", "empty"}
BROUGHT_BY = {"STATION": ("excavator", "rock-bench", "stockpile")}
FILE_POSITIONS = {"CLASS": 2, "TERRAIN": 1, "SITEPLAN": 1, "INCLUDE": 1, "LOADADDON": 1}
DELAY_LENGTHS = {"AFTER": 2, "REPEAT": 3}
# Statements that name no file, and that a long trace is mostly made of.
PLAIN = {"TIME", "MOVE", "MOVETO", "MOVESPEED", "PLACE", "STATE", "STAT", "GO", "SERVE", "CREATE",
         "DESTROY", "LABEL", "JOIN", "DIG", "TIP", "TGTROTATE", "ROTATE", "COLOR", "ATTACH"}
DEEPEST_INCLUDE, MOST_INCLUDED, MOST_BAD_LINES_NAMED = 32, 100_000, 5

_FILE_NAME = re.compile(r"\.(glb|gltf|obj|fbx|dae|stl|ply|wrl|ifc|ifczip|png|jpe?g|pgm|tiff?|asc|"
                        r"xyz|csv|xml|dxf|(geo)?json|kml|gpx|shp|vtf)$", re.I)
_ABSOLUTE = re.compile(r"(~|\.\.|[A-Za-z]:)?[/\\]")
_PARAMETER = re.compile(r"\$(\w+|\{.*?\})")


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def _head(tokens: list[Token]) -> int:
    """Where the keyword stands, after any AFTER and REPEAT."""
    at = 0
    while at < len(tokens) and tokens[at][1].upper() in DELAY_LENGTHS:
        at += DELAY_LENGTHS[tokens[at][1].upper()]
    return min(at, len(tokens) - 1)


def _without_folder(token: str, path: str) -> str:
    """The token, with only the last name of the path that the token ends in."""
    name = _file_name(path) or "./"
    if name == path:
        return token
    return '"' + name.replace('"', '\\"') + '"' if unquoted(token) != token else \
        token.removesuffix(path) + name


class Reader:
    """Reads one trace, which `name` stands for in messages. `reason` is why nothing is imported."""

    def __init__(self, name: str, folder: Path, reason: str) -> None:
        self._name, self._folder, self._reason = name, folder, reason
        self._forms, self._plain = Forms(), set(PLAIN)
        self._seen: set[str] = set()  # models and files
        self._including: list[Path] = []
        self._included = self._bad_lines = 0
        self._ended = False
        self._part = Part("", {}, messages=[
            f"clashes are not looked for, and only the page lists the trace's errors, as {reason}"])

    def whole(self, chunks: Iterable[bytes]) -> Part:
        return self._take("".join(self._texts(chunks, self._name, self._folder)))

    def live(self, chunks: Iterable[bytes]) -> Iterator[Part]:
        return map(self._take, self._texts(chunks, self._name, self._folder))

    def _take(self, text: str) -> Part:
        part, self._part = self._part, Part("", {})
        part.text = pack(text.encode("utf-8", "surrogateescape"))
        return part

    def _fail(self, message: str) -> None:
        self._part.messages.append(message)
        self._part.has_errors = True

    def _texts(self, chunks: Iterable[bytes], name: str, folder: Path) -> Iterator[str]:
        lexer, line = Lexer(self._forms, self._plain), 1

        def read(text: str, final: bool) -> Iterator[str]:
            nonlocal line
            for tokens in lexer.read(text, final):
                if self._ended:
                    continue
                blank = tokens.blank if isinstance(tokens, LeftOut) else tokens[0][0]
                line += blank.count("\n")
                yield " " if self._including else blank
                if isinstance(tokens, LeftOut):
                    self._note_left_out(tokens.keyword, f"{name}:{line}")
                elif len(tokens) == 1 and tokens[0][1].endswith(";"):
                    yield tokens[0][1]
                else:
                    yield self._statement(tokens, lexer.depth, f"{name}:{line}", folder)
                    line += sum((before + token).count("\n") for before, token in tokens[1:])

        for text in decode(chunks):
            yield "".join(read(text, False))
        yield "".join(read("", True))

    def _statement(self, tokens: list[Token], depth: int, place: str, folder: Path) -> str:
        if not tokens[-1][1]:
            self._note_bad_line(f"{place}: error: this statement lacks its ';'")
            tokens = [*tokens[:-1], ("", ";")]
        first, last = tokens[0][1].upper(), tokens[-1][1]
        is_built_in = first not in self._forms.defined
        if first == "INCLUDE" and is_built_in and len(tokens) == 3:
            if depth == 0 and last == ";":
                return self._include(unquoted(tokens[1][1]), place, folder)
            self._fail(f"{place}: error: a page cannot hold a file that a DEFINE includes; move "
                       "the INCLUDE out of the definition")
            return last
        if last == "{" and len(tokens) > 2:
            keyword = unquoted(tokens[1][1]).upper()
            self._forms.define(keyword, len(tokens) - 3)
            self._plain.discard(keyword)
        self._ended = (first, last, depth, len(tokens)) == ("END", ";", 0, 2) and is_built_in
        words = self._without_folders(tokens)
        return words[0] + "".join(blank + word for (blank, _), word in zip(tokens[1:], words[1:]))

    def _note_left_out(self, keyword: str, place: str) -> None:
        forms = [] if keyword in self._forms.defined else bundle.forms().get(keyword, [])
        self._note_bad_line(f"{place}: error: this line is no statement, and is left out; "
                            + (f"write `{'` or `'.join(forms)}`; " if forms else "")
                            + "a model's own output belongs on standard error")

    def _note_bad_line(self, message: str) -> None:
        self._bad_lines += 1
        if self._bad_lines <= MOST_BAD_LINES_NAMED:
            self._fail(message)

    def _without_folders(self, tokens: list[Token]) -> list[str]:
        words = [token for _, token in tokens]
        head = _head(tokens)
        keyword = words[head].upper()
        self._add_models(BROUGHT_BY.get(keyword, ()))
        for at in range(head + 1, len(words)):
            if words[at] in ENDINGS:
                continue
            text = unquoted(words[at])
            if keyword == "DEFINE" or keyword in self._forms.defined or "$" in keyword:
                words[at] = self._argument(words[at], text)
            elif at - head == FILE_POSITIONS.get(keyword) or (
                    at - head > 2 and keyword != "TERRAIN" and re.search(r"[./\\]", text)
                    and words[at - 1].upper() in ("FILE", "SURFACE")):
                self._note_file(text, keyword)
                words[at] = _without_folder(words[at], text)
        return words

    def _argument(self, token: str, text: str) -> str:
        """Any argument of a definition may become a model, a file, or a piece of a file's name."""
        value = text.split("=", 1)[-1] if text == token else text
        self._add_models([value.lower()])
        if _FILE_NAME.search(value):
            self._note_file(value, "")
        elif not (_ABSOLUTE.match(value) and os.path.exists(os.path.expanduser(value))):
            return token
        return _without_folder(token, value)

    def _note_file(self, path: str, keyword: str) -> None:
        name = _file_name(path)
        if keyword == "LOADADDON" or name.lower() in SHAPES or _PARAMETER.fullmatch(name) or (
                keyword == "TERRAIN" and name.upper() in ("FROMPATHS", "NONE")):
            return
        pattern = _PARAMETER.sub("*", name.lower())
        models = fnmatch.filter(bundle.model_names(), pattern)
        self._add_models(models)
        if not models and name not in self._seen:
            self._seen.add(name)
            self._part.messages.append(
                f"the page lacks the file '{name}', as {self._reason}" if "." in name else
                f"the page lacks '{name}', which is no bundled model")

    def _add_models(self, names: Iterable[str]) -> None:
        for name in sorted(bundle.model_names().intersection(names) - self._seen):
            self._seen.add(name)
            self._part.files[f"model {name}"] = pack(bundle.read(f"models/{name}"))

    def _include(self, name: str, place: str, folder: Path) -> str:
        path = folder / name.replace("\\", "/")
        self._included += 1
        try:
            self._check_include(path)
            data = path.read_bytes()
            self._including.append(path.resolve())
            try:
                return "".join(self._texts([data or b" "], str(path), path.parent))
            finally:
                self._including.pop()
        except (OSError, ValueError) as error:
            self._fail(f"{place}: error: cannot include '{name}': "
                       f"{getattr(error, 'strerror', None) or error}")
            return ""

    def _check_include(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a plain file")
        if path.resolve() in self._including:
            raise ValueError("it includes itself")
        if len(self._including) >= DEEPEST_INCLUDE or self._included > MOST_INCLUDED:
            self._ended = True
            raise ValueError("it is past the limit of 32 levels or 100,000 files")
