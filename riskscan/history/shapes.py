"""Counting what the new code of an edit is made of."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from riskscan.history.hunks import ReadHunk, indentation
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


class Shape(NamedTuple):
    added: int = 0
    removed: int = 0
    code_added: int = 0
    new_lines: int = 0
    """Lines of code that were not moved, re-indented or reformatted."""
    moved_lines: int = 0
    """Lines of code that came from another place."""
    gone_lines: int = 0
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
    unrepeated_lines: float = 0
    """New lines, each divided by how often the change makes the same edit."""

    @property
    def placed_lines(self) -> int:
        """Those that a later fix can blame on this edit."""
        return self.new_lines + self.moved_lines


_Places = list[tuple[frozenset[bytes], int]]
"""For each hunk: the tokens that it gains, which tell one edit from another, and its number of new lines."""


def shapes_of(files: Sequence[Sequence[ReadHunk]]) -> list[Shape]:
    """One shape for each file of a change, once its moves are matched."""
    counted = [_count(hunks) for hunks in files]
    repeats = Counter([gained for _, places in counted for gained, _ in places])
    shapes = []
    for shape, places in counted:
        unrepeated = round(sum([lines / repeats[gained] for gained, lines in places]), 2)
        shapes.append(shape if unrepeated == shape.new_lines else shape._replace(unrepeated_lines=unrepeated))
    return shapes


def _count(hunks: Sequence[ReadHunk]) -> tuple[Shape, _Places]:
    """One file, as if no edit were repeated."""
    added = removed = code_added = moved = gone = 0
    raw: list[bytes] = []
    lines: list[bytes] = []
    new: list[bytes] = []
    old: list[bytes] = []
    places: _Places = []
    for read in hunks:
        added += len(read.new)
        removed += len(read.old)
        code_added += len(read.new_code)
        if read.moved:
            moved += len(set(read.moved).intersection(read.new_code))
        its_old = []
        if indices := read.gone():
            gone += len(indices)
            old += (its_old := _split(_without_strings(read.old, indices)))
        gained: frozenset[bytes] = frozenset()
        if indices := read.fresh():
            text = _without_strings(read.new, indices)
            raw += map(read.hunk.added.__getitem__, indices)
            lines += text.split(b"\n")
            new += (its_new := _split(text))
            gained = frozenset(its_new).difference(its_old)
        places.append((gained, len(indices)))
    statements, names = list(filterfalse(_DECLARATION.match, lines)), set(new)
    return Shape(
        added=added,
        removed=removed,
        code_added=code_added,
        new_lines=len(lines),
        moved_lines=moved,
        gone_lines=gone,
        logic_lines=len(list(filter(_LOGIC.match, statements))),
        declarations=len(lines) - len(statements),
        tokens=len(new),
        names=len(names),
        new_names=len(names.difference(old)),
        decisions=sum(map(new.count, _DECISIONS & names)),
        gone_decisions=sum(map(old.count, _DECISIONS.intersection(old))),
        calls=len(_CALL.findall(b"\n".join(statements))),
        indentation=sum(map(indentation, raw)),
        places=sum([count > 0 for _, count in places]),
        unrepeated_lines=len(lines),
    ), places


def _without_strings(lines: Sequence[bytes], indices: Sequence[int]) -> bytes:
    return STRING.sub(b'""', b"\n".join(map(lines.__getitem__, indices)))


def _split(text: bytes) -> list[bytes]:
    """The tokens, in no useful order."""
    return text.translate(_ONLY_WORDS).split() + text.translate(_ONLY_OPERATORS).split()
