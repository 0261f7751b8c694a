"""What a function's past says: the fixes made in it, and how complex it was before the change."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.ledger import Ledger
from riskscan.ranking.candidates import Candidate, file_number
from riskscan.ranking.workspace import Workspace
from riskscan.source.measure import FunctionMetrics
from riskscan.source.metrics import ANONYMOUS

_MOST_VERSIONS = 200

Span = tuple[int, int]
"""A first and a last line, from 0."""


def past_commits(workspace: Workspace, ledger: Ledger, shas: Collection[str]) -> Iterator[Commit]:
    """Without those that the ledger has only from a model file, which the clone may well lack."""
    if workspace.inputs.model:
        shas = [sha for sha in shas if ledger.position_of(sha) is not None]
    return workspace.commits.read(sorted(shas))


def file_fixes(ledger: Ledger, file: Candidate) -> list[int]:
    """The positions of the commits that fixed the file, newest first."""
    number = file_number(ledger, file)
    return _newest_first(ledger, ledger.files[number].fixes) if number else []


def function_fixes(
    workspace: Workspace, ledger: Ledger, file: Candidate, functions: Sequence[FunctionMetrics | None]
) -> list[list[int]]:
    """For each function as it was before the change, the positions of the fixes to its code, newest first."""
    fixing = _fixing_edits(workspace, ledger, file)
    blob = file.edit.old_blob if file.edit else file.blob
    spans = [_span(function) if function else None for function in functions]
    # The lines' owners know of fixes on merged branches; the file's versions know of those since overwritten.
    writers = [ledger.owners.among(blob, [(span[0], span[1] + 1)]) if span else set() for span in spans]
    found = [{ledger.edits[n].position for n in numbers if ledger.edits[n].is_fix} for numbers in writers]
    for _ in range(_MOST_VERSIONS):
        if not (fixing and blob and any(spans)):
            break
        if blob in fixing:
            position, edit = fixing[blob]
            hunks = _code_hunks(edit)
            for span, positions in zip(spans, found, strict=True):
                if span and any(_touches(span, start, count) for _, _, start, count in hunks):
                    positions.add(position)
        version = ledger.owners.version(blob)
        sizes = [(start, count, sum(runs[1::2])) for start, count, runs in version.splices]
        blob, spans = version.parent, [span and _span_before(span, sizes) for span in spans]
    return [_newest_first(ledger, positions) for positions in found]


def earlier_selves(
    functions: Sequence[FunctionMetrics],
    edit: Edit,
    old: Sequence[FunctionMetrics],
    new: Sequence[FunctionMetrics],
) -> list[FunctionMetrics | None]:
    """Each of `functions`, which are among `new`, as it was before the edit; None if it is new or renamed."""
    hunks = [(start, removed, added) for start, removed, _, added in edit.hunks or ()]
    names = Counter(function.name for function in new)

    def find(function: FunctionMetrics) -> FunctionMetrics | None:
        namesakes = [other for other in old if other.name == function.name]
        if len(namesakes) == names[function.name] == 1 and function.name != ANONYMOUS:
            return namesakes[0]
        # Names repeat, and anonymous functions lie inside each other, so the lines must mostly agree.
        span = _span_before(_span(function), hunks)
        alike = [(_overlap(span, _span(other)), other) for other in namesakes] if span else []
        overlap, other = max(alike, key=lambda pair: pair[0], default=(0, None))
        return other if overlap > 0.5 else None

    return [find(function) for function in functions]


def _overlap(one: Span, other: Span) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0]) + 1) / (max(*one, *other) - min(*one, *other) + 1)


def _span(function: FunctionMetrics) -> Span:
    return function.start - 1, function.end - 1


def _span_before(span: Span, hunks: Sequence[tuple[int, int, int]]) -> Span | None:
    """Where `span` lay before these hunks, each (old start, removed, added); None if all its lines came with them."""
    first, last = span
    growth, unchanged = 0, last - first + 1
    for old_start, removed, added in hunks:
        start = old_start + growth
        if start > span[1]:
            break
        end, growth = start + added, growth + added - removed
        unchanged -= max(min(end, span[1] + 1) - max(start, span[0]), 0)
        # A hunk across an end of the span is taken to replace line for line.
        if span[0] >= start:
            first = max(span[0] - growth, old_start)
        last = old_start + min(span[1] - start, removed - 1) if span[1] < end else span[1] - growth
    return (first, last) if unchanged else None


def _touches(span: Span, start: int, count: int) -> bool:
    return start <= span[1] and start + count > span[0]


def _code_hunks(edit: Edit) -> list[list[int]]:
    lines = {*edit.rewritten, *edit.beside}
    return [hunk for hunk in edit.hunks or () if not lines.isdisjoint(range(hunk[0], hunk[0] + hunk[1] + 1))]


def _fixing_edits(workspace: Workspace, ledger: Ledger, file: Candidate) -> dict[str, tuple[int, Edit]]:
    """Each fix's position and its edit of this file, by the blob that it made."""
    number = file_number(ledger, file)
    positions = {ledger.commits[at].sha: at for at in file_fixes(ledger, file)[:_MOST_VERSIONS]}
    return {
        edit.new_blob: (positions[commit.sha], edit)
        for commit in past_commits(workspace, ledger, positions)
        for edit in commit.edits
        if ledger.file_numbers.get(edit.path) == number
    }


def _newest_first(ledger: Ledger, positions: Iterable[int]) -> list[int]:
    return sorted(positions, key=lambda position: (ledger.commits[position].day, position), reverse=True)
