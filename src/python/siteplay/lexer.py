"""Cuts a trace's text into statements and drops its comments, by the rules of src/trace/lexer.c.

A statement is a list of tokens, each a pair: the blank before the token, and the token as written.
The braces of a DEFINE end a statement as a semicolon does. Text that is no statement is never
given out, as it may be private.
"""
import codecs
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional, Union

from .bundle import PageError
from .forms import OPENERS, Forms

Token = tuple[str, str]

ENDINGS = (";", "{", "}")
LONGEST_SPANNING_QUOTE = 64 * 1024
MOST_KEYWORD_LINES = 16  # in one statement, where each is an option such as COLOR

_SPACE = r"\s\u200b\u2060\ufeff"
_DOUBLE, _SINGLE = "“”„‟", "‘’‚‛"
_COMMENT = r"(?:#|//)[^\n]*"
_EXPRESSION = r"\$\{[^};\n]*\}?"
_LETTER = rf"""(?:{_EXPRESSION}|[^{_SPACE};:(){{}}\[\]"'{_DOUBLE}])"""

_BLANK = re.compile(rf"(?:[{_SPACE}]+|{_COMMENT})*")
_FIRST_BLANK = re.compile(rf"(?:[{_SPACE}]+|[#/][^\n]*)*")
_WORD = re.compile(rf"{_LETTER}+(?::(?!#|//|[{_SINGLE}]){_LETTER}+)*")
_VECTOR_COMMENT = re.compile(rf"(?<=[{_SPACE},(\[]){_COMMENT}")
_VECTOR = re.compile(rf"[(\[](?:{_VECTOR_COMMENT.pattern}|{_LETTER}|"
                     rf"(?!\n\s*[A-Za-z])[{_SPACE}])*[)\]]?")
_AFTER_QUOTE = rf"""(?![^{_SPACE};:.()\[\]{{}}"'])"""
_QUOTE = re.compile(rf""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|"""
                    rf"""[{_DOUBLE}](?:\\.|[^"\\{_DOUBLE}])*["{_DOUBLE}]|"""
                    rf"""[{_SINGLE}](?:\\.|[^\\])*?['{_SINGLE}]{_AFTER_QUOTE}""", re.S)
_ENDS_QUOTE = re.compile(_AFTER_QUOTE)
_UNCLOSED = re.compile(r"[^\n]*")
_UNCLOSED_IN_BODY = re.compile(r"(?:\{[^};\n]*\}|[^};\n])*")
# Most statements hold nothing that needs a closer look, and are matched in one step.
_PLAIN = re.compile(r"""([ \n]*)([A-Za-z]+)( [-+\w .,:()]*(?:"[^"\\\n]*"[-+\w .,:()]*)*);""")
_COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"BZh", b"\x28\xb5\x2f\xfd")


def decode(chunks: Iterable[bytes]) -> Iterator[str]:
    """Gives text with \\n for every line end. PowerShell's > writes UTF-16, so that is read too."""
    chunks, start = iter(chunks), b""
    while len(start) < 4 and (more := next(chunks, None)) is not None:
        start += more
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not start:
        raise PageError("the trace is empty")
    if not is_wide and (start.startswith(_COMPRESSED) or b"\0" in start[:16]):
        raise PageError("this is no trace: it is compressed, or it is not text")
    texts = codecs.iterdecode(itertools.chain([start], chunks), "utf-16" if is_wide else "utf-8",
                              "replace" if is_wide else "surrogateescape")
    after_return = False
    for text in texts:
        yield re.sub(r"\r\n?", "\n", text.removeprefix("\n") if after_return else text)
        after_return = text.endswith("\r")


def unquoted(token: str) -> str:
    return re.sub(r"""\\([\\"'])""", r"\1", token[1:-1]) if token[0] in OPENERS else token


def _is_alphanumeric(character: str) -> bool:
    return character.isascii() and character.isalnum()


class LeftOut(NamedTuple):
    """A line that is no statement: the blank before it, and any keyword that it starts with."""
    blank: str
    keyword: str


class Lexer:
    """Takes text that is cut anywhere. `plain` has keywords whose statements need no tokens."""

    def __init__(self, forms: Forms, plain: set[str]) -> None:
        self.depth = 0  # of the braces of DEFINE
        self._forms, self._plain = forms, plain
        self._text, self._final = "", False

    def read(self, text: str, final: bool) -> Iterator[Union[list[Token], LeftOut]]:
        """A plain statement may be a single token. One that lacks its ';' ends in an empty one."""
        self._text, self._final, at = self._text + text, final, 0
        while at < len(self._text):
            plain = _PLAIN.match(self._text, at)
            if plain and plain[2].upper() in self._plain and \
                    self._forms.takes(plain[2].upper(), plain[3]):
                at = plain.end()
                yield [(plain[1], f"{plain[2]}{plain[3]};")]
            elif gathered := self._gather(at):
                statement, at = self._first_statement(*gathered)
                yield statement
            else:
                break
        self._text = self._text[at:]

    def _gather(self, at: int) -> Optional[tuple[list[Token], list[int]]]:
        """The most tokens that could be one statement, and where each ends; or None to wait."""
        tokens: list[Token] = []
        ends: list[int] = []
        keyword_lines = 0
        while not tokens or not self._has_ending(tokens):
            blank = self._match(_BLANK if tokens else _FIRST_BLANK, at)
            start = at + len(blank)
            if start == len(self._text):
                return (tokens, ends) if tokens and self._final else None
            if tokens and "\n" in blank and (keyword_lines > MOST_KEYWORD_LINES
                                             or not self._may_go_on(tokens)):
                break
            token, at = self._token(start)
            if not token:
                return None
            keyword_lines += "\n" in blank and bool(self._forms.keyword([token]))
            tokens.append(("\n" * blank.count("\n") or " " * bool(blank), token))
            ends.append(at)
        return tokens, ends

    def _has_ending(self, tokens: list[Token]) -> bool:
        last = tokens[-1][1]
        return last == ";" or (last == "}" and self.depth > 0) or \
            (last == "{" and tokens[0][1].upper() == "DEFINE")

    def _may_go_on(self, tokens: list[Token]) -> bool:
        return "$" in tokens[0][1] or bool(self._forms.keyword([word for _, word in tokens[:4]]))

    def _first_statement(self, tokens: list[Token],
                         ends: list[int]) -> tuple[Union[list[Token], LeftOut], int]:
        """The statement that the tokens begin with, or else their first line; and where it ends."""
        has_ending = self._has_ending(tokens)
        words = [word for _, word in tokens[:len(tokens) - has_ending]]
        keyword = self._forms.keyword(words)
        later = [at for at in range(1, len(words))
                 if "\n" in tokens[at][0] and self._forms.keyword(words[at:at + 4])]
        if has_ending and self._is_whole(words, tokens[-1][1], [] if keyword.isupper() else later):
            self.depth += (tokens[-1][1] == "{") - (tokens[-1][1] == "}")
            return tokens, ends[-1]
        for cut in reversed(later if keyword.isupper() else []):
            if self._fits(words[:cut]):
                return tokens[:cut] + [("", "")], ends[cut - 1]
        line_end = self._text.find("\n", ends[0] - len(words[0]), ends[-1])
        end = ends[-1] - has_ending if line_end < 0 else line_end
        return LeftOut(tokens[0][0], keyword.upper()), end

    def _fits(self, words: list[str]) -> bool:
        return self._forms.fit(words, self.depth > 0)

    def _is_whole(self, words: list[str], ending: str, later: list[int]) -> bool:
        """The log line "Stop" above "END;" is no statement that stops an object named END."""
        return not words or ending == "{" or (self._fits(words) and not any(
            words[at].isupper() and self._fits(words[at:])
            and self._fits([*words[:at], "_", *words[at + 1:]]) for at in later))

    def _match(self, pattern: re.Pattern[str], at: int) -> str:
        found = pattern.match(self._text, at)
        return found[0] if found else ""

    def _token(self, at: int) -> tuple[str, int]:
        """The token and its end. The token is empty if more text is needed."""
        first = self._text[at]
        if first in OPENERS:
            return self._quote(at)
        token = self._match(_VECTOR if first in "([" else _WORD, at) or first
        return _VECTOR_COMMENT.sub("", token) if first in "([" else token, at + len(token)

    def _quote(self, at: int) -> tuple[str, int]:
        """Of a quote that is not closed, the token is the mark alone, which no form takes."""
        text, follows_word = self._text, _is_alphanumeric(self._text[at - 1:at])
        if text[at] == "'" and follows_word and (text[at - 1] + text[at + 1:at + 2]).isalpha():
            return "'", at + 1
        line_end = text.find("\n", at)
        beyond = 0 if follows_word else LONGEST_SPANNING_QUOTE
        reach = len(text) if line_end < 0 else line_end + beyond
        quote = _QUOTE.match(text, at, reach)
        if quote and ("\n" not in quote[0] or _ENDS_QUOTE.match(text, quote.end())):
            return quote[0], quote.end()
        if not quote and reach >= len(text) and not self._final:
            return "", at
        if follows_word:
            return text[at], at + 1
        unclosed = self._match(_UNCLOSED_IN_BODY if self.depth else _UNCLOSED, at)
        return text[at], at + len(unclosed)
