"""Tells a statement from a log line that starts with a keyword, by the forms in the manual.

A form fixes the number of arguments, the words among them, and which are numbers or vectors. The
page checks the rest.
"""
import re
from collections.abc import Sequence

from . import bundle

OPENERS = "\"'“”„‟‘’‚‛"

# A form is matched against arguments with a space before each. Quoted text matches any argument.
_QUOTED = r'"[^"]*"'
_VECTOR = r"\([-+\d.eE, ]*\)"
_ANY = rf'(?: (?:[^ "()]+|{_QUOTED}|{_VECTOR}))'
_NUMBER = rf'(?: (?:[-+−]?\.?\d[^ ":()]*|{_QUOTED}|{_VECTOR}))'
_PARAMETERS = {
    **dict.fromkeys("d deg distance eye level mmPerHour n number p p1 p2 period q r radius speed t "
                    "v volume".split(), _NUMBER),
    "...": _NUMBER + "*",
    "domain": f"{_ANY}?{_NUMBER}+",
    "shape": f"(?: (?:PATH|SURFACE){_ANY}{_ANY}?|{_ANY}{_NUMBER}+)",
}
_DELAYS = {"AFTER": 1, "REPEAT": 2}  # the arguments before the delayed statement


def _parameter(word: str) -> str:
    if word in _PARAMETERS:
        return _PARAMETERS[word]
    return f"(?: (?:{word}|{_QUOTED}))" if word.isupper() else _ANY


def _pattern(form: str) -> str:
    """Options come in any order, and one with no word of its own is a number or a vector."""
    required = form.rstrip(";").partition(" [")[0].split()[1:]
    options = ["".join(map(_parameter, option.split())) if option[0].isupper() else _NUMBER
               for option in re.findall(r"\[(.*?)\]", form)]
    return "".join(map(_parameter, required)) + (f"(?:{'|'.join(options)})*" if options else "")


def _argument(token: str) -> str:
    if "$" in token or (token[0] in OPENERS and len(token) > 1):
        return '""'
    if token[0] in "([" and token[-1] in ")]" and not re.search(r"[^\W\deE]", token):
        return "()"
    return "(" if token[0] in "()[]{}" + OPENERS else token


def _is_part(before: str, token: str) -> bool:
    return before.endswith(":") or token == ":"


class Forms:
    """The built-in statements, and those that one trace has defined. Keywords are in capitals."""

    def __init__(self) -> None:
        self.defined: set[str] = set()
        self._patterns: dict[str, re.Pattern[str]] = {}
        for keyword, forms in bundle.forms().items():
            self._add(keyword, "|".join(map(_pattern, forms)))

    def _add(self, keyword: str, pattern: str) -> None:
        earlier = f"|{self._patterns[keyword].pattern}" if keyword in self._patterns else ""
        self._patterns[keyword] = re.compile(pattern + earlier, re.I)

    def define(self, keyword: str, most_arguments: int) -> None:
        if keyword not in self.defined:
            self.defined.add(keyword)
            self._add(keyword, f"{_ANY}{{0,{most_arguments}}}")

    def keyword(self, tokens: Sequence[str]) -> str:
        """The keyword that the tokens begin with, as it is written; or nothing."""
        return self._split(tokens[:4])[0]

    def _split(self, tokens: Sequence[str]) -> tuple[str, list[str]]:
        """The keyword and the arguments. In T1:bed.Rotate, the name is the first argument."""
        if tokens and tokens[0].upper() in self._patterns:
            return tokens[0], list(tokens[1:])
        for at, token in enumerate(tokens[:4]):
            if at and not _is_part(tokens[at - 1], token) and not token.startswith("."):
                break
            _, dot, word = token.rpartition(".")
            if dot and word.upper() in self._patterns:
                return word, ["name", *tokens[at + 1:]]
        return "", []

    def takes(self, keyword: str, arguments: str) -> bool:
        return bool(self._patterns[keyword].fullmatch(arguments))

    def fit(self, tokens: Sequence[str], in_body: bool) -> bool:
        """Whether the tokens, which lack their ending, are one statement."""
        keyword, rest = self._split(tokens)
        while (count := _DELAYS.get(keyword.upper())) and keyword.upper() not in self.defined:
            if not re.fullmatch(_NUMBER * count, self._join(rest[:count])):
                return False
            tokens = rest[count:]
            keyword, rest = self._split(tokens)
        if not keyword:
            return in_body and any("$" in token for token in tokens[:1])
        return self.takes(keyword.upper(), self._join(rest))

    @staticmethod
    def _join(tokens: Sequence[str]) -> str:
        """A part, as in "my truck":bed, is one argument."""
        arguments: list[str] = []
        for before, token in zip(["", *tokens], tokens):
            if arguments and _is_part(before, token):
                arguments[-1] = "(" if "(" in arguments[-1] + _argument(token) else "name:part"
            else:
                arguments.append(_argument(token))
        return "".join(" " + argument for argument in arguments)
