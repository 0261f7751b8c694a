"""Entering commits in the ledger, one mainline commit at a time together with all that it brings in."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from riskscan.git.graph import Step
from riskscan.history.batches import with_requests
from riskscan.history.commits import Commit
from riskscan.history.edits import Edit
from riskscan.history.labels import Claim, FixRules, diff_objection
from riskscan.history.ledger import CommitRecord, EditRecord, FileRecord, Label, Ledger, author_key
from riskscan.history.messages.merges import merges_long_lived_branch, pull_request_number
from riskscan.history.tracing import Suspect, find_suspects

ROW_FIELDS = ("edit", "position", "day", "file", "request", "is_observable", "added", "removed")
"""What precedes the attributes in each record of the log "rows"."""
BUG_FIELDS = ("edit", "position", "day", "is_sure")
"""The log "bugs": an edit, when a fix blamed it, and whether that commit is surely a fix."""
FIX_FIELDS = ("file", "position", "day", "commit")
"""The log "fixes": a file, when it became known to be fixed, and the position of the commit that fixed it."""
CHANGE_FIELDS = ("position", "request", "is_requested")
"""The log "changes": each commit that is not a merge, and whether it came by a merged or squashed pull request."""
MAINLINE_FIELDS = ("position", "day", "fit_size")
"""The log "mainline": each commit of the first-parent line, and the size at which its model was fitted."""

LARGEST_TRACED_FIX = 10
"""A fix to more production files than this is mostly other work, so it marks no edit or file as buggy."""
_LARGEST_LENDING_MERGE = 10
RECENT_CHANGES_KEPT = 20

Describe = Callable[[Ledger, Commit, Sequence[Edit], bool], list[list[float]]]
"""Gives the attributes of a commit's edits; the flag tells whether its message says that it is a fix."""


class _Entry(NamedTuple):
    commit: Commit
    position: int
    claim: Claim
    label: Label


class Recorder(NamedTuple):
    rules: FixRules
    ignored: frozenset[str]
    describe: Describe

    def record(self, ledger: Ledger, batch: Sequence[Step], commits: Iterator[Commit]) -> None:
        """Takes the batch's commits from `commits` as it goes, so that a long branch keeps no core waiting."""
        totals, first = ledger.totals, ledger.totals.size
        entries: list[_Entry] = []
        for step, (commit, request) in zip(batch, with_requests(batch, commits), strict=True):
            entries.append(self._record_commit(ledger, commit, first + request))
            if 0 < step.brings <= _LARGEST_LENDING_MERGE and not merges_long_lived_branch(commit.message):
                self._lend(ledger, entries, step.brings)
        for entry in entries:
            ledger.labels[entry.position] = entry.label

        tip = entries[-1].commit
        totals.tip, totals.day, totals.first_day = tip.sha, tip.day, totals.first_day or entries[0].commit.day
        # A model is due after about each hundredth of growth, at positions that no later commit can shift.
        stride = 1 << max(((totals.size - totals.start) // 100).bit_length() - 1, 0)
        if totals.size // stride > totals.fit_point[0] // stride or not totals.fit_point[1]:
            totals.fit_point = (totals.size, tip.sha, tip.day)
        ledger.log_numbers("mainline", totals.size - 1, tip.day, totals.fit_point[0])

    def carry(self, ledger: Ledger, commit: Commit) -> None:
        """Let a commit that is not learned from pass on its files' names and its lines' owners."""
        for edit in commit.edits:
            ledger.totals.edits += 1
            file = _file_number(ledger, edit, commit.day)
            ledger.edits[ledger.totals.edits] = EditRecord(-1, commit.day, file, edit.path)
            ledger.owners.apply(edit, ledger.totals.edits, is_ignored=commit.sha in self.ignored)

    def _record_commit(self, ledger: Ledger, commit: Commit, request: int) -> _Entry:
        totals, position = ledger.totals, ledger.totals.size
        is_merge, is_ignored = len(commit.parents) > 1, commit.sha in self.ignored
        said = self.rules.claim(commit)
        claim = self.rules.overruled(commit.sha) or said
        judged = [] if is_merge else [edit for edit in commit.edits if is_judged(ledger, edit)]
        described = self.describe(ledger, commit, judged, claim.says_fix) if judged else []
        rows = {edit.path: row for edit, row in zip(judged, described, strict=True)}

        ledger.commits[position] = CommitRecord(
            commit.sha, commit.day, totals.edits + 1, len(commit.edits), request
        )
        for edit in commit.edits:
            totals.edits += 1
            file = _file_number(ledger, edit, commit.day)
            ledger.edits[totals.edits] = EditRecord(
                position, commit.day, file, edit.path, changes_code=edit.changes_code and not is_ignored
            )
            if edit.path in rows:
                # No fix can ever blame an edit whose lines go to someone else.
                is_observable = not is_ignored and not ledger.owners.knows(edit.new_blob)
                facts = (totals.edits, position, commit.day, file, request, is_observable, *edit.shape[:2])
                ledger.log_numbers("rows", *facts, *rows[edit.path])
                if not is_ignored:
                    _count_edit(ledger, file, edit, commit)
            ledger.owners.apply(edit, totals.edits, is_ignored=is_ignored)
        if not is_merge:
            is_requested = request != position or pull_request_number(commit.message) is not None
            ledger.log_numbers("changes", position, request, is_requested)

        entry = _Entry(commit, position, claim, Label(False, said.says_fix, claim.reason))
        if claim.says_fix and not is_merge:
            entry = self._record_fix(ledger, entry, claim, position, set())
        ledger.positions[commit.sha[:7]] = [*(ledger.positions.get(commit.sha[:7]) or ()), position]
        totals.size += 1
        return entry

    def _lend(self, ledger: Ledger, entries: list[_Entry], brings: int) -> None:
        """A merge that says "fix" makes one fix of the commits it brings in, unless one of them is a fix already."""
        merge = entries[-1]
        brought = range(max(len(entries) - 1 - brings, 0), len(entries) - 1)
        if not merge.claim.says_fix:
            return
        entries[-1] = merge._replace(
            label=merge.label._replace(
                reason=f"{merge.claim.reason}, but as a merge it leaves the label to its commits"
            )
        )
        if any(entries[index].label.is_fix for index in brought):
            return
        claim = Claim(True, f"merged by {merge.commit.sha[:7]}: {merge.claim.reason}", merge.claim.confidence)
        counted: set[int] = set()
        for index in brought:
            entry = entries[index]
            is_upkeep = entry.commit.kind == "chore" and not merge.claim.is_users_word
            if len(entry.commit.parents) == 1 and not (entry.claim.is_users_word or is_upkeep):
                lent = self._record_fix(ledger, entry, claim, merge.position, counted)
                entries[index] = lent if lent.label.is_fix else entry

    def _record_fix(
        self, ledger: Ledger, entry: _Entry, claim: Claim, known_at: int, counted: set[int]
    ) -> _Entry:
        """`counted` holds the files that this fix has been counted for, when it spans several commits."""
        commit, record = entry.commit, ledger.commits[entry.position]
        trace = find_suspects(ledger, commit, entry.position)
        suspects, objection = trace.suspects, diff_objection(commit, claim)
        if commit.sha in self.ignored:
            objection = "it is listed in .git-blame-ignore-revs"
        elif trace.only_mends_its_request:
            objection, suspects = "it only mends its own pull request", []
        if objection and not (claim.is_users_word and commit.parents):
            return entry._replace(label=entry.label._replace(reason=f"{claim.reason}, but {objection}"))

        ledger.totals.fixes += not counted
        day = ledger.commits[known_at].day
        changed = [(number, e) for number, e in enumerate(commit.edits, record.first_edit) if e.changes_code]
        if len(changed) <= LARGEST_TRACED_FIX:
            _count_bugs(ledger, suspects, known_at, day, claim)
            for number, edit in changed:
                ledger.edits[number] = fixing = ledger.edits[number]._replace(is_fix=True)
                if edit.old_blob and fixing.file not in counted:
                    _count_fix(ledger, fixing, known_at, day)
                counted.add(fixing.file)
        counted.add(0)
        return entry._replace(label=entry.label._replace(is_fix=True, reason=claim.reason))


def is_judged(ledger: Ledger, edit: Edit) -> bool:
    """Whether an edit gets a row: its file is still there, has lines, and was not written by a program."""
    if not edit.new_blob or edit.hunks is None or edit.adds_generated_mark:
        return False
    return not ledger.owners.version(edit.old_blob).is_generated


def _file_number(ledger: Ledger, edit: Edit, day: float) -> int:
    number = ledger.file_numbers.get(edit.old_path) if edit.old_blob else None
    if number is None:
        number = ledger.totals.files = ledger.totals.files + 1
        ledger.files[number] = FileRecord(None if edit.old_blob else day)
        ledger.file_numbers[edit.old_path] = number
    if ledger.file_numbers.get(edit.path) != number:
        ledger.file_numbers[edit.path] = number
    return number


def _count_edit(ledger: Ledger, number: int, edit: Edit, commit: Commit) -> None:
    file, author = ledger.files[number], author_key(commit.author)
    file.last_edited = commit.day
    file.authors[author] = file.authors.get(author, 0) + 1
    file.recent = [*file.recent[1 - RECENT_CHANGES_KEPT :], ledger.totals.size]
    ledger.files[number] = file
    if edit.shape.placed_lines:
        lines, burst = edit.shape.placed_lines**0.5, len(commit.edits) ** -0.5
        ledger.count(number, edit.path, commit.day, edits=1, lines=lines, burst=burst)


def _count_fix(ledger: Ledger, edit: EditRecord, known_at: int, day: float) -> None:
    file = ledger.files[edit.file]
    file.fixes.append(edit.position)
    ledger.files[edit.file] = file
    ledger.count(edit.file, edit.path, day, fixes=1)
    ledger.log_numbers("fixes", edit.file, known_at, day, edit.position)


def _count_bugs(ledger: Ledger, suspects: Sequence[Suspect], known_at: int, day: float, claim: Claim) -> None:
    """Models learn best from every edit whose lines were rewritten, not only from the likeliest origin."""
    for suspect in suspects:
        if suspect.rewritten or suspect.is_named:
            ledger.log_numbers("bugs", suspect.edit, known_at, day, claim.is_sure or suspect.is_named)
            if not (edit := ledger.edits[suspect.edit]).is_buggy:
                ledger.edits[suspect.edit] = edit._replace(is_buggy=True)
                ledger.count(edit.file, edit.path, day, bugs=1)
