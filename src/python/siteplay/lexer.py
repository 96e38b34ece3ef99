"""Cuts a trace's text into statements and drops its comments, by the rules of src/trace/lexer.c.

A statement is a list of tokens, each a pair: the blank before the token, and the token as written.
The braces of a DEFINE end a statement as a semicolon does.
"""
import codecs
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Optional

from .bundle import PageError

Token = tuple[str, str]

ENDINGS = (";", "{", "}")
LONGEST_SPANNING_QUOTE = 64 * 1024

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
_OPENERS = "\"'" + _DOUBLE + _SINGLE
# Most statements hold nothing that needs a closer look, and are matched in one step.
_PLAIN = re.compile(r"""([ \n]*)([A-Za-z]+)( [-+\w .,:()]*(?:"[^"\\\n]*"[-+\w .,:()]*)*;)""")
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
    return re.sub(r"""\\([\\"'])""", r"\1", token[1:-1]) if token[0] in _OPENERS else token


def _is_alphanumeric(character: str) -> bool:
    return character.isascii() and character.isalnum()


class Lexer:
    """Takes text that is cut anywhere. `keywords`, in capitals, tell statements from log lines."""

    def __init__(self, keywords: set[str], plain: set[str]) -> None:
        self._keywords, self._plain = keywords, plain
        self._text, self._final = "", False

    def read(self, text: str, final: bool) -> Iterator[list[Token]]:
        """Gives whole statements. One that begins with a `plain` keyword may be a single token."""
        self._text, self._final, at = self._text + text, final, 0
        while at < len(self._text):
            plain = _PLAIN.match(self._text, at)
            if plain and plain[2].upper() in self._plain:
                tokens, at = [(plain[1], plain[2] + plain[3])], plain.end()
            elif statement := self._statement(at):
                tokens, at = statement
            else:
                break
            yield tokens
        self._text = self._text[at:]

    def _statement(self, at: int) -> Optional[tuple[list[Token], int]]:
        """The tokens and their end, or None if more text is needed.

        A line with no ending counts as a statement if it has no keyword, or the next line has one.
        """
        tokens: list[Token] = []
        while not tokens or tokens[-1][1] not in ENDINGS:
            blank = self._match(_BLANK if tokens else _FIRST_BLANK, at)
            start = at + len(blank)
            if tokens and "\n" in blank and not self.is_keyword(tokens[0][1]):
                break
            if start == len(self._text):
                return (tokens + [("\n", "")], start) if self._final else None
            token, end = self._token(start)
            if not token:
                return None
            if tokens and "\n" in blank and self._starts_anew(tokens, token, end):
                break
            tokens.append(("\n" * blank.count("\n") or " " * bool(blank), token))
            at = end
        return tokens, at

    def is_keyword(self, token: str) -> bool:
        """Whether a statement can begin so: with a keyword, as Cloud.SetRate does, or with $p."""
        word = token.rpartition(".")[2].upper()
        return word in self._keywords or "$" in token or token[:1] in _OPENERS + "".join(ENDINGS)

    def _starts_anew(self, tokens: list[Token], token: str, end: int) -> bool:
        return (token in self._keywords and end < len(self._text)
                and tokens[0][1].upper() not in ("DEFINE", "AFTER", "REPEAT")
                and token not in ("FILE", "SURFACE"))

    def _match(self, pattern: re.Pattern[str], at: int) -> str:
        found = pattern.match(self._text, at)
        return found[0] if found else ""

    def _token(self, at: int) -> tuple[str, int]:
        """The token and its end. The token is empty if more text is needed."""
        first = self._text[at]
        if first in _OPENERS:
            return self._quote(at)
        token = self._match(_VECTOR if first in "([" else _WORD, at) or first
        return _VECTOR_COMMENT.sub("", token) if first in "([" else token, at + len(token)

    def _quote(self, at: int) -> tuple[str, int]:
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
        line = text[at:line_end if line_end >= 0 else None]  # of a quote that is not closed
        return re.split(r"\s(?:#|//)", line)[0], at + len(line)
