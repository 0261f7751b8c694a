"""Counting what the new code of an edit is made of."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

from riskscan.history.lines import STRING

_EVERY_BYTE = bytes(range(256))
# A token is a run of either kind. Blanking the rest and splitting finds them faster than a pattern does.
_ONLY_WORDS = re.sub(rb"\W", b" ", _EVERY_BYTE)
_ONLY_OPERATORS = re.sub(rb"[^-+*/%<>=!&|^~?]", b" ", _EVERY_BYTE)
_DECISIONS = frozenset(
    b"if elif elsif unless for foreach while until case when catch except rescue guard and or && ||".split()
)
_CALL = re.compile(rb"\((?<=[\w!]\()")
_LOGIC = re.compile(rb"if |for |return|[^(=]*+[(=]")
_DECLARATION = re.compile(
    rb"""(?:(?:pub(?:\(\w+\))?|export|default|async|unsafe|abstract|declare)\ )*
            (?:def|fn|func|function|fun|class|struct|enum|interface|type|trait|impl|mod|typedef|extern)\b
        | (?:public|private|protected|internal|static)\ [^=]*$ | @\w | \#!?\[ | \#\ ?(?:if|else|endif)""",
    re.VERBOSE,
)


class NewCode(NamedTuple):
    """One hunk, once comments, imports and moved lines are set aside."""

    fresh: list[bytes]
    gone: list[bytes]
    indentation: int
    code_added: int
    moved_lines: int
    added: int
    removed: int


class Shape(NamedTuple):
    added: int = 0
    removed: int = 0
    code_added: int = 0
    new_lines: int = 0
    """Lines of code that were not moved, re-indented or reformatted."""
    moved_lines: int = 0
    """Lines of code that came from another place."""
    gone_lines: int = 0
    unrepeated_lines: float = 0
    """New lines, each divided by how often the change makes the same edit."""
    logic_lines: int = 0
    """New lines that decide, call, assign or return, and declare nothing."""
    declarations: int = 0
    tokens: int = 0
    """Names and operators in the new lines."""
    names: int = 0
    """How many different ones there are."""
    new_names: int = 0
    """Those of them that the lines which are gone did not have."""
    decisions: int = 0
    gone_decisions: int = 0
    calls: int = 0
    indentation: int = 0
    places: int = 0
    """Hunks with new code."""


class _Tokens(NamedTuple):
    text: bytes
    """The new lines, with their strings emptied."""
    new: list[bytes]
    old: list[bytes]
    gained: frozenset[bytes]
    """What tells one edit from another."""


def shapes_of(files: Sequence[Sequence[NewCode]]) -> list[Shape]:
    """One shape for each file of a change."""
    tokens = [[_tokens(hunk) for hunk in hunks] for hunks in files]
    repeats = Counter(hunk.gained for hunks in tokens for hunk in hunks)
    return [_shape(hunks, read, repeats) for hunks, read in zip(files, tokens, strict=True)]


def _tokens(hunk: NewCode) -> _Tokens:
    text = _without_strings(hunk.fresh)
    new, old = _split(text), _split(_without_strings(hunk.gone))
    return _Tokens(text, new, old, frozenset(new).difference(old))


def _shape(hunks: Sequence[NewCode], tokens: Sequence[_Tokens], repeats: Counter[frozenset[bytes]]) -> Shape:
    if not hunks:
        return Shape()
    fresh, gone, indentation, code_added, moved, added, removed = zip(*hunks, strict=True)
    texts, each_new, each_old, gained = zip(*tokens, strict=True)
    new, old = list(chain.from_iterable(each_new)), list(chain.from_iterable(each_old))
    lines = [line for text in texts if text for line in text.split(b"\n")]
    statements = list(filterfalse(_DECLARATION.match, lines))
    unrepeated = sum(len(its) / repeats[key] for its, key in zip(fresh, gained, strict=True))
    return Shape(
        added=sum(added),
        removed=sum(removed),
        code_added=sum(code_added),
        new_lines=len(lines),
        moved_lines=sum(moved),
        gone_lines=sum(map(len, gone)),
        unrepeated_lines=round(unrepeated, 2),
        logic_lines=len(list(filter(_LOGIC.match, statements))),
        declarations=len(lines) - len(statements),
        tokens=len(new),
        names=len(names := set(new)),
        new_names=len(names.difference(old)),
        decisions=sum(map(new.count, _DECISIONS & names)),
        gone_decisions=sum(map(old.count, _DECISIONS.intersection(old))),
        calls=len(_CALL.findall(b"\n".join(statements))),
        indentation=sum(indentation),
        places=sum(map(bool, fresh)),
    )


def _without_strings(lines: Sequence[bytes]) -> bytes:
    return STRING.sub(b'""', b"\n".join(lines)) if lines else b""


def _split(text: bytes) -> list[bytes]:
    """The tokens, in no useful order."""
    return text.translate(_ONLY_WORDS).split() + text.translate(_ONLY_OPERATORS).split() if text else []
