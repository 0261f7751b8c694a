"""Finding the added lines that are not new: those re-indented, reformatted or moved."""

from collections import defaultdict, deque
from collections.abc import Sequence

from riskscan.git.patches import Hunk
from riskscan.history.lines import code_lines, strip_comments
from riskscan.source.languages import Language

_SHORTEST_ANCHOR = 12
_SHORTEST_MOVED_BLOCK = 60
"""Characters. Less than this, such as `return error;`, turns up elsewhere by chance."""
_MOST_TRIES = 8
_LEAST_LAID_OUT = 20
_LAID_OUT_SHARE = 0.9
_SPACE = b" \t\r\f"
_SAME_QUOTES = bytes.maketrans(b"'", b'"')


class ReadHunk:
    """A hunk with its comments and layout taken out, and what is known so far of where its lines came from."""

    def __init__(self, hunk: Hunk, blob: str, language: Language | None) -> None:
        self.hunk, self.blob = hunk, blob
        self.old, self.old_keys, self.old_code = _read_side(hunk.removed, language)
        self.new, self.new_keys, self.new_code = _read_side(hunk.added, language)
        self.sources: dict[int, tuple[str, int]] = {}
        """For the index of an added line that existed before, its blob and its line there."""
        self.moved: list[int] = []
        """Those of these indices whose lines came from another place."""
        self.survivors: set[int] = set()
        self.changes_code = any(self.old) or any(self.new)
        if self.old and self.new:
            self._match_equal_lines()
            if _squeezed(self.old) == _squeezed(self.new):
                self._match_reformatted()
                self.changes_code = bool(language and language.name == "Python") and self._indents_differ()

    def take(self, index: int, origin: "ReadHunk", old_index: int) -> None:
        self.sources[index] = (origin.blob, origin.hunk.old_start + old_index)
        origin.survivors.add(old_index)

    def fresh(self) -> list[int]:
        """The indices of the added lines of code that did not exist before."""
        return (
            [index for index in self.new_code if index not in self.sources] if self.sources else self.new_code
        )

    def gone(self) -> list[int]:
        """The indices of the removed lines of code that exist no more."""
        return (
            [index for index in self.old_code if index not in self.survivors]
            if self.survivors
            else self.old_code
        )

    def _match_equal_lines(self) -> None:
        if shared := set(self.old_keys).intersection(self.new_keys):
            waiting: dict[bytes, deque[int]] = {key: deque() for key in shared}
            for index, key in enumerate(self.old_keys):
                if key in waiting:
                    waiting[key].append(index)
            for index, key in enumerate(self.new_keys):
                if waiting.get(key):
                    self.take(index, self, waiting[key].popleft())

    def _match_reformatted(self) -> None:
        """The same code, broken into other lines."""
        old, new = ([index for index, line in enumerate(lines) if line] for lines in (self.old, self.new))
        for rank, index in enumerate(new if old else ()):
            if index not in self.sources:
                self.take(index, self, old[rank * len(old) // len(new)])
        self.survivors.update(old)

    def _indents_differ(self) -> bool:
        return self.old == self.new and any(
            code and indentation(old) != indentation(new)
            for code, old, new in zip(self.old, self.hunk.removed, self.hunk.added, strict=True)
        )


def match_moves(hunks: Sequence[ReadHunk]) -> None:
    """Find the blocks that one of these hunks removes and one adds."""
    if len(hunks) < 2:
        return
    added = set().union(*[hunk.new_keys for hunk in hunks])
    anchors: dict[bytes, deque[tuple[ReadHunk, int]]] = defaultdict(lambda: deque(maxlen=_MOST_TRIES))
    for hunk in hunks:
        for index in () if added.isdisjoint(hunk.old_keys) else hunk.gone():
            key = hunk.old_keys[index]
            if key in added and len(key) >= _SHORTEST_ANCHOR:
                anchors[key].append((hunk, index))
    for hunk in hunks if anchors else ():
        for index in hunk.new_code:
            if hunk.new_keys[index] in anchors and index not in hunk.sources:
                blocks = [(_block(hunk, index, *place), *place) for place in anchors[hunk.new_keys[index]]]
                steps, origin, old_index = max(blocks, key=lambda block: len(block[0]))
                if sum(len(hunk.new_keys[index + step]) for step in steps) >= _SHORTEST_MOVED_BLOCK:
                    for step in steps:
                        hunk.take(index + step, origin, old_index + step)
                    if _is_move(hunk, index, origin, old_index, steps):
                        hunk.moved += [index + step for step in steps]


def match_strays(hunks: Sequence[ReadHunk]) -> None:
    """In one file that is only laid out anew, or nearly, find the lines that git has put in the wrong hunks."""
    needed = _LAID_OUT_SHARE * sum(len(hunk.new) for hunk in hunks)
    if not _LEAST_LAID_OUT <= needed <= sum(len(hunk.old) for hunk in hunks):
        return
    waiting: dict[bytes, deque[tuple[ReadHunk, int]]] = defaultdict(deque)
    for hunk in hunks:
        for index, key in enumerate(hunk.old_keys):
            if index not in hunk.survivors:
                waiting[key].append((hunk, index))
    strays = [
        (hunk, index, waiting[key].popleft())
        for hunk in hunks
        for index, key in enumerate(hunk.new_keys)
        if index not in hunk.sources and waiting.get(key)
    ]
    if len(strays) + sum(len(hunk.sources) for hunk in hunks) >= needed:
        for hunk, index, place in strays:
            hunk.take(index, *place)


def _is_move(hunk: ReadHunk, index: int, origin: ReadHunk, old_index: int, steps: range) -> bool:
    """In a file that is laid out anew git pairs the wrong lines, so that blocks only seem to have moved."""
    return hunk.blob != origin.blob or all(
        hunk.hunk.added[index + step] == origin.hunk.removed[old_index + step] for step in steps
    )


def _block(hunk: ReadHunk, index: int, origin: ReadHunk, old_index: int) -> range:
    """How far, each way from these two lines, the hunks agree on lines that are not yet accounted for."""

    def agrees(step: int) -> bool:
        new, old = index + step, old_index + step
        is_inside = 0 <= new < len(hunk.new) and 0 <= old < len(origin.old)
        is_free = new not in hunk.sources and old not in origin.survivors
        return is_inside and is_free and hunk.new_keys[new] == origin.old_keys[old]

    first = end = 0
    while agrees(end):
        end += 1
    while end and agrees(first - 1):
        first -= 1
    return range(first, end)


def _read_side(raw: list[bytes], language: Language | None) -> tuple[list[bytes], list[bytes], list[int]]:
    """The lines without their comments, a key for each, and the indices of those that are code.

    A key stays the same when its line is indented or spaced anew. Comments stand for themselves.
    """
    if not raw:
        return [], [], []
    stripped = strip_comments(raw, language)
    lines = stripped if all(stripped) else [code or line for code, line in zip(stripped, raw, strict=True)]
    return stripped, b"\n".join(lines).translate(None, _SPACE).split(b"\n"), code_lines(stripped)


def _squeezed(lines: Sequence[bytes]) -> bytes:
    """Code without what formatters change: spacing, kinds of quote, and commas and semicolons at the end."""
    code = b"\n".join((*lines, b"")).replace(b";\n", b"").translate(_SAME_QUOTES, _SPACE + b"\n")
    return code.replace(b",)", b")").replace(b",]", b"]").replace(b",}", b"}").removesuffix(b",")


def indentation(line: bytes) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())
