"""The change and history attributes of an edit. Training and ranking both get their rows here."""

import math
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from riskscan.attributes.past import days_since, past_values, rate_values
from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.ledger import EditRecord, Ledger, author_key, recency
from riskscan.source.languages import language_of

SUMMED_NAMES = (
    "placed_lines",
    "moved_lines",
    "gone_lines",
    "tokens",
    "new_names",
    "decisions",
    "calls",
    "places",
)
"""Counts that add up over the commits of a branch."""
MESSAGE_NAMES = ("is_fix", "is_chore", "is_named", "message_length")
CHANGE_NAMES = (
    *SUMMED_NAMES,
    "new_share",
    "new_name_share",
    "unrepeated_share",
    "declaration_share",
    "mean_indentation",
    "logic_share",
    "files_changed",
    "focused_places",
    "following_lines",
    "is_header",
    *MESSAGE_NAMES,
)
HISTORY_NAMES = (
    "fixes_per_line",
    "file_fix_rate",
    "folder_fix_rate",
    "area_bug_rate",
    "suffix_bug_rate",
    "age",
    "history_days",
    "familiarity",
    "nearby_age",
    "nearby_fixes",
)
EDIT_NAMES = (*CHANGE_NAMES, *HISTORY_NAMES, "code_added", "new_lines", "file_lines")
"""The last three are no model input; they size edits, branches and samples."""

_in_order = itemgetter(*EDIT_NAMES)

NEARBY_LINES = 12
_MOST_HUNKS = 40


class Occasion(NamedTuple):
    """What is known of a change apart from its edits."""

    day: float
    author: str
    commit: Commit | None = None
    """Whose message speaks for the change; None while there is no message."""
    says_fix: bool = False


def describe_commit(
    ledger: Ledger, commit: Commit, edits: Sequence[Edit], says_fix: bool
) -> list[list[float]]:
    occasion = Occasion(commit.day, commit.author, commit, says_fix)
    return [list(_in_order(values)) for values in edit_values(ledger, edits, occasion)]


def edit_values(ledger: Ledger, edits: Sequence[Edit], occasion: Occasion) -> list[dict[str, float]]:
    """The attributes of each edit of one change, from what the ledger knew before it."""
    logic = sum(edit.shape.logic_lines for edit in edits)
    said = _message_values(occasion)
    message = occasion.commit.message.lower() if occasion.commit else None
    rows = [_content_values(edit) for edit in edits]
    for edit, row in zip(edits, rows, strict=True):
        row |= _history_values(ledger, edit, occasion)
        row |= said
        row["files_changed"] = len(edits)
        row["logic_share"] = edit.shape.logic_lines / max(logic, 1)
        row["is_named"] = math.nan if message is None else _stem(edit.path) in message
        row |= role_values(row)
    return rows


def role_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """Scattered edits are risky in the file that holds the idea, and less so in those that only follow it.

    `values` are one edit's numbers, or columns of them.
    """
    return {
        "focused_places": values["places"] / values["files_changed"] ** 0.5,
        "following_lines": values["gone_lines"] * (1 - values["logic_share"]),
    }


def nearby_writers(ledger: Ledger, edit: Edit) -> list[EditRecord]:
    """The known edits that wrote the lines which this one replaces, and those around them."""
    hunks = (edit.hunks or ())[:_MOST_HUNKS]
    spans = [(max(start - NEARBY_LINES, 0), start + count + NEARBY_LINES) for start, count, _, _ in hunks]
    return [ledger.edits[number] for number in sorted(ledger.owners.among(edit.old_blob, spans))]


def _content_values(edit: Edit) -> dict[str, float]:
    shape, language = edit.shape, language_of(edit.path)
    code, new = shape.code_added or math.nan, shape.new_lines or math.nan
    return shape._asdict() | {
        "placed_lines": shape.placed_lines,
        "new_share": shape.new_lines / code,
        "new_name_share": shape.new_names / (shape.names or math.nan),
        "declaration_share": shape.declarations / code,
        "unrepeated_share": shape.unrepeated_lines / new,
        "mean_indentation": shape.indentation / new,
        "is_header": bool(language and language.is_header),
    }


def _history_values(ledger: Ledger, edit: Edit, occasion: Occasion) -> dict[str, float]:
    day, author = occasion.day, author_key(occasion.author)
    number = ledger.file_numbers.get(edit.old_path) if edit.old_blob else None
    authors = ledger.files[number].authors if number else {}
    nearby = nearby_writers(ledger, edit)
    return {
        **past_values(ledger, number, edit.old_blob, day),
        **rate_values(ledger, number, edit.path, day),
        "familiarity": authors.get(author, 0) if author and edit.old_blob else math.nan,
        "nearby_age": days_since(max((record.day for record in nearby), default=None), day),
        "nearby_fixes": sum(recency(record.day, day) for record in nearby if record.is_fix),
    }


def _message_values(occasion: Occasion) -> dict[str, float]:
    if (commit := occasion.commit) is None:
        return dict.fromkeys(MESSAGE_NAMES, math.nan)
    return {
        "is_fix": occasion.says_fix,
        "is_chore": commit.kind == "chore",
        "message_length": len(commit.message),
    }


def _stem(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    return name.partition(".")[0] or name
