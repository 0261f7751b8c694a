"""Telling code from comments in a few lines cut out of a file, without seeing the rest of it."""

import keyword
import re
from collections.abc import Sequence

from riskscan.source.languages import Language

_LONGEST_LINE = 1000
# After a backslash a quote seldom opens a string. Following each to the end of its line would be quadratic.
_QUOTED = rb"""Q(?:(?<!\\Q)(?:[^Q\\\n]|\\.)*+|[^Q\\\n]*+(?:\\.[^Q\\\n]*+){0,12}+)Q"""
_STRING = _QUOTED.replace(b"Q", b'"') + b"|" + _QUOTED.replace(b"Q", b"'")
STRING = re.compile(_STRING + rb"|`[^`\n]*+`")
_TRAILING_COMMENT = {
    b"//": re.compile(rb"(" + _STRING + rb")|\s//.*|/\*.*?(?:\*/|$)"),
    b"#": re.compile(rb"(" + _STRING + rb")|\s#\s.*"),
}
_IMPORT = re.compile(
    rb"""(?: import\b | from\ \S+\ import\b | \#\s*(?:include|import)\b | (?:pub(?:\(\w+\))?\ )?use\ [\w:\\]
        | using\ [\w.\ ]+; | package\ [\w.]+;?$ | require(?:_relative|_once)?[\ (]+['"] | extern\ crate\b
        | (?:const|let|var)\ [\w{},\ ]+=\ require\( | (?:\}|export\ [^=(]*)\ from\ ['"]
        | (?:\w+\ )?"[\w./-]+"$ )""",
    re.VERBOSE,
)
_DOCSTRING_OPENING = re.compile(rb"""[rRuU]?(\"\"\"|''')""")
_DOCSTRING_MARKUP = (b":", b">>> ", b".. ", b"``", b"- ", b"* ")
_KEYWORDS = "|".join((*keyword.kwlist, *keyword.softkwlist, "print", "type", "exec")).encode()
_PLAIN_WORD = rb"(?!(?:" + _KEYWORDS + rb")\b)[A-Za-z]\w*+"
# Steps from word to word, as far as the first quote.
_PROSE = re.compile(rb"""(?:\w*+[^\w"']++)*?""" + _PLAIN_WORD + b" " + _PLAIN_WORD + rb"""(?!["'])""")
# Finding a space is many times quicker, and in most code each has a sign or one of these words beside it.
_NO_COMMON_KEYWORD = b"".join(
    rb"(?<!\b%b )" % word for word in b"def return if in import from for class".split()
)
_MAYBE_PROSE = re.compile(rb" (?<=\w )(?=[A-Za-z])" + _NO_COMMON_KEYWORD + _PLAIN_WORD)


def strip_comments(lines: Sequence[bytes], language: Language | None) -> list[bytes]:
    """Each line without its comments and outer white space; empty where nothing else is left."""
    marks = language.line_comments if language else ()
    has_blocks, is_python = b"/*" in marks, bool(language and language.name == "Python")
    trailing = _TRAILING_COMMENT.get(marks[0]) if marks else None
    closing = b""
    stripped: list[bytes] = []
    for line in lines:
        line = line[:_LONGEST_LINE].strip()
        if not line:
            pass
        elif closing:
            line, closing = b"", b"" if closing in line else closing
        elif has_blocks and line.startswith(b"/*"):
            _, closed, line = line.partition(b"*/")
            closing = b"" if closed else b"*/"
        elif line.startswith(marks) or (has_blocks and line[:2] in (b"*", b"* ", b"*\t", b"*/")):
            line = b""
        elif is_python and line[0] in b"\"'rRuU" and (opening := _DOCSTRING_OPENING.match(line)):
            # Quotes alone on a line open a docstring only below a header; otherwise they close one.
            is_below_header = bool(stripped) and stripped[-1].endswith(b":")
            opens = line.count(opening[1]) == 1 and (len(line) > opening.end() or is_below_header)
            line, closing = b"", opening[1] if opens else b""
        else:
            if trailing and marks[0][0] in line:
                line = trailing.sub(_kept_string, line)
            if (is_python and _is_prose(line)) or (has_blocks and line.endswith(b"*/")):
                line = b""
        stripped.append(line.strip())
    return stripped


def code_lines(stripped: Sequence[bytes]) -> list[int]:
    """The indices of the lines from `strip_comments` that do something: no imports and no lone brackets."""
    return [
        index for index, line in enumerate(stripped) if line.strip(b"{}()[];, \t") and not _IMPORT.match(line)
    ]


def _kept_string(found: re.Match[bytes]) -> bytes:
    return found[1] or b""


def _is_prose(line: bytes) -> bool:
    """Two plain words side by side are never Python, so they are the middle of a docstring."""
    return line.startswith(_DOCSTRING_MARKUP) or bool(_MAYBE_PROSE.search(line) and _PROSE.match(line))
