"""Plain words for the terms of a score. Each sentence is a fact about the file, said only when it is true."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from riskscan.attributes.edits import nearby_writers
from riskscan.attributes.static import touched_functions
from riskscan.history.ledger import YEAR, CommitRecord, FileRecord, Ledger, groups_of
from riskscan.history.recorder import RECENT_CHANGES_KEPT
from riskscan.ranking.candidates import Candidate, file_number
from riskscan.ranking.failures import broken_tests, false_alarms
from riskscan.text import plural, times

_NOTABLE_RATE = 1.3
_NOTABLE_COMPLEXITY = 6


class Subject(NamedTuple):
    """What a reason may speak of. Calling it gives an attribute's value."""

    file: Candidate
    ledger: Ledger
    day: float
    usual: Mapping[str, float]

    def __call__(self, name: str) -> float:
        return self.file.values[name]

    def is_above_usual(self, name: str) -> bool:
        return self.file.values[name] > self.usual.get(name, 0)

    @property
    def record(self) -> FileRecord:
        number = file_number(self.ledger, self.file)
        return self.ledger.files[number] if number else FileRecord(None)

    def in_past_year(self, positions: list[int]) -> list[CommitRecord]:
        """Newest first."""
        commits = (self.ledger.commits[position] for position in reversed(positions))
        return [commit for commit in commits if self.day - commit.day <= YEAR]


Words = tuple[str, list[CommitRecord]] | str | None
"""A sentence, perhaps with the fixes that it cites. None when the facts give nothing worth saying."""


class Topic(NamedTuple):
    """Attributes that tell one story. Their terms are added up, so that it is told once and at its true weight."""

    names: tuple[str, ...]
    raises: Callable[[Subject], Words]
    lowers: Callable[[Subject], Words] = lambda subject: None


def _much_code(it: Subject) -> Words:
    added, new = plural(it("code_added"), "line"), it("new_lines")
    if it.file.edit and not it.file.edit.old_blob and new == it("code_added"):
        return f"new file with {added} of code"
    if it("moved_lines") > new:
        return f"moves {plural(it('moved_lines'), 'line')} of code here" + (
            f", and adds {new:,} new" if new else ""
        )
    return (
        f"adds {added} of code, {new:,} of them new"
        if new < it("code_added") / 2
        else f"adds {plural(new, 'line')} of new code"
    )


def _little_code(it: Subject) -> Words:
    if not it("code_added"):
        return (
            f"only removes {plural(it('gone_lines'), 'line')} of code" if it("gone_lines") else "adds no code"
        )
    if not it("new_lines"):
        if not (it.file.edit and it.file.edit.changes_code):
            return "changes only comments or layout"
        return "only moves code" if it("moved_lines") else "only re-indents or reorders code"
    if it("unrepeated_share") <= 0.34:
        return "repeats an edit made elsewhere in the change"
    if it("declaration_share") == 1:
        return "changes only declarations"
    return f"adds only {plural(it('new_lines'), 'line')} of new code" if it("new_lines") < 10 else None


def _branches(it: Subject) -> Words:
    if (gained := it("decisions") - it("gone_decisions")) > 0:
        return f"adds {plural(gained, 'branch', 'branches')}"
    return f"rewrites {plural(it('decisions'), 'branch', 'branches')}" if it("decisions") else None


def _spread(it: Subject) -> Words:
    places = f"in {it('places'):,} places" if it("places") > 1 else ""
    if it("gone_lines") > 1 and it("new_lines"):
        return f"replaces {plural(it('gone_lines'), 'line')} of code" + (places and f", with edits {places}")
    return places and f"adds code {places}"


def _main_file(it: Subject) -> Words:
    is_main = it("files_changed") > 1 and it("logic_share") > 0.5
    return "holds most of the change's new logic" if is_main else None


def _follower(it: Subject) -> Words:
    return f"one of {it('files_changed'):,} files changed together" if it("files_changed") >= 8 else None


def _past_fixes(it: Subject) -> Words:
    if not (positions := it.record.fixes):
        return None
    recent = it.in_past_year(positions)
    fixes = recent or [it.ledger.commits[position] for position in reversed(positions)]
    when = "in the past year" if recent else "before"
    return (
        f"fixed {times(len(fixes))} {when}, {'last ' if len(fixes) > 1 else ''}in {fixes[0].sha[:7]}",
        fixes,
    )


def _few_fixes(it: Subject) -> Words:
    is_known = it.record.last_edited or not it.file.edit
    return "no fix in the past year" if is_known and not it.in_past_year(it.record.fixes) else None


def _nearby_fixes(it: Subject) -> Words:
    nearby = nearby_writers(it.ledger, it.file.edit) if it.file.edit else []
    positions = sorted({record.position for record in nearby if record.is_fix}, reverse=True)
    if not (fixes := [it.ledger.commits[position] for position in positions]):
        return None
    which = "fix" if len(fixes) == 1 else f"{len(fixes)} fixes, last"
    return f"edits at or near the lines of {which} {fixes[0].sha[:7]}", fixes


def _fresh_lines(it: Subject) -> Words:
    return (
        f"the code around it was written {_span(it('nearby_age'))} earlier" if it("nearby_age") < 60 else None
    )


def _young(it: Subject) -> Words:
    is_young = it.record.born and it("age") < YEAR
    return f"the file is {_span(it('age'))} old" if is_young else None


def _busy(it: Subject) -> Words:
    if (count := len(it.in_past_year(it.record.recent))) < 2:
        return None
    return f"changed {'at least ' * (count == RECENT_CHANGES_KEPT)}{times(count)} in the past year"


def _idle(it: Subject) -> Words:
    return f"unchanged for {_span(it('days_since_edit'))}" if it("days_since_edit") > YEAR / 2 else None


def _complex_function(it: Subject) -> Words:
    functions = it.file.metrics.functions if it.file.metrics else []
    if it.file.metrics and it.file.edit:
        functions = touched_functions(it.file.metrics, it.file.edit.hunks or ())
    worst = max(functions, key=lambda function: function.attributes["cyclomatic_complexity"], default=None)
    if worst is None or (complexity := worst.attributes["cyclomatic_complexity"]) < _NOTABLE_COMPLEXITY:
        return None
    return f"{'changes' if it.file.edit else 'holds'} `{worst.name}`, of complexity {complexity:.0f}"


def _folder(it: Subject) -> Words:
    rate = it("folder_fix_rate") if it.file.edit else it("folder_fixes") / (it("repository_fixes") or 1)
    folder = groups_of(it.file.path).folder.lstrip("/") or "the top folder"
    return f"{folder} is fixed {rate:.1f} times as often as usual" if rate >= _NOTABLE_RATE else None


def _namesakes(it: Subject) -> Words:
    return "files with similar names are often fixed" if it("stem_fix_rate") >= _NOTABLE_RATE else None


def _span(days: float) -> str:
    if days < 1:
        return "less than a day"
    return (
        plural(days, "day")
        if days < 60
        else plural(days / 30.4, "month")
        if days < 2 * YEAR
        else plural(days / YEAR, "year")
    )


TOPICS = (
    Topic(
        (
            *("code_added", "placed_lines", "moved_lines", "tokens", "new_names", "calls"),
            *("new_share", "new_name_share", "unrepeated_share", "declaration_share"),
        ),
        _much_code,
        _little_code,
    ),
    Topic(("decisions", "mean_indentation"), _branches),
    Topic(("places", "gone_lines", "focused_places", "following_lines"), _spread),
    Topic(("logic_share", "files_changed", "is_named"), _main_file, _follower),
    Topic(("is_fix",), lambda it: "is itself a fix, and fixes often need another" if it("is_fix") else None),
    Topic(
        ("is_chore",), lambda it: None, lambda it: "the message calls it upkeep" if it("is_chore") else None
    ),
    Topic(("fixes_per_line", "file_fix_rate", "past_fixes"), _past_fixes, _few_fixes),
    Topic(("nearby_fixes",), _nearby_fixes),
    Topic(("nearby_age",), _fresh_lines),
    Topic(("age",), _young),
    Topic(("edits", "burst", "days_since_edit"), _busy, _idle),
    Topic(
        ("file_lines", "halstead_volume"),
        lambda it: f"has {plural(it('file_lines'), 'line')}",
        lambda it: (
            None if it.is_above_usual("file_lines") else f"has only {plural(it('file_lines'), 'line')}"
        ),
    ),
    Topic(
        ("excess_comments",),
        lambda it: None,
        lambda it: "much of it is comments" if it("excess_comments") > 25 else None,
    ),
    Topic(
        ("function_complexity", "max_cyclomatic_complexity"),
        _complex_function,
    ),
    Topic(("folder_fix_rate", "area_bug_rate", "folder_fixes", "neighbour_fix_rate"), _folder),
    Topic(("namesake_fix_rate",), _namesakes),
    Topic(("test_breaks", "last_changes_broke"), lambda it: broken_tests(it.file.past_changes)),
    Topic(("false_alarm_share",), lambda it: false_alarms(it.file.past_changes)),
)
